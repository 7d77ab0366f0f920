#include "search/items/members.hpp"

namespace cprim::search {

// A member that equals nothing or an earlier one stays out, so copies make no long chain.
static __global__ void insert(const CPRIM_GRID_CONSTANT cprim_item_job job) {
    grid_stride_loop(job.sweep.key.count, [&](uint64_t member) {
        if (const auto *const item = item_address(job.sweep.key, member);
            is_member(job, item, member)) {
            probe(job, item, [&](unsigned long long *slot, unsigned long long top) {
                return atomicCAS(slot, 0ULL, top | (member + 1));
            });
        }
    });
}

extern "C" hipError_t cprim_fill_set_table(const cprim_item_job *job, hipStream_t stream) {
    CPRIM_TRY_LAUNCH(hipMemsetAsync(job->slots, 0, job->slot_count * sizeof *job->slots, stream));
    return launch(insert, thread_for_each(job->sweep.key.count, CPRIM_SWEEP_THREADS, stream), *job);
}

} // namespace cprim::search
