// Makes and reads the sums of prefix_sums.h.
#pragma once

#include "device/collectives.hpp"
#include "device/prefix_sums.h"

#include <cprim/detail/view.hpp>

namespace cprim::detail {

// By a whole grid, whose blocks have CPRIM_SUM_GROUP threads. A block scans each group, and the
// last block to end scans the groups. value_of(i) may read within_group[i]. `total` may have no
// data.
template <class ValueOf>
CPRIM_DEVICE void make_prefix_sums(const cprim_prefix_sums &sums, uint64_t count,
                                   const cprim_out &total, uint32_t &finished_blocks,
                                   ValueOf value_of) {
    using Value = decltype(value_of(count));
    const uint64_t groups = count / CPRIM_SUM_GROUP + 1;
    for (uint64_t group = blockIdx.x; group < groups; group += gridDim.x) {
        const uint64_t i = group * CPRIM_SUM_GROUP + threadIdx.x;
        const Value value = i < count ? value_of(i) : 0;
        Scanned<Value> scanned{};
        if (__syncthreads_or(value != 0 ? 1 : 0) != 0) { // in a search, most groups are all zeros
            scanned = block_exclusive_sum<CPRIM_SUM_GROUP>(value);
        }
        sums.within_group[i] = scanned.before;
        if (threadIdx.x == 0) {
            sums.before_group[group] = scanned.total;
        }
    }
    if (threadIdx.x == 0) {
        __threadfence();
    }
    if (is_last_block(finished_blocks)) {
        const uint64_t all = block_exclusive_scan_in_place<CPRIM_SUM_GROUP>(
            sums.before_group, groups, Plus{}, uint64_t{0});
        if (threadIdx.x == 0 && total.data != nullptr) {
            store_position(total, 0, all);
        }
    }
}

CPRIM_DEVICE uint64_t sum_before(const cprim_prefix_sums &sums, uint64_t i) {
    return sums.before_group[i / CPRIM_SUM_GROUP] + sums.within_group[i];
}

// Where the outputs of i go, if its value is how many it has.
CPRIM_DEVICE Range output_range(const cprim_prefix_sums &sums, uint64_t i) {
    return {sum_before(sums, i), sum_before(sums, i + 1)};
}

// For values that the kernel before has left in within_group.
hipError_t launch_prefix_sums(const cprim_prefix_sums &sums, uint64_t count, const cprim_out &total,
                              uint32_t *finished_blocks, unsigned blocks, hipStream_t stream);

} // namespace cprim::detail
