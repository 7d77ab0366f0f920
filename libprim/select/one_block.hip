// So few scalars that a second launch would take longer than the work. One block loads them all,
// and each thread marks and moves a few neighbours.
#include "device/collectives.hpp"
#include "select/tests.hpp"

using namespace cprim;
using namespace cprim::selection;

namespace {

constexpr uint32_t tile_bytes = CPRIM_ONE_BLOCK_ITEMS * sizeof(uint64_t);

// A bit for each of the thread's items. The tile is still on its way.
template <class Test>
CPRIM_DEVICE uint32_t mark_items(const cprim_mark_job &job, uint32_t begin, uint32_t end) {
    const Test test(job);
    await_tiles();
    uint32_t marks = begin < end && starts_first_run(job, begin) ? 1 : 0;
    CPRIM_NO_UNROLL
    for (uint32_t i = begin; i < end; ++i) {
        marks |= (test(i) ? 1U : 0U) << (i - begin);
    }
    return marks;
}

template <class Word>
CPRIM_DEVICE void move_items(const cprim_compact_job &job, const Word *items, uint32_t begin,
                             uint32_t end, uint32_t marks, uint32_t before, uint32_t in_all) {
    CPRIM_NO_UNROLL
    for (uint32_t i = begin; i < end; ++i, marks >>= 1) {
        const bool is_marked = (marks & 1) != 0;
        const uint32_t to = is_marked ? before++ : in_all + i - before;
        if ((is_marked || job.keeps_unmarked) && to < job.output.count) {
            static_cast<Word *>(job.output.data)[to] = items[i];
        }
    }
}

CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, 1)
    one_block(const CPRIM_GRID_CONSTANT cprim_mark_job mark,
              const CPRIM_GRID_CONSTANT cprim_compact_job job, uint32_t item_bytes) {
    const auto count = static_cast<uint32_t>(count_items(mark));
    unsigned char *const tested = ScalarTile<uint8_t>::words();
    unsigned char *const items = mark.marks_runs ? tested : tested + tile_bytes;
    load_tile(tested, mark.tested, mark.how.scalar_bytes, 0, count);
    if (!mark.marks_runs && job.output.count != 0) {
        load_tile(items, job.input, item_bytes, 0, count);
    }
    const uint32_t each = (count + tile_threads - 1) / tile_threads;
    const uint32_t begin = threadIdx.x * each;
    const uint32_t end = smaller(begin + each, count);
    uint32_t marks = 0;
    with_width(mark.how.scalar_bytes, [&](auto zero) {
        using Word = decltype(zero);
        marks = mark.marks_runs ? mark_items<StartsRun<Word, true>>(mark, begin, end)
                                : mark_items<ComparesWithValue<Word>>(mark, begin, end);
    });
    const Scanned<uint32_t> sums = block_exclusive_sum<tile_threads>(count_bits(marks));
    with_width(item_bytes, [&](auto zero) {
        move_items(job, reinterpret_cast<decltype(zero) *>(items), begin, end, marks, sums.before,
                   sums.total);
    });
    if (threadIdx.x == 0) {
        write_marked(mark.marks, sums.total);
    }
    if (job.run_lengths.count == 0) {
        return;
    }
    const Scanned<uint32_t> past_last = block_exclusive_scan<tile_threads>(
        marks != 0 ? begin + bit_width(marks) : 0,
        [](uint32_t a, uint32_t b) { return larger(a, b); }, 0U);
    for (cprim_mark_sum before = {sums.before, past_last.before}; marks != 0; marks &= marks - 1) {
        const uint32_t head = begin + lowest_bit(marks);
        end_run(job.run_lengths, before, head);
        before = {before.marked + 1, head + 1};
    }
    if (threadIdx.x == 0) {
        end_run(job.run_lengths, {sums.total, past_last.total}, count);
    }
}

} // namespace

hipError_t cprim_launch_one_block(const cprim_mark_job *mark, const cprim_compact_job *job,
                                  hipStream_t stream) {
    return launch(one_block, {1, tile_threads, stream, tile_alignment + 2 * tile_bytes}, *mark,
                  *job, static_cast<uint32_t>(cprim_type_size(job->input.type)));
}
