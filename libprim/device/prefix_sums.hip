#include "device/prefix_sums.hpp"

#include "device/dependent_launch.hpp"

namespace cprim::detail {
namespace {

__global__ void __launch_bounds__(CPRIM_SUM_GROUP)
    scan_in_place(const cprim_prefix_sums sums, const uint64_t count, const cprim_out total,
                  uint32_t *finished_blocks) {
    await_previous_kernel();
    make_prefix_sums(sums, count, total, *finished_blocks,
                     [&](uint64_t i) { return sums.within_group[i]; });
}

} // namespace

hipError_t launch_prefix_sums(const cprim_prefix_sums &sums, uint64_t count, const cprim_out &total,
                              uint32_t *finished_blocks, unsigned blocks, hipStream_t stream) {
    return launch_dependent(scan_in_place, {blocks, CPRIM_SUM_GROUP, stream}, sums, count, total,
                            finished_blocks);
}

} // namespace cprim::detail
