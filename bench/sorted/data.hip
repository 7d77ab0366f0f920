// Makes the inputs, and checks each answer against the definition of a lower bound.
#include "device/launch.hpp"
#include "sorted.h"

#include <algorithm>
#include <type_traits>

namespace {

constexpr unsigned threads = 256;

cprim::LaunchShape shape_for(size_t count) {
    return {static_cast<unsigned>(std::min<size_t>(count / threads + 1, 4096)), threads,
            bench.stream};
}

template <class T>
__global__ void fill(T *items, size_t count, bool in_order, uint64_t seed) {
    const uint64_t part = UINT64_MAX / count;
    for (size_t i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads) {
        uint64_t bits = (i + (seed << 40)) * 0x9e3779b97f4a7c15U;
        for (int round = 0; round < 2; ++round) {
            bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
        }
        bits = in_order ? i * part + (bits ^ bits >> 32) % part : bits;
        if constexpr (std::is_same_v<T, float>) {
            items[i] = static_cast<float>(static_cast<double>(bits) * 0x1p-63 - 1);
        } else {
            items[i] = static_cast<T>(bits >> (64 - 8 * sizeof(T)));
        }
    }
}

template <class T>
__global__ void verify(bench_bounds work, uint32_t *wrong) {
    const auto *const sorted = static_cast<const T *>(work.sorted.data);
    const size_t n = work.sorted.count;
    for (size_t i = blockIdx.x * threads + threadIdx.x; i < work.values.count;
         i += gridDim.x * threads) {
        const T value = static_cast<const T *>(work.values.data)[i];
        const size_t at = work.positions[i];
        if (at > n || (at > 0 && sorted[at - 1] >= value) || (at < n && sorted[at] < value)) {
            atomicAdd(wrong, 1U);
        }
    }
}

} // namespace

void bench_sorted_fill(cprim_type type, void *items, size_t count, bool in_order, uint64_t seed) {
    with_item_of(type, [&](auto item) {
        using T = decltype(item);
        bench_hip(cprim::launch(fill<T>, shape_for(count), static_cast<T *>(items), count, in_order,
                                seed));
    });
}

void bench_sorted_verify(const bench_bounds *work, uint32_t *wrong) {
    with_item_of(work->sorted.type, [&](auto item) {
        bench_hip(
            cprim::launch(verify<decltype(item)>, shape_for(work->values.count), *work, wrong));
    });
}
