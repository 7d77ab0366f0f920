// How the kernels of the built-in comparisons are launched, and begin.
#pragma once

#include "runtime/follow.hpp"
#include "runtime/number.hpp"
#include "search/plan.h"

#include <cprim/detail/search/stage.hpp>

namespace cprim::search {

using StageKernel = void(cprim_search_job, cprim_comparison, cprim_search_stage);

// A kernel that can be a later stage must begin with await_previous_kernel().
inline hipError_t launch_stage(StageKernel *kernel, const cprim_sweep *sweep,
                               const cprim_search_stage *stage, hipStream_t stream) {
    const LaunchShape shape{stage->blocks, block_of(*stage), stream};
    return stage->is_first ? launch(kernel, shape, sweep->job, sweep->comparison, *stage)
                           : launch_follower(kernel, shape, sweep->job, sweep->comparison, *stage);
}

CPRIM_DEVICE uint64_t load_scalar(const unsigned char *address, uint32_t bytes) {
    return bytes == 1   ? load<uint8_t>(address)
           : bytes == 2 ? load<uint16_t>(address)
           : bytes == 4 ? load<uint32_t>(address)
                        : load<uint64_t>(address);
}

// A key with a NaN equals nothing. The first stage looks for one, so that every method may assume
// that an item equals itself.
CPRIM_DEVICE void rule_out_nan(Stage &stage, const Items &key, const cprim_comparison &how) {
    if (!stage.is_first() || how.format.infinity == 0 || how.accepted != CPRIM_EQUAL) {
        return;
    }
    bool found = false;
    CPRIM_NO_UNROLL
    for (uint64_t i = uint64_t{Team::number()} * blockDim.x + threadIdx.x; i < key.count;
         i += Team::count() * blockDim.x) {
        const unsigned char *const item = key.address(i);
        CPRIM_NO_UNROLL
        for (uint32_t at = 0; at < how.item_bytes; at += how.scalar_bytes) {
            found |= is_nan(load_scalar(item + at, how.scalar_bytes), how.format);
        }
    }
    if (Team::any(found)) {
        stage.report_nan();
    }
}

} // namespace cprim::search
