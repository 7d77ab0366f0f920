// The kernel behind R: it reads every byte, and does as little else as keeps the loads alive.
#include "bench.h"
#include "device/launch.hpp"

using namespace cprim::detail;

namespace {

constexpr unsigned threads = 256;
constexpr unsigned loads_in_flight = 4;
constexpr size_t tile_chunks = size_t{threads} * loads_in_flight;

__global__ void __launch_bounds__(threads)
    read_only(const Chunk *data, size_t chunks, uint32_t *sink) {
    const size_t first = blockIdx.x * tile_chunks + threadIdx.x;
    Chunk loaded[loads_in_flight];
    CPRIM_UNROLL
    for (size_t i = 0; i < loads_in_flight; ++i) {
        loaded[i] = data[smaller(first + i * threads, chunks - 1)];
    }
    uint32_t sum = 0;
    CPRIM_UNROLL
    for (const Chunk &chunk : loaded) {
        sum += chunk.word[0] ^ chunk.word[1] ^ chunk.word[2] ^ chunk.word[3];
    }
    if (sum == 0x5bd1e995U) {
        *sink = sum;
    }
}

} // namespace

hipError_t bench_launch_read(const void *data, size_t bytes, uint32_t *sink) {
    const size_t chunks = bytes / sizeof(Chunk);
    const auto blocks = static_cast<unsigned>((chunks + tile_chunks - 1) / tile_chunks);
    return cprim::launch(read_only, {blocks, threads, bench.stream},
                         static_cast<const Chunk *>(data), chunks, sink);
}
