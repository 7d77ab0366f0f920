// The first match of each row.
//
// As a rule, each row is searched by itself. But rows that share a key may overlap, and searching
// each would then not be linear. So if they cover too much, all the items are searched once, into a
// bitmap, and a row's answer is its first match that leaves room for the key.
#include "search/common/bitmap.hpp"
#include "search/key/row_batch.hpp"
#include "search/rows/kernels.h"

namespace cprim::search {
namespace {

__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS)
    measure(const CPRIM_GRID_CONSTANT cprim_search_job job) {
    // Other rows cost a wave's time however short they are, so the bitmap pays sooner.
    const uint64_t most_items = job.rows.input.items.count / (job.is_packed_equality ? 1 : 8);
    cprim_search_counters &counters = *job.counters;
    unsigned long long covered = 0;
    grid_stride_loop(rows_left(job.rows), [&](uint64_t row) {
        covered = smaller(covered + row_of(job.rows.input, row).size(), most_items + 1);
    });
    if (covered = wave_sum(covered); lane_number() == 0 && covered != 0) {
        atomicAdd(&counters.covered_items, smaller(covered, most_items + 1));
        __threadfence();
    }
    if (leads_last_block(counters.sweep.finished_blocks)) {
        job.state->rows_overlap = load_fresh(&counters.covered_items) > most_items ? 1 : 0;
        counters = {};
    }
}

__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS)
    clear(cprim_scanned_bitmap bitmap, const uint32_t *is_needed) {
    await_previous_kernel();
    grid_stride_loop(*is_needed != 0 ? bitmap.bytes / sizeof(Chunk) : 0,
                     [&](uint64_t i) { store(bitmap.bits.words + 4 * i, Chunk{}); });
}

// The positions may be in pinned memory, where the engines' atomics would not be reliable.
__global__ void __launch_bounds__(CPRIM_SWEEP_THREADS)
    answer(const CPRIM_GRID_CONSTANT cprim_search_job job, cprim_scanned_bitmap bitmap) {
    await_previous_kernel();
    const cprim_row_batch &rows = job.rows;
    const bool has_bitmap = searches_all_items(job);
    grid_stride_loop(
        has_bitmap ? smaller(rows_left(rows), rows.count)
                   : RowList::number(job.counters->listed_rows),
        [&](uint64_t i) {
            const uint64_t number =
                rows.first + (has_bitmap ? i : RowList::number(rows.list[i].work));
            const Range row = row_of(rows.input, number);
            const Range key = key_of_row(rows, number);
            const Range starts = starts_in(row, key);
            const uint64_t match = has_bitmap ? next_match(bitmap, starts.begin, starts.end)
                                              : rows.input.items.count - rows.list[i].best;
            store_row_answer(job, number, row, key, match < starts.end ? match : row.end);
        });
    if (leads_last_block(job.counters->sweep.finished_blocks)) {
        *job.counters = {};
    }
}

LaunchShape shape_for(uint64_t tasks, const cprim_search_job &job, hipStream_t stream) {
    const uint64_t most = uint64_t{job.sweep.blocks} * CPRIM_SWEEP_THREADS - 1;
    return thread_for_each(tasks < most ? tasks : most, CPRIM_SWEEP_THREADS, stream);
}

} // namespace

extern "C" hipError_t cprim_launch_measure_rows(const cprim_search_job *job,
                                                const cprim_scanned_bitmap *bitmap,
                                                hipStream_t stream) {
    CPRIM_TRY_LAUNCH(launch(measure, shape_for(job->rows.positions.count, *job, stream), *job));
    return launch_dependent(clear, shape_for(bitmap->bytes / 16, *job, stream), *bitmap,
                            &job->state->rows_overlap);
}

extern "C" hipError_t cprim_launch_row_answers(const cprim_search_job *job,
                                               const cprim_scanned_bitmap *bitmap,
                                               hipStream_t stream) {
    if (bitmap->pages != 0 && job->rows.first == 0) {
        CPRIM_TRY_LAUNCH(
            cprim_launch_page_scan(bitmap, job->sweep.counters, &job->state->rows_overlap, stream));
    }
    return launch_dependent(answer, shape_for(job->rows.count, *job, stream), *job, *bitmap);
}

} // namespace cprim::search
