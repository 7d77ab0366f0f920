// Makes noise, and compares a destination with it, a byte at a time.
#include "copy/layout.h"
#include "device/launch.hpp"

namespace {

constexpr unsigned threads = 256;

CPRIM_DEVICE unsigned char noise_at(uint64_t position) {
    const uint64_t bits = (position + 1) * 0x9e3779b97f4a7c15U;
    return static_cast<unsigned char>((bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U >> 56);
}

__global__ void make_noise(unsigned char *to, size_t bytes) {
    for (size_t i = blockIdx.x * threads + threadIdx.x; i < bytes; i += gridDim.x * threads) {
        to[i] = noise_at(i);
    }
}

CPRIM_DEVICE unsigned char expected_at(const bench_layout &layout, size_t position) {
    const auto length = static_cast<int64_t>(layout.row_items);
    const size_t item = position / layout.item_bytes;
    int64_t source = static_cast<int64_t>(item % layout.row_items) + layout.shift;
    if (source < 0 || source >= length) {
        if (layout.edge == BENCH_UNTOUCHED) {
            return BENCH_POISON;
        }
        source = layout.edge == BENCH_WRAPS ? (source % length + length) % length
                 : source < 0               ? 0
                                            : length - 1;
    }
    return noise_at(layout.origin + item / layout.row_items * layout.pitch +
                    static_cast<size_t>(source) * layout.item_bytes + position % layout.item_bytes);
}

__global__ void check(const unsigned char *written, const bench_layout layout,
                      unsigned long long *wrong) {
    unsigned long long found = 0;
    for (size_t i = blockIdx.x * threads + threadIdx.x; i < layout.bytes;
         i += gridDim.x * threads) {
        found += written[i] != expected_at(layout, i) ? 1U : 0U;
    }
    if (found != 0) {
        atomicAdd(wrong, found);
    }
}

cprim::LaunchShape whole_device() {
    return {bench.info.compute_units * 16, threads, bench.stream};
}

} // namespace

hipError_t bench_launch_noise(unsigned char *to, size_t bytes) {
    return cprim::launch(make_noise, whole_device(), to, bytes);
}

hipError_t bench_launch_check(const unsigned char *written, const bench_layout *layout,
                              unsigned long long *wrong) {
    return cprim::launch(check, whole_device(), written, *layout, wrong);
}
