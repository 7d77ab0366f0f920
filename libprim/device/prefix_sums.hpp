// Prefix sums by a whole block of `Threads`.
#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::detail {

// `total` plus the lower threads' values. Adds the whole block's to `total`.
template <unsigned Threads>
CPRIM_DEVICE uint64_t block_sum_before(uint64_t value, uint64_t &total) {
    CPRIM_SHARED(uint64_t[Threads / min_wave_size], wave_sums);
    const unsigned wave = threadIdx.x / wave_size();
    const uint64_t running = wave_running_sum(value);
    __syncthreads();
    if (lane_number() == wave_size() - 1) {
        wave_sums[wave] = running;
    }
    __syncthreads();
    uint64_t before = total + running - value;
    for (unsigned i = 0; i < Threads / wave_size(); ++i) {
        before += i < wave ? wave_sums[i] : 0;
        total += wave_sums[i];
    }
    return before;
}

// Replaces each value, which other blocks may have written, with the sum of those before it.
// Returns the sum of all.
template <unsigned Threads>
CPRIM_DEVICE uint64_t block_prefix_sums(uint64_t *values, uint64_t count) {
    uint64_t total = 0;
    for (uint64_t i = threadIdx.x; i - threadIdx.x < count; i += Threads) {
        const uint64_t before =
            block_sum_before<Threads>(i < count ? load_fresh(&values[i]) : 0, total);
        if (i < count) {
            values[i] = before;
        }
    }
    return total;
}

} // namespace cprim::detail
