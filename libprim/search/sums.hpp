// Running sums over a whole grid, in one kernel. See cprim_sums.
#pragma once

#include "runtime/launch.hpp"
#include "search/marks.h"

#include <cprim/detail/search/stage.hpp>

namespace cprim::search {

CPRIM_DEVICE uint64_t sum_before(const cprim_sums &sums, uint64_t i) {
    return sums.groups[i / CPRIM_SUM_GROUP] + sums.within[i];
}

// Which value holds unit number `unit`, of those in [first, end). There must be one.
CPRIM_DEVICE uint64_t holder_of(const cprim_sums &sums, uint64_t unit, uint64_t first,
                                uint64_t end) {
    while (end - first > 1) {
        const uint64_t middle = first + (end - first) / 2;
        (sum_before(sums, middle) <= unit ? first : end) = middle;
    }
    return first;
}

// The sum of the lower threads' values. Adds the whole block's to `total`.
CPRIM_DEVICE uint64_t block_sum_before(uint64_t value, uint64_t &total) {
    CPRIM_SHARED(uint64_t[CPRIM_SUM_GROUP / min_wave_size], wave_sums);
    const unsigned wave = threadIdx.x / wave_size();
    const uint64_t running = wave_running_sum(value);
    __syncthreads();
    if ((threadIdx.x + 1) % wave_size() == 0) {
        wave_sums[wave] = running;
    }
    __syncthreads();
    uint64_t before = running - value;
    for (unsigned i = 0; i < CPRIM_SUM_GROUP / wave_size(); ++i) {
        before += i < wave ? wave_sums[i] : 0;
        total += wave_sums[i];
    }
    return before;
}

inline LaunchShape summing_shape(const cprim_sums &sums, hipStream_t stream) {
    return {grid_for(sums.count / CPRIM_SUM_GROUP + 1), CPRIM_SUM_GROUP, stream};
}

// By a grid of summing_shape. Calls value_of(i) once for each i.
template <class ValueOf>
CPRIM_DEVICE void make_sums(const cprim_sums &sums, cprim_search_tally &tally, ValueOf value_of) {
    const uint64_t groups = sums.count / CPRIM_SUM_GROUP + 1;
    for (uint64_t group = blockIdx.x; group < groups; group += gridDim.x) {
        const uint64_t i = group * CPRIM_SUM_GROUP + threadIdx.x;
        uint64_t total = 0;
        sums.within[i] = block_sum_before(i < sums.count ? value_of(i) : 0, total);
        if (threadIdx.x == 0) {
            sums.groups[group] = total;
            __threadfence();
        }
    }
    if (__syncthreads_or(ends_grid(tally)) == 0) {
        return;
    }
    tally.finished_blocks = 0;
    const uint64_t share = (groups + CPRIM_SUM_GROUP - 1) / CPRIM_SUM_GROUP;
    const uint64_t first = smaller(threadIdx.x * share, groups);
    const uint64_t end = smaller(first + share, groups);
    uint64_t own = 0;
    for (uint64_t group = first; group < end; ++group) {
        own += load_fresh(&sums.groups[group]);
    }
    uint64_t total = 0;
    uint64_t before = block_sum_before(own, total);
    for (uint64_t group = first; group < end; ++group) {
        const uint64_t value = load_fresh(&sums.groups[group]);
        sums.groups[group] = before;
        before += value;
    }
}

} // namespace cprim::search
