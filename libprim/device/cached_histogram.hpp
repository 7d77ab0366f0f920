// Counts keys. Atomics on one address of global memory go one at a time, so each block counts the
// keys that it meets first, which are mostly the common ones, in shared memory.
#pragma once

#include <cprim/detail/view.hpp>

namespace cprim::detail {

template <uint32_t Slots>
class CachedHistogram {
public:
    static constexpr uint32_t no_key = UINT32_MAX;
    struct Cache {
        uint32_t keys[Slots], counts[Slots];
    };

    // The whole block calls this, and flush().
    CPRIM_DEVICE CachedHistogram(Cache &cache, void *counts, cprim_type count_type)
        : cache_(cache), counts_(counts), count_type_(count_type) {
        for (uint32_t slot = threadIdx.x; slot < Slots; slot += blockDim.x) {
            cache_.keys[slot] = no_key;
            cache_.counts[slot] = 0;
        }
        __syncthreads();
    }

    CPRIM_DEVICE void add(uint32_t key, uint32_t times = 1) const {
        // Two keys that share a slot in one block do not in the next.
        const uint32_t slot = __umulhi(key * (2 * blockIdx.x + 1) * 0x9e3779b1, Slots);
        const uint32_t owner = atomicCAS(&cache_.keys[slot], no_key, key);
        if (owner != key && owner != no_key) {
            add_to_count(counts_, count_type_, key, times);
        } else if (atomicAdd(&cache_.counts[slot], times) > ~times) {
            add_to_count(counts_, count_type_, key, 1ULL << 32);
        }
    }

    CPRIM_DEVICE void flush() const {
        __syncthreads();
        for (uint32_t slot = threadIdx.x; slot < Slots; slot += blockDim.x) {
            if (const uint32_t count = cache_.counts[slot]; count != 0) {
                add_to_count(counts_, count_type_, cache_.keys[slot], count);
            }
        }
    }

private:
    Cache &cache_;
    void *counts_;
    cprim_type count_type_;
};

} // namespace cprim::detail
