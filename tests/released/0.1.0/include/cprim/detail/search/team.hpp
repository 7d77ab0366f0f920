// Threads that decide things together: a whole block, or else each wave of a block by itself. A
// team's threads run along x, and a block's teams along y.
#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::search {

using namespace detail;

constexpr uint32_t none = ~0U;

// Every thread of the team must make each call, and gets the same answer.
class Team {
public:
    using Storage = uint32_t[2];

    CPRIM_DEVICE explicit Team(Storage &slots) : slots_(slots) {
        if (leads()) {
            slots_[0] = none;
        }
    }

    // Among the grid's teams.
    static CPRIM_DEVICE uint32_t number() { return blockIdx.x * blockDim.y + threadIdx.y; }
    static CPRIM_DEVICE uint32_t count() { return gridDim.x * blockDim.y; }

    static CPRIM_DEVICE bool leads() { return threadIdx.x == 0; }

    static CPRIM_DEVICE void sync() {
        if (is_a_wave()) {
            wave_sync();
        } else {
            __syncthreads();
        }
    }

    // Also a barrier.
    static CPRIM_DEVICE bool any(bool vote) {
        if (is_a_wave()) {
            wave_sync();
            return wave_any(vote);
        }
        return __syncthreads_or(vote) != 0;
    }

    // Also a barrier. The slots take turns, so that one can be reset while slow threads still read
    // the other.
    CPRIM_DEVICE uint32_t least(uint32_t value) {
        if (is_a_wave()) {
            wave_sync();
            return wave_least(value);
        }
        if (__syncthreads_or(value != none) == 0) {
            return none;
        }
        if (value != none) {
            atomicMin(&slots_[turn_], value);
        }
        __syncthreads();
        const uint32_t result = slots_[turn_];
        turn_ ^= 1;
        if (leads()) {
            slots_[turn_] = none;
        }
        return result;
    }

private:
    static CPRIM_DEVICE bool is_a_wave() { return blockDim.x == wave_size(); }

    uint32_t *slots_;
    unsigned turn_ = 0;
};

} // namespace cprim::search
