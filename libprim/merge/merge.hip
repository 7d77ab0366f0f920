// Merge path: a binary search says how many of the first d outputs come from `a`. One such search
// splits the inputs for each tile, and another splits a tile for each thread. The outputs pass
// through shared memory, so that the block writes them side by side.
#include "device/block_loop.hpp"
#include "device/dependent_launch.hpp"
#include "device/shared_copy.hpp"
#include "merge/job.h"
#include "sort/key_order.hpp"

#include <cprim/detail/view.hpp>
#include <utility>

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = CPRIM_MERGE_THREADS;

template <class Scalar>
constexpr uint32_t tile_keys = threads * CPRIM_MERGE_THREAD_KEYS(sizeof(Scalar));

// With room for what a cursor reads past the end.
template <class Scalar>
constexpr uint32_t staged_bytes =
    (threads + 2) * CPRIM_MERGE_THREAD_KEYS(sizeof(Scalar)) * sizeof(Scalar);

// b_is_before(j, i) compares b[j] with a[i].
template <class Count, class IsBefore>
CPRIM_DEVICE Count split(Count outputs, Count a_count, Count b_count, IsBefore b_is_before) {
    Count low = outputs - smaller(outputs, b_count);
    Count high = smaller(outputs, a_count);
    while (low < high) {
        const Count middle = low + (high - low) / 2;
        if (b_is_before(outputs - 1 - middle, middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

template <class Scalar>
CPRIM_FLATTEN __global__ void __launch_bounds__(threads) split_tiles(const cprim_merge_job job) {
    release_next_kernel();
    const uint64_t a_count = actual_count(job.a);
    const uint64_t b_count = actual_count(job.b);
    const auto b_is_before = [&](uint64_t j, uint64_t i) {
        const unsigned char *const a = item_address(job.a, i);
        const unsigned char *const b = item_address(job.b, j);
        // Both first fields are on their way at once, since each step waits for memory.
        const WordOf<Scalar> a_bits = load<Scalar>(a);
        const WordOf<Scalar> b_bits = load<Scalar>(b);
        const auto a_key = key_of(a_bits, job.order);
        const auto b_key = key_of(b_bits, job.order);
        return b_key != a_key ? b_key < a_key
                              : compare_fields(b, a, 1, job.order.fields, job.order) < 0;
    };
    grid_stride_loop(job.most_tiles + 1, [&](uint64_t tile) {
        job.splits[tile] = split(smaller(tile * tile_keys<Scalar>, a_count + b_count), a_count,
                                 b_count, b_is_before);
    });
}

// Its keys are numbered: first those of `a`, and then those of `b`.
struct Tile {
    uint64_t first, a_first;
    uint32_t count, a_count;

    CPRIM_DEVICE uint64_t b_position(uint32_t key) const {
        return first - a_first + (key - a_count);
    }

    CPRIM_DEVICE const unsigned char *address(const cprim_merge_job &job, uint32_t key) const {
        // On AMD, a choice between references would move the job to scratch memory.
        const cprim_view input = key < a_count ? cprim_view{job.a} : cprim_view{job.b};
        return item_address(input, key < a_count ? a_first + key : b_position(key));
    }
};

// Gives a thread's outputs one by one, from output `first` of the tile on. Past the tile's end it
// goes on reading, and its outputs mean nothing.
template <class ItemAt, class IsBefore>
class Cursor {
public:
    using Item = decltype(std::declval<ItemAt>()(0));
    struct Output {
        uint32_t key; // its number
        Item item;
    };

    CPRIM_DEVICE Cursor(const Tile &tile, uint32_t first, ItemAt item_at, IsBefore is_before)
        : tile_(tile), item_at_(item_at), is_before_(is_before) {
        a_.key = split(first, tile.a_count, tile.count - tile.a_count, [&](uint32_t j, uint32_t i) {
            return is_before(item_at(tile.a_count + j), item_at(i));
        });
        b_.key = tile.a_count + first - a_.key;
        a_.item = item_at(a_.key);
        b_.item = item_at(b_.key);
    }

    CPRIM_DEVICE Output next() {
        const bool b_is_before = is_before_(b_.item, a_.item);
        const bool takes_b = a_.key >= tile_.a_count || (b_.key < tile_.count && b_is_before);
        const Output taken = takes_b ? Output{b_} : Output{a_};
        const Output following = {taken.key + 1, item_at_(taken.key + 1)};
        a_ = takes_b ? Output{a_} : Output{following};
        b_ = takes_b ? Output{following} : Output{b_};
        return taken;
    }

private:
    const Tile &tile_;
    ItemAt item_at_;
    IsBefore is_before_;
    Output a_, b_;
};

template <class Scalar>
CPRIM_DEVICE void stage(Scalar *to, const cprim_view &view, uint64_t first, uint32_t count) {
    const auto copy = [&](auto address_of) {
        block_loop<threads>(count, [&](ptrdiff_t i) {
            copy_to_shared<Scalar>(reinterpret_cast<unsigned char *>(to + i), address_of(i));
        });
    };
    if (view.indices == nullptr && view.stride == sizeof(Scalar)) {
        const Scalar *const from = static_cast<const Scalar *>(view.data) + first;
        copy([&](ptrdiff_t i) { return reinterpret_cast<const unsigned char *>(from + i); });
    } else {
        copy([&](ptrdiff_t i) { return item_address(view, first + static_cast<uint32_t>(i)); });
    }
}

template <class Scalar>
CPRIM_DEVICE void merge_scalars(const cprim_merge_job &job, const Tile &tile, uint16_t *origins) {
    constexpr uint32_t thread_keys = CPRIM_MERGE_THREAD_KEYS(sizeof(Scalar));
    auto *const staged = reinterpret_cast<Scalar *>(tile_memory());
    stage(staged, job.a, tile.a_first, tile.a_count);
    stage(staged + tile.a_count, job.b, tile.first - tile.a_first, tile.count - tile.a_count);
    await_copies();
    __syncthreads();
    const uint32_t first = threadIdx.x * thread_keys;
    WordOf<Scalar> merged[thread_keys];
    with_key_function<Scalar>(job.order, [&](auto key_of) {
        Cursor cursor(
            tile, smaller(first, tile.count),
            [&](uint32_t key) -> WordOf<Scalar> { return staged[key]; },
            [&](auto left, auto right) { return key_of(left) < key_of(right); });
        CPRIM_UNROLL
        for (uint32_t i = 0; i < thread_keys; ++i) {
            const auto output = cursor.next();
            merged[i] = output.item;
            if (job.positions.data != nullptr) {
                origins[first + i] = static_cast<uint16_t>(output.key);
            }
        }
    });
    __syncthreads();
    if (job.merged.data != nullptr) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < thread_keys; ++i) {
            staged[first + i] = static_cast<Scalar>(merged[i]);
        }
        __syncthreads();
        write_together<2>(static_cast<unsigned char *>(job.merged.data) +
                              tile.first * sizeof(Scalar),
                          from_memory(staged), tile.count * sizeof(Scalar), threadIdx.x, threads);
    }
}

// They may be too large for shared memory, so they are compared where they are.
template <uint32_t ThreadKeys>
CPRIM_DEVICE void merge_tuples(const cprim_merge_job &job, const Tile &tile, uint16_t *origins) {
    const uint32_t first = smaller(threadIdx.x * ThreadKeys, tile.count);
    Cursor cursor(
        tile, first, [&](uint32_t key) { return tile.address(job, smaller(key, tile.count - 1)); },
        [&](const unsigned char *left, const unsigned char *right) {
            return compare_fields(left, right, 0, job.order.fields, job.order) < 0;
        });
    CPRIM_NO_UNROLL
    for (uint32_t slot = first; slot < smaller(first + ThreadKeys, tile.count); ++slot) {
        origins[slot] = static_cast<uint16_t>(cursor.next().key);
    }
    __syncthreads();
    if (job.merged.data != nullptr) {
        for (uint32_t slot = threadIdx.x; slot < tile.count; slot += threads) {
            copy_fields(job.merged, tile.first + slot, tile.address(job, origins[slot]), job.order);
        }
    }
}

template <class Scalar>
CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    merge(const CPRIM_GRID_CONSTANT cprim_merge_job job) {
    constexpr uint32_t thread_keys = CPRIM_MERGE_THREAD_KEYS(sizeof(Scalar));
    auto *const origins = reinterpret_cast<uint16_t *>(tile_memory() + staged_bytes<Scalar>);
    await_previous_kernel();
    const uint64_t a_count = actual_count(job.a);
    const uint64_t total = a_count + actual_count(job.b);
    for (uint64_t number = blockIdx.x; number * tile_keys<Scalar> < total; number += gridDim.x) {
        const uint64_t first = number * tile_keys<Scalar>;
        const uint64_t count = smaller(total - first, tile_keys<Scalar>);
        const uint64_t a_first = job.splits[number];
        // The splits of inputs that are not sorted may go back, or leap.
        const uint64_t from_a = smaller(larger(job.splits[number + 1], a_first) - a_first, count);
        const Tile tile = {first, a_first, static_cast<uint32_t>(count),
                           static_cast<uint32_t>(from_a)};
        if (job.order.fields == 1) {
            merge_scalars<Scalar>(job, tile, origins);
        } else {
            merge_tuples<thread_keys>(job, tile, origins);
        }
        if (job.positions.data != nullptr) {
            for (uint32_t slot = threadIdx.x; slot < tile.count; slot += threads) {
                const uint32_t key = origins[slot];
                store_position(job.positions, first + slot,
                               key < tile.a_count ? a_first + key : a_count + tile.b_position(key));
            }
        }
        __syncthreads();
    }
}

} // namespace

hipError_t cprim_launch_merge(const cprim_merge_job *job, hipStream_t stream) {
    return with_word(job->order.bytes, [&](auto zero) {
        using Scalar = decltype(zero);
        CPRIM_TRY_LAUNCH(
            launch(split_tiles<Scalar>, thread_for_each(job->most_tiles, threads, stream), *job));
        const bool lists_origins = job->positions.data != nullptr || job->order.fields > 1;
        const size_t bytes =
            staged_bytes<Scalar> + (lists_origins ? tile_keys<Scalar> * sizeof(uint16_t) : 0);
        return launch_dependent(merge<Scalar>, {grid_for(job->most_tiles), threads, stream, bytes},
                                *job);
    });
}
