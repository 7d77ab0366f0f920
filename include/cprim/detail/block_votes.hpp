// AMD's own barriers with a vote do not compile without optimisation: their code for other cards is
// then left in. Within namespace cprim, these hide them.
#pragma once

#if defined(__HIP__) && !defined(__OPTIMIZE__)

#include <cprim/detail/wave.hpp>

namespace cprim {

CPRIM_DEVICE int __syncthreads_count(int vote) {
    __shared__ int votes;
    if (detail::flat_thread() == 0) {
        votes = 0;
    }
    __syncthreads();
    if (vote != 0) {
        atomicAdd(&votes, 1);
    }
    __syncthreads();
    const int count = votes;
    __syncthreads();
    return count;
}

CPRIM_DEVICE int __syncthreads_or(int vote) {
    return __syncthreads_count(vote) != 0 ? 1 : 0;
}

} // namespace cprim

#endif
