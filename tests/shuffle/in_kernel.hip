#include "in_kernel.h"

#include "device/launch.hpp"

#include <cprim/device.hpp>

namespace {

struct Tuple {
    int32_t fields[3];
};

// Not a whole number of words, too large for one round, and with no default constructor.
struct Wide {
    Wide() = delete;
    unsigned char bytes[WIDE_ITEM_BYTES];
};

static_assert(std::is_empty_v<cprim::BlockShuffle<Wide, 32>::Storage>);
static_assert(sizeof(cprim::BlockShuffle<Wide, 1024>::Storage) <= 32768);

template <class T, unsigned Items>
struct Row {
    T items[Items];
};

// `Value` is an item, or an array of them.
template <bool Distances, class Shuffle, class Value, class T>
CPRIM_DEVICE void call(Shuffle &shuffle, const shuffle_step &step, size_t thread,
                       const Value &input, Value &output, T &leaving) {
    if (step.kind == UP) {
        step.with_leaving ? shuffle.up(input, output, leaving) : shuffle.up(input, output);
    } else if (step.kind == DOWN) {
        step.with_leaving ? shuffle.down(input, output, leaving) : shuffle.down(input, output);
    } else if constexpr (Distances) {
        step.kind == OFFSET ? shuffle.offset(input, output, step.distances[thread])
                            : shuffle.rotate(input, output, step.distances[thread]);
    }
}

template <class T, unsigned Items, class Shuffle>
CPRIM_DEVICE void run_steps(Shuffle &shuffle, const shuffle_step *steps, size_t count) {
    const size_t thread =
        ((size_t{blockIdx.x} * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x +
        threadIdx.x;
    for (const shuffle_step *step = steps; step != steps + count; ++step) {
        // In place, the output starts as a copy of the input.
        auto &output = static_cast<Row<T, Items> *>(step->output)[thread].items;
        const void *const inputs = step->in_place ? step->output : step->input;
        const auto &input = static_cast<const Row<T, Items> *>(inputs)[thread].items;
        T &leaving = static_cast<T *>(step->leaving)[thread];
        if constexpr (Items == 1) {
            call<true>(shuffle, *step, thread, input[0], output[0], leaving);
        } else {
            call<Items != MANY_ITEMS>(shuffle, *step, thread, input, output, leaving);
        }
    }
}

template <class T, unsigned Items, unsigned MaxThreads, cprim::Shape Shape = cprim::Shape::any>
__global__ void __launch_bounds__(MaxThreads) run(const shuffle_step *steps, size_t count) {
    using Shuffle = cprim::BlockShuffle<T, MaxThreads, Shape>;
    if constexpr (MaxThreads <= 32) {
        Shuffle shuffle;
        run_steps<T, Items>(shuffle, steps, count);
    } else {
        CPRIM_SHARED(typename Shuffle::Storage, storage);
        Shuffle shuffle(storage);
        run_steps<T, Items>(shuffle, steps, count);
    }
}

using Kernel = void (*)(const shuffle_step *, size_t);

template <class T, unsigned Items>
Kernel pick_by_threads(unsigned threads) {
    return threads <= 32   ? run<T, Items, 32>
           : threads <= 64 ? run<T, Items, 64>
                           : run<T, Items, 1024>;
}

template <class T>
Kernel pick(unsigned items, unsigned threads) {
    if constexpr (!std::is_same_v<T, Wide>) {
        if (items == MANY_ITEMS) {
            return run<T, MANY_ITEMS, MOST_THREADS_WITH_MANY_ITEMS>;
        }
    }
    return items == 1 ? pick_by_threads<T, 1>(threads) : pick_by_threads<T, 2>(threads);
}

// NULL for the other items and shapes, which keeps the build short.
template <unsigned... Threads>
Kernel pick_exact(size_t item_bytes, unsigned items, const unsigned shape[3]) {
    Kernel kernel = nullptr;
    ((kernel = shape[0] == Threads ? run<Tuple, 2, Threads, cprim::Shape::exact> : kernel), ...);
    return item_bytes == sizeof(Tuple) && items == 2 && shape[1] * shape[2] == 1 ? kernel : nullptr;
}

} // namespace

hipError_t launch_shuffle_steps(const shuffle_step *steps, size_t count, size_t item_bytes,
                                unsigned items, unsigned blocks, const unsigned shape[3]) {
    const auto picker = item_bytes == 1    ? pick<uint8_t>
                        : item_bytes == 2  ? pick<uint16_t>
                        : item_bytes == 4  ? pick<float>
                        : item_bytes == 8  ? pick<double>
                        : item_bytes == 12 ? pick<Tuple>
                                           : pick<Wide>;
    const Kernel exact = pick_exact<1, 32, 129, 256>(item_bytes, items, shape);
    return cprim::launch(exact != nullptr ? exact : picker(items, shape[0] * shape[1] * shape[2]),
                         {blocks, dim3(shape[0], shape[1], shape[2]), nullptr}, steps, count);
}
