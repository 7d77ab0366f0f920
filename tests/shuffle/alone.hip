// A user's file that includes nothing else.
#include <cprim/device.hpp>

__global__ void smooth(float *values, int rounds) {
    using Shuffle = cprim::BlockShuffle<float, 256>;
    __shared__ Shuffle::Storage storage;
    Shuffle shuffle(storage);

    float x = values[blockIdx.x * blockDim.x + threadIdx.x];
    for (int round = 0; round < rounds; ++round) {
        float left = x; // the ends keep their own value
        float right = x;
        shuffle.offset(x, left, -1);
        shuffle.offset(x, right, +1);
        x = (left + x + right) / 3;
    }
    values[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

// Packs 11-byte records from 16-byte slots, through shared memory.
__global__ void pack(char *records, const char *slots) {
    __shared__ char tile[256 * 11];
    const size_t first = size_t{blockIdx.x} * 256;
    cprim::thread_memcpy<11>(tile + 11 * threadIdx.x, slots + 16 * (first + threadIdx.x));
    __syncthreads();
    cprim::block_memcpy(records + 11 * first, tile, sizeof tile);
}

// The vendors' packed numbers are not trivially copyable.
#if defined(CPRIM_HIP_ON_HOST)
struct __half2 {
    __half2() = default;
    __half2(const __half2 &other) : bits(other.bits) {} // NOLINT(modernize-use-equals-default)
    __half2 &operator=(const __half2 &) = default;
    uint32_t bits;
};
#elif defined(__HIP__)
#include <hip/hip_fp16.h>
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

template <class Pair>
__global__ void turn(Pair *pairs) {
    using Shuffle = cprim::BlockShuffle<Pair, 128>;
    __shared__ typename Shuffle::Storage storage;
    Shuffle shuffle(storage);
    Pair own[] = {pairs[threadIdx.x], pairs[threadIdx.x + 128]};
    shuffle.rotate(own, own, 1);
    shuffle.up(own, own, pairs[threadIdx.x + 128]);
    shuffle.down(own[0], pairs[threadIdx.x]);
}
template __global__ void turn(__half2 *);
#ifdef __NVCC__
template __global__ void turn(__nv_bfloat162 *);
#endif
