// A row, read from its end. The suffix that recurs `shift` items earlier is then the common prefix
// of the row and of the row from item `shift` on.
#pragma once

#include "search/kernel.hpp"
#include "search/suffix/job.h"

namespace cprim::search {

template <class T>
struct ReversedRow {
    const T *end;
    uint64_t size;
    uint64_t longest; // below `size`

    CPRIM_DEVICE T operator[](uint64_t i) const { return load<T>(end - 1 - i); }

    // Item `later` may lie past the row, and then differs from everything.
    CPRIM_DEVICE bool differs(uint64_t earlier, uint64_t later) const {
        const bool is_inside = later < size;
        const T a = is_inside ? (*this)[earlier] : 0;
        const T b = is_inside ? (*this)[later] : 1;
        return a != b;
    }
};

// The longer repeat wins, and then the shift that the caller prefers.
struct BestRepeat {
    bool takes_latest;
    cprim_repeat repeat{};

    CPRIM_DEVICE cprim_repeat better(cprim_repeat a, cprim_repeat b) const {
        const bool is_a =
            a.length != b.length ? a.length > b.length : (a.shift < b.shift) == takes_latest;
        return {is_a ? a.length : b.length, is_a ? a.shift : b.shift};
    }

    CPRIM_DEVICE void offer(uint64_t length, uint64_t shift) {
        repeat = better(repeat, {length, shift});
    }
};

// Gives every thread the pick of all the block's values.
template <class T, class Pick>
CPRIM_DEVICE T block_pick(T value, Pick pick) {
    CPRIM_SHARED(T[CPRIM_SUFFIX_THREADS / min_wave_size], picks);
    const unsigned waves = blockDim.x / wave_size(); // a power of two
    for (unsigned other = 1; other < wave_size(); other *= 2) {
        value = pick(value, wave_shuffle(value, lane_number() ^ other));
    }
    __syncthreads();
    if (lane_number() == 0) {
        picks[threadIdx.x / wave_size()] = value;
    }
    __syncthreads();
    value = picks[threadIdx.x & (waves - 1)];
    for (unsigned other = 1; other < waves; other *= 2) {
        value = pick(value, wave_shuffle(value, lane_number() ^ other));
    }
    return value;
}

} // namespace cprim::search
