// The examples of docs/kernels.md, as a user's file that includes nothing else.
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
