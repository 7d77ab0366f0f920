#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::detail {

// The block's threads take the numbers in turn, four at a time. A number is as wide as an address,
// which lets the compiler reach all four items from one.
template <int Threads, class Visit>
CPRIM_FLATTEN CPRIM_DEVICE void block_loop(uint32_t count, Visit visit) {
    constexpr int batch = 4;
    uint32_t first = threadIdx.x;
    CPRIM_NO_UNROLL
    for (; first + (batch - 1) * Threads < count; first += batch * Threads) {
        CPRIM_UNROLL
        for (int i = 0; i < batch; ++i) {
            visit(ptrdiff_t{first} + i * Threads);
        }
    }
    CPRIM_NO_UNROLL
    for (; first < count; first += Threads) {
        visit(ptrdiff_t{first});
    }
}

} // namespace cprim::detail
