// Counts matches by key. Atomics on one address of global memory go one at a time, so each block
// counts the keys that it meets first, which are mostly the common ones, in shared memory.
#pragma once

#include "search/keys/job.h"

#include <cprim/detail/wave.hpp>

namespace cprim::keys {

using namespace detail;

class Tally {
public:
    static constexpr uint32_t slots = 1024;
    struct Cache {
        uint32_t keys[slots], counts[slots];
    };

    // The whole block calls this, and flush().
    CPRIM_DEVICE Tally(Cache &cache, unsigned long long *counts) : cache_(cache), counts_(counts) {
        for (uint32_t slot = threadIdx.x; slot < slots; slot += blockDim.x) {
            cache_.keys[slot] = CPRIM_NO_KEY;
            cache_.counts[slot] = 0;
        }
        __syncthreads();
    }

    CPRIM_DEVICE void add(uint32_t key) const {
        // Two keys that share a slot in one block do not in the next.
        const uint32_t slot = __umulhi(key * (2 * blockIdx.x + 1) * 0x9e3779b1, slots);
        const uint32_t owner = atomicCAS(&cache_.keys[slot], CPRIM_NO_KEY, key);
        if (owner != key && owner != CPRIM_NO_KEY) {
            atomicAdd(&counts_[key], 1ULL);
        } else if (atomicAdd(&cache_.counts[slot], 1U) == ~0U) {
            atomicAdd(&counts_[key], 1ULL << 32);
        }
    }

    CPRIM_DEVICE void flush() const {
        __syncthreads();
        for (uint32_t slot = threadIdx.x; slot < slots; slot += blockDim.x) {
            if (const unsigned long long count = cache_.counts[slot]; count != 0) {
                atomicAdd(&counts_[cache_.keys[slot]], count);
            }
        }
    }

private:
    Cache &cache_;
    unsigned long long *counts_;
};

} // namespace cprim::keys
