// Finds the runs that span a sweep's segments, from the runs at each segment's ends. One block does
// it. If there is none yet, the next sweep runs.
#include "device/collectives.hpp"
#include "search/common/launch.hpp"
#include "search/items/job.h"

namespace cprim::search {

static __global__ void __launch_bounds__(CPRIM_ITEM_THREADS)
    join(const CPRIM_GRID_CONSTANT cprim_item_job job) {
    const cprim_sweep &sweep = job.sweep;
    if (!is_needed(job)) {
        return;
    }
    const uint64_t segments = (sweep.starts - 1) / sweep.segment_starts + 1;
    const uint64_t begin = segments * threadIdx.x / blockDim.x;
    const uint64_t end = segments * (threadIdx.x + 1) / blockDim.x;
    const bool was_found = load_fresh(&sweep.counters->best) != 0;

    uint64_t latest = 0;
    for (uint64_t i = begin; i < end; ++i) {
        latest = larger(latest, job.ends[i].tail_start);
    }
    const auto later = [](uint64_t a, uint64_t b) { return larger(a, b); };
    uint64_t tail_start =
        block_exclusive_scan<CPRIM_ITEM_THREADS>(latest, later, uint64_t{0}).before;
    uint64_t i = begin;
    for (; i < end && job.ends[i].head_end < tail_start + job.run; ++i) {
        tail_start = larger(tail_start, job.ends[i].tail_start);
    }
    Sink sink(sweep, CPRIM_GOAL_FIRST);
    sink.take(tail_start - job.skew, i < end ? 1 : 0);
    if (__syncthreads_or(was_found || i < end) == 0 && threadIdx.x < wave_size() &&
        sweep.starts < job.skew + job.tested) {
        sink.give_up();
    }
    sink.finish(CPRIM_NOT_YET_FOUND);
}

extern "C" hipError_t cprim_join_segments(const cprim_item_job *job, hipStream_t stream) {
    return launch_dependent(join, {1, CPRIM_ITEM_THREADS, stream}, *job);
}

} // namespace cprim::search
