// Makes up keys on the device.
#include "device/launch.hpp"
#include "device/number.hpp"
#include "sort/mix.hpp"
#include "sort/task.h"

#include <cmath>

using namespace cprim;

namespace {

// Strictly between 0 and 1.
CPRIM_DEVICE double fraction(uint64_t bits) {
    return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52;
}

CPRIM_DEVICE uint64_t draw(const bench_source &source, uint32_t bytes, uint64_t i, uint64_t seed) {
    const uint64_t bits = mix(mix(seed) + i);
    switch (source.family) {
    case BENCH_NORMAL: {
        const double normal = sqrt(-2 * log(fraction(bits))) * cos(2 * M_PI * fraction(mix(bits)));
        return bytes == 4 ? bit_cast<uint32_t>(static_cast<float>(normal))
                          : bit_cast<uint64_t>(normal);
    }
    case BENCH_ZIPF:
        return mix(seed + static_cast<uint64_t>(
                              exp(fraction(bits) * log(static_cast<double>(source.number)))));
    case BENCH_FEW:
        return mix(seed + bits % source.number);
    case BENCH_COUNTING:
        return source.number != 0 ? i % source.number : i;
    case BENCH_AND: {
        uint64_t result = bits;
        for (uint64_t word = 1; word < source.number; ++word) {
            result &= mix(bits + word);
        }
        return result;
    }
    case BENCH_ANY_SCALE:
        return bits >> (64 - 8 * bytes) >> mix(bits) % (8 * bytes);
    default:
        return bits;
    }
}

__global__ void make_keys(const bench_sort_task task, const uint32_t bytes,
                          const bench_spread spread, const uint64_t seed) {
    grid_stride_loop(task.count, [&](uint64_t i) {
        const bool is_other = fraction(mix(mix(~seed) + i)) < spread.other_share;
        const bench_source source = is_other ? spread.other : spread.usual;
        const uint64_t drawn = draw(source, bytes, i >> source.run_bits, seed);
        store_scalar(static_cast<unsigned char *>(task.keys) + i * bytes, bytes,
                     (drawn & ~source.cleared) * (1 + source.factor_less_1) + source.base);
        task.values[i] = static_cast<uint32_t>(i);
    });
}

} // namespace

void bench_make_keys(const bench_sort_task *task, const bench_spread *spread, uint64_t seed) {
    bench_hip(launch(make_keys, thread_for_each(task->count / 8, 256, bench.stream), *task,
                     static_cast<uint32_t>(cprim_type_size(task->type)), *spread, seed));
}
