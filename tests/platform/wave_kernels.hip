#include "wave_kernels.h"

#include "device/launch.hpp"

using namespace cprim::detail;

namespace {

__global__ void run(wave_kernel which, uint32_t *out) {
    CPRIM_SHARED(uint32_t[1024], words);
    const unsigned thread = threadIdx.x;
    uint32_t result = 0;
    switch (which) {
    case KERNEL_NEIGHBOUR:
        result = wave_shuffle(thread, thread % wave_size() ^ 1);
        break;
    case KERNEL_COUNT_VOTES:
        result = count_bits(wave_ballot(thread % 3 == 0));
        break;
    case KERNEL_REVERSE:
        words[thread] = thread;
        __syncthreads();
        result = words[blockDim.x - 1 - thread];
        break;
    case KERNEL_ARRIVAL_ORDER:
        result = atomicAdd(&out[gridDim.x * blockDim.x], 1U);
        break;
    case KERNEL_READ_FRESH_SHARED:
        result = words[thread];
        break;
    case KERNEL_PARTIAL_BARRIER:
        if (thread != 70) {
            __syncthreads();
        }
        break;
    case KERNEL_TWO_BARRIERS:
        if (thread < 64) {
            __syncthreads();
            result = 1;
        } else {
            __syncthreads();
        }
        break;
    case KERNEL_PARTIAL_BALLOT:
        if (thread % 2 == 0) {
            result = count_bits(wave_ballot(true));
        }
        __syncthreads();
        break;
    case KERNEL_MISALIGNED_LOAD:
        result = load<Chunk>(out + 1).word[0];
        break;
    case KERNEL_ATOMIC_MAX:
        result = atomicMax(&out[thread], 1U);
        break;
    }
    out[blockIdx.x * blockDim.x + thread] = result;
}

} // namespace

hipError_t launch_wave_kernel(wave_kernel which, unsigned blocks, unsigned threads,
                              size_t shared_bytes, uint32_t *out) {
    return cprim::launch(run, {blocks, threads, nullptr, shared_bytes}, which, out);
}
