#include "parity.h"

#include "device/launch.hpp"

namespace {

// Bit 0 of `wanted` is for the items at even positions, and bit 1 for the rest.
__global__ void set_parity(unsigned char *items, size_t count, size_t item_bytes, unsigned wanted) {
    const size_t threads = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads) {
        unsigned char &low = items[i * item_bytes];
        low = static_cast<unsigned char>((low & 0xfeU) | (wanted >> i % 2 & 1));
    }
}

} // namespace

hipError_t launch_set_parity(void *items, size_t count, size_t item_bytes, parity wanted) {
    return cprim::launch(set_parity, {bench.info.compute_units * 8, 256, bench.stream},
                         static_cast<unsigned char *>(items), count, item_bytes, wanted);
}
