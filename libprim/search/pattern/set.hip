#include "search/pattern/set.hpp"

#include "device/launch.hpp"

namespace {

constexpr unsigned threads = 256;

__global__ void __launch_bounds__(threads) fill(const CPRIM_GRID_CONSTANT cprim_item_job job) {
    for (uint64_t member = uint64_t{blockIdx.x} * threads + threadIdx.x;
         member < job.sweep.key.count; member += gridDim.x * threads) {
        cprim::search::Set(job).insert(member);
    }
}

} // namespace

hipError_t cprim_fill_set_table(const cprim_item_job *job, hipStream_t stream) {
    const hipError_t error =
        hipMemsetAsync(job->slots, 0, job->slot_count * sizeof *job->slots, stream);
    return error != hipSuccess
               ? error
               : cprim::launch(
                     fill, {cprim::grid_for(job->sweep.key.count / threads + 1), threads, stream},
                     *job);
}
