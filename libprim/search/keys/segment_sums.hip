// A block scans each group of segments, and the last block to end scans the groups.
#include "device/collectives.hpp"
#include "search/keys/matcher.hpp"
#include "search/keys/segment_sums.hpp"

namespace cprim::keys {
namespace {

constexpr uint32_t threads = group_segments;

__global__ void __launch_bounds__(threads)
    scan_counts(const uint64_t segments, const cprim_segment_sums sums, const cprim_out total,
                uint32_t *finished_blocks) {
    await_previous_kernel();
    const uint64_t groups = groups_of(segments);
    for (uint64_t group = blockIdx.x; group < groups; group += gridDim.x) {
        const uint64_t segment = group * threads + threadIdx.x;
        const uint64_t matches = segment < segments ? sums.through_segment[segment] : 0;
        uint64_t group_matches = 0;
        if (__syncthreads_or(matches != 0 ? 1 : 0) != 0) {
            const Scanned<uint64_t> scanned = block_exclusive_sum<threads>(matches);
            sums.through_segment[segment] = scanned.before + matches;
            group_matches = scanned.total;
        }
        if (threadIdx.x == 0) {
            sums.before_group[group] = group_matches;
        }
    }
    __threadfence();
    if (is_last_block(*finished_blocks)) {
        const uint64_t all =
            block_exclusive_scan_in_place<threads>(sums.before_group, groups, Plus{}, uint64_t{0});
        if (threadIdx.x == 0 && total.data != nullptr) {
            store_position(total, 0, all);
        }
    }
}

} // namespace

extern "C" hipError_t cprim_launch_segment_scan(const cprim_key_job *job, uint64_t segments,
                                                const cprim_segment_sums *sums,
                                                const cprim_out *total, hipStream_t stream) {
    return launch_dependent(scan_counts, match_grid(*job, segments, stream), segments, *sums,
                            *total, &job->counters->sweep.finished_blocks);
}

} // namespace cprim::keys
