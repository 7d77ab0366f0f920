#pragma once

#include "device/bytes.hpp"
#include "search/kernel.hpp"

namespace cprim {
inline LaunchShape thread_for_each(uint64_t tasks, unsigned threads, hipStream_t stream) {
    return {grid_for(tasks / threads + 1), threads, stream};
}
} // namespace cprim

namespace cprim::keys {
using namespace detail;
template <class Visit>
[[gnu::flatten]] CPRIM_DEVICE void for_each_below(uint64_t count, Visit visit) {
    for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += gridDim.x * blockDim.x) {
        visit(i);
    }
}
} // namespace cprim::keys
