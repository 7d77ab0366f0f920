// Several steps of a three-point stencil in one kernel. A block copies its tile to shared memory,
// and its threads then pass their values to their neighbours. The tile has a margin of one item for
// each step, because each step spoils one more item at either edge.
#include "check.h"

#include <cprim/device.hpp>
#include <hip/hip_runtime.h>

#include <vector>

constexpr int threads = 256;
constexpr int steps = 4;
constexpr int results_per_block = threads - 2 * steps;

// The weights are 1, 2, 1. `input` has `steps` more items at each end than `output`.
__global__ void smooth(const unsigned *input, unsigned *output, int count) {
    using Shuffle = cprim::BlockShuffle<unsigned, threads>;
    __shared__ Shuffle::Storage storage;
    __shared__ unsigned tile[threads];
    const int first = static_cast<int>(blockIdx.x) * results_per_block;
    const int results = count - first < results_per_block ? count - first : results_per_block;
    const int thread = static_cast<int>(threadIdx.x);

    cprim::block_memcpy(tile, input + first, sizeof(unsigned) * unsigned(results + 2 * steps));
    __syncthreads();
    unsigned value = thread < results + 2 * steps ? tile[thread] : 0;

    Shuffle shuffle(storage);
    for (int step = 0; step < steps; ++step) {
        unsigned left = 0;
        unsigned right = 0;
        shuffle.offset(value, left, -1); // no barrier is needed between shuffles
        shuffle.offset(value, right, +1);
        value = left + 2 * value + right;
    }
    if (thread >= steps && thread < steps + results) {
        output[first + thread - steps] = value;
    }
}

int main() {
    constexpr int count = 10000;
    std::vector<unsigned> items(count + 2 * steps);
    for (unsigned i = 0; i < items.size(); ++i) {
        items[i] = i * i % 1009;
    }
    unsigned *input = nullptr;
    unsigned *output = nullptr;
    std::vector<unsigned> got(count);
    CHECK_HIP(hipMalloc(reinterpret_cast<void **>(&input), items.size() * sizeof *input));
    CHECK_HIP(hipMalloc(reinterpret_cast<void **>(&output), count * sizeof *output));
    CHECK_HIP(hipMemcpy(input, items.data(), items.size() * sizeof *input, hipMemcpyDefault));
    hipLaunchKernelGGL(smooth, (count - 1) / results_per_block + 1, threads, 0, nullptr, input,
                       output, count);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipMemcpy(got.data(), output, count * sizeof *output, hipMemcpyDefault));
    CHECK_HIP(hipFree(input));
    CHECK_HIP(hipFree(output));

    for (int step = 0; step < steps; ++step) {
        for (size_t i = 0; i + 2 < items.size(); ++i) {
            items[i] += 2 * items[i + 1] + items[i + 2];
        }
        items.resize(items.size() - 2);
    }
    require(got == items, "wrong result");
    printf("%d steps over %d items agree with a plain loop\n", steps, count);
}
