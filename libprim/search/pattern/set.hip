#include "search/pattern/set.hpp"

static __global__ void fill(const CPRIM_GRID_CONSTANT cprim_item_job job) {
    cprim::for_each_below(job.sweep.key.count,
                          [&](uint64_t member) { cprim::search::Set(job).insert(member); });
}

hipError_t cprim_fill_set_table(const cprim_item_job *job, hipStream_t stream) {
    CPRIM_TRY_LAUNCH(hipMemsetAsync(job->slots, 0, job->slot_count * sizeof *job->slots, stream));
    return cprim::launch(
        fill, cprim::thread_for_each(job->sweep.key.count, CPRIM_SWEEP_THREADS, stream), *job);
}
