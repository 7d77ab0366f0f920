// 2-D copies. Short rows go a cell to a thread, so that a wave spans several rows and no lane
// idles. Long rows go a part to a wave.
#include "copy/cells.hpp"

#include <numeric>

using namespace cprim::detail;

namespace {

constexpr unsigned threads = CPRIM_COPY_THREADS;
static_assert(CPRIM_COPY_LONGEST_BY_CELLS / chunk_bytes < threads, "a block takes whole rows");

CPRIM_DEVICE unsigned char *row_to(const cprim_row_copy &copy, size_t row) {
    return static_cast<unsigned char *>(copy.to) + row * copy.to_pitch;
}

CPRIM_DEVICE FromMemory row_from(const cprim_row_copy &copy, size_t row) {
    return from_memory(copy.from) + row * copy.from_pitch;
}

// No row has more than `cells`.
__global__ void __launch_bounds__(threads)
    copy_short_rows(const cprim_row_copy copy, unsigned cells, unsigned block_rows) {
    const unsigned row_in_block = threadIdx.x / cells;
    if (row_in_block >= block_rows) {
        return;
    }
    for (size_t row = size_t{blockIdx.x} * block_rows + row_in_block; row < copy.rows;
         row += size_t{gridDim.x} * block_rows) {
        write_cell(row_to(copy, row), row_from(copy, row), static_cast<unsigned>(copy.row_bytes),
                   threadIdx.x % cells);
    }
}

__global__ void __launch_bounds__(threads)
    copy_long_rows(const cprim_row_copy copy, size_t row_parts) {
    const size_t waves = threads / wave_size();
    for (size_t part = blockIdx.x * waves + threadIdx.x / wave_size(); part < copy.rows * row_parts;
         part += gridDim.x * waves) {
        const size_t row = part / row_parts;
        const size_t at = part % row_parts * CPRIM_ROW_PART_BYTES;
        write_together(row_to(copy, row) + at, row_from(copy, row) + at,
                       smaller<size_t>(copy.row_bytes - at, CPRIM_ROW_PART_BYTES),
                       threadIdx.x % wave_size(), wave_size());
    }
}

} // namespace

hipError_t cprim_launch_rows(const cprim_row_copy *copy, uint32_t wave_width, hipStream_t stream) {
    if (copy->row_bytes > CPRIM_COPY_LONGEST_BY_CELLS) {
        const size_t row_parts = (copy->row_bytes - 1) / CPRIM_ROW_PART_BYTES + 1;
        const size_t blocks = (copy->rows * row_parts - 1) / (threads / wave_width) + 1;
        return cprim::launch(copy_long_rows, {cprim::grid_for(blocks), threads, stream}, *copy,
                             row_parts);
    }
    // The rows' misalignments differ by multiples of `step`.
    const size_t step = std::gcd(copy->to_pitch, size_t{chunk_bytes});
    const size_t worst_skew = chunk_bytes - step + reinterpret_cast<uintptr_t>(copy->to) % step;
    const unsigned cells =
        count_cells(static_cast<unsigned>(worst_skew), static_cast<unsigned>(copy->row_bytes));
    const unsigned block_rows = threads / cells;
    return cprim::launch(copy_short_rows,
                         {cprim::grid_for((copy->rows - 1) / block_rows + 1), threads, stream},
                         *copy, cells, block_rows);
}
