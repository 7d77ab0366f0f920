// Scans and reductions by a whole block. They combine values in an order that follows from the
// threads' numbers alone, so floats get the same bits at either width of wave.
#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::detail {

// The lanes of a logical wave: a whole wave on some cards, and half of one on others.
constexpr unsigned logical_lanes = min_wave_size;

// Bit i is the vote of lane i of this logical wave.
CPRIM_DEVICE uint32_t logical_ballot(bool vote) {
    return static_cast<uint32_t>(wave_ballot(vote) >> (lane_number() & ~(logical_lanes - 1)));
}

// By a whole wave. NVIDIA has one instruction for it.
CPRIM_DEVICE uint32_t wave_max(uint32_t value) {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 800
    return __reduce_max_sync(~0U, value);
#else
    return wave_reduce(value, [](uint32_t a, uint32_t b) { return a < b ? b : a; }, wave_size());
#endif
}

// Gives every thread the result of all. `op` is commutative, and the block's size a power of two.
template <unsigned MostThreads, class T, class Op>
CPRIM_DEVICE T block_reduce(T value, Op op) {
    CPRIM_SHARED(T[MostThreads / min_wave_size], wave_results);
    const unsigned waves = blockDim.x / wave_size();
    value = wave_reduce(value, op, wave_size());
    __syncthreads();
    if (lane_number() == 0) {
        wave_results[threadIdx.x / wave_size()] = value;
    }
    __syncthreads();
    return wave_reduce(wave_results[threadIdx.x & (waves - 1)], op, waves);
}

template <class T>
struct Scanned {
    T before; // of the lower threads' values
    T total;  // of the whole block's
};

template <unsigned Threads, class T, class Op>
CPRIM_DEVICE Scanned<T> block_exclusive_scan(T value, Op op, T identity) {
    constexpr unsigned waves = Threads / logical_lanes;
    CPRIM_SHARED(T[waves], wave_totals);
    const unsigned wave = threadIdx.x / logical_lanes;
    const unsigned lane = threadIdx.x % logical_lanes;
    const T through_lane = wave_inclusive_scan(value, op, logical_lanes);
    const T before_lane = wave_shuffle(through_lane, threadIdx.x - 1);
    __syncthreads();
    if (lane == logical_lanes - 1) {
        wave_totals[wave] = through_lane;
    }
    __syncthreads();
    const T through_wave = wave_inclusive_scan(wave_totals[lane % waves], op, waves);
    const T before_wave = wave_shuffle(through_wave, wave - 1);
    // Copies, because a choice between two references to structs would put them in memory.
    return {op(wave != 0 ? T{before_wave} : T{identity}, lane != 0 ? T{before_lane} : T{identity}),
            wave_shuffle(through_wave, waves - 1)};
}

template <unsigned Threads, class T>
CPRIM_DEVICE Scanned<T> block_exclusive_sum(T value) {
    return block_exclusive_scan<Threads>(value, Plus{}, T{});
}

// Whether all the grid's other blocks have been here. This one then sees what they wrote, if they
// fenced first. `finished_blocks` is 0 before and after.
CPRIM_DEVICE bool is_last_block(uint32_t &finished_blocks) {
    const bool leads = leads_last_block(finished_blocks);
    if (leads) {
        finished_blocks = 0;
    }
    return __syncthreads_or(leads ? 1 : 0) != 0;
}

// Replaces each value with the result of those before it. Returns the result of all.
template <unsigned Threads, class T, class Op>
CPRIM_DEVICE T block_exclusive_scan_in_place(T *values, uint64_t count, Op op, T identity) {
    constexpr unsigned each = 64 / sizeof(T);
    T total = identity;
    for (uint64_t round = 0; round < count; round += Threads * each) {
        const uint64_t first = round + threadIdx.x * each;
        T own[each];
        CPRIM_UNROLL
        for (unsigned i = 0; i < each; ++i) {
            own[i] = first + i < count ? T{values[first + i]} : T{identity};
        }
        T result = identity;
        CPRIM_UNROLL
        for (const T &value : own) {
            result = op(result, value);
        }
        const Scanned<T> scanned = block_exclusive_scan<Threads>(result, op, identity);
        T running = op(total, scanned.before);
        CPRIM_UNROLL
        for (unsigned i = 0; i < each; ++i) {
            if (first + i < count) {
                values[first + i] = running;
            }
            running = op(running, own[i]);
        }
        total = op(total, scanned.total);
    }
    return total;
}

} // namespace cprim::detail
