#include "device/launch.hpp"
#include "device/rows.hpp"
#include "device/work_list.hpp"
#include "sort/by_position.h"
#include "sort/key_order.hpp"

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = 256;
constexpr uint64_t chunk = CPRIM_CHUNK_RANKS;

// Rows that overlap may leave anything there.
CPRIM_DEVICE uint64_t position_at(const cprim_position_job &job, uint64_t rank) {
    const auto *const positions = static_cast<const unsigned char *>(job.positions.data);
    return smaller(
        load_count(positions + rank * count_bytes(job.positions.type), job.positions.type),
        job.rows.items.count - 1);
}

__global__ void __launch_bounds__(threads) first_positions(const cprim_position_job job) {
    const uint64_t count =
        smaller(actual_count(job.rows.items),
                job.value_count != nullptr ? load<uint64_t>(job.value_count) : UINT64_MAX);
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *job.count = count;
    }
    grid_stride_loop(count, [&](uint64_t rank) { store_position(job.positions, rank, rank); });
}

__global__ void __launch_bounds__(threads)
    join_fields(const cprim_position_job job, const uint32_t first, const uint32_t end,
                unsigned char *words, const uint32_t word_bytes) {
    grid_stride_loop(*job.count, [&](uint64_t rank) {
        const unsigned char *const key = item_address(job.rows.items, position_at(job, rank));
        uint64_t word = field_key(key, first, job.order);
        for (uint32_t field = first + 1; field < end; ++field) {
            word = word << 8 * job.order.bytes | field_key(key, field, job.order);
        }
        store_scalar(words + rank * word_bytes, word_bytes, word);
    });
}

__global__ void __launch_bounds__(threads)
    write_order(const cprim_position_job job, const cprim_out order) {
    grid_stride_loop(*job.count,
                     [&](uint64_t rank) { store_position(order, rank, position_at(job, rank)); });
}

struct RowOutputs {
    cprim_position_job job;
    cprim_out sorted, order;
    unsigned long long *chunk_rows; // one more than the begin of the row that covers the chunk

    CPRIM_DEVICE void write(uint64_t rank, uint64_t row_begin) const {
        const uint64_t position = position_at(job, rank);
        if (sorted.data != nullptr) {
            copy_fields(sorted, rank, item_address(job.rows.items, position), job.order);
        }
        if (order.data != nullptr) {
            store_position(order, rank, position - row_begin);
        }
    }
};

// A wave writes the ends of its rows, and leaves their whole chunks to the next kernel.
CPRIM_FLATTEN __global__ void __launch_bounds__(threads) write_row_ends(const RowOutputs outputs) {
    const cprim_rows &rows = outputs.job.rows;
    const uint64_t row_count = actual_rows(rows);
    for (uint64_t first = uint64_t{wave_number()} * wave_size(); first < row_count;
         first += uint64_t{wave_count()} * wave_size()) {
        const uint64_t number = first + lane_number();
        const Range row = number < row_count ? row_of(rows, number) : Range{0, 0};
        const uint64_t first_chunk = (row.begin + chunk - 1) / chunk;
        const Range chunks = {first_chunk, larger(row.end / chunk, first_chunk)};
        deal_to_lanes(static_cast<uint32_t>(row.size() - chunks.size() * chunk), [&](uint32_t owner,
                                                                                     uint32_t unit,
                                                                                     bool exists) {
            const uint64_t begin = wave_shuffle(row.begin, owner);
            const Range skipped = wave_shuffle(chunks, owner);
            const uint64_t rank = begin + unit;
            if (exists) {
                outputs.write(rank < skipped.begin * chunk ? rank : rank + skipped.size() * chunk,
                              begin);
            }
        });
        for (LaneMask owners = wave_ballot(chunks.size() != 0); owners != 0; owners &= owners - 1) {
            const unsigned long long mark = wave_shuffle(row.begin, lowest_bit(owners)) + 1;
            const Range owned = wave_shuffle(chunks, lowest_bit(owners));
            // Giving up where rows overlap keeps the time linear.
            for (uint64_t i = owned.begin + lane_number();
                 i < owned.end && atomicExch(outputs.chunk_rows + i, mark) == 0;) {
                i += wave_size();
            }
        }
    }
}

CPRIM_FLATTEN __global__ void __launch_bounds__(threads) write_chunks(const RowOutputs outputs) {
    grid_stride_loop(*outputs.job.count / chunk * chunk, [&](uint64_t rank) {
        if (const uint64_t mark = outputs.chunk_rows[rank / chunk]; mark != 0) {
            outputs.write(rank, mark - 1);
        }
    });
}

} // namespace

hipError_t cprim_launch_first_positions(const cprim_position_job *job, hipStream_t stream) {
    return launch(first_positions, thread_for_each(job->rows.items.count / 4, threads, stream),
                  *job);
}

hipError_t cprim_launch_join_fields(const cprim_position_job *job, uint32_t first, uint32_t end,
                                    const cprim_out *words, hipStream_t stream) {
    return launch(join_fields, thread_for_each(job->rows.items.count, threads, stream), *job, first,
                  end, static_cast<unsigned char *>(words->data),
                  static_cast<uint32_t>(cprim_type_size(words->type)));
}

hipError_t cprim_launch_order(const cprim_position_job *job, const cprim_out *order,
                              hipStream_t stream) {
    return launch(write_order, thread_for_each(job->rows.items.count, threads, stream), *job,
                  *order);
}

hipError_t cprim_launch_row_outputs(const cprim_position_job *job, const cprim_out *sorted,
                                    const cprim_out *order, unsigned long long *chunk_rows,
                                    hipStream_t stream) {
    const RowOutputs outputs = {*job, *sorted, *order, chunk_rows};
    CPRIM_TRY_LAUNCH(
        launch(write_row_ends, thread_for_each(job->rows.begins.count, threads, stream), outputs));
    return launch(write_chunks, thread_for_each(job->rows.items.count, threads, stream), outputs);
}
