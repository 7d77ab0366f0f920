// Prefix sums by a whole block of `Threads`.
#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::detail {

// The sum of the lower threads' values. Adds the whole block's to `total`.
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
    uint64_t before = running - value;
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
    const uint64_t share = (count + Threads - 1) / Threads;
    const uint64_t first = smaller(threadIdx.x * share, count);
    const uint64_t end = smaller(first + share, count);
    uint64_t own = 0;
    for (uint64_t i = first; i < end; ++i) {
        own += load_fresh(&values[i]);
    }
    uint64_t total = 0;
    uint64_t before = block_sum_before<Threads>(own, total);
    for (uint64_t i = first; i < end; ++i) {
        const uint64_t value = load_fresh(&values[i]);
        values[i] = before;
        before += value;
    }
    return total;
}

} // namespace cprim::detail
