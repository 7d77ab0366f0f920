// The kernels of top-k that read all the keys: a level of the tree, and argmin.
#include "device/collectives.hpp"
#include "device/dependent_launch.hpp"
#include "sort/key_order.hpp"
#include "top_k/job.h"

#include <cprim/detail/view.hpp>

using namespace cprim;
using namespace cprim::sort;

namespace {

constexpr uint32_t threads = 256;
constexpr uint32_t fan_out = CPRIM_FAN_OUT;

// Scalars, of which a thread takes at least four neighbours at a time.
template <class Scalar>
struct Chunked {
    using Word = WordOf<Scalar>;
    static constexpr uint32_t chunks = sizeof(Scalar) == 8 ? 2 : 1;
    static constexpr uint32_t loads = 4 / chunks;
    static constexpr uint32_t chunk_keys = chunks * sizeof(Chunk) / sizeof(Scalar);
    static constexpr uint32_t block_keys = threads * loads * chunk_keys;

    struct alignas(Chunk) Keys {
        Scalar bits[chunk_keys];
    };

    const cprim_view &view;
    uint64_t count;
    const cprim_key_order &order;

    // Past the end, the last key repeats.
    CPRIM_DEVICE Scalar bits_at(uint64_t i) const {
        return load<Scalar>(item_address(view, smaller(i, count - 1)));
    }

    // Calls visit(first key, least key) for each of the thread's chunks, in all threads together.
    template <class Visit>
    CPRIM_DEVICE void for_each_minimum(Visit visit) const {
        const bool is_wide = view.indices == nullptr && view.stride == sizeof(Scalar) &&
                             reinterpret_cast<uintptr_t>(view.data) % sizeof(Chunk) == 0;
        for (uint64_t first = uint64_t{blockIdx.x} * block_keys; first < count;
             first += uint64_t{gridDim.x} * block_keys) {
            const auto start = [&](uint32_t i) {
                return first + (i * threads + threadIdx.x) * chunk_keys;
            };
            if (is_wide && first + block_keys <= count) {
                Keys loaded[loads];
                CPRIM_UNROLL
                for (uint32_t i = 0; i < loads; ++i) {
                    loaded[i] = load<Keys>(static_cast<const Scalar *>(view.data) + start(i));
                }
                with_key_function<Scalar>(order, [&](auto key_of) {
                    CPRIM_UNROLL
                    for (uint32_t i = 0; i < loads; ++i) {
                        visit(start(i), least(loaded[i], key_of));
                    }
                });
                continue;
            }
            for (uint32_t i = 0; i < loads; ++i) {
                Keys loaded;
                CPRIM_UNROLL
                for (uint32_t j = 0; j < chunk_keys; ++j) {
                    loaded.bits[j] = bits_at(start(i) + j);
                }
                visit(start(i), least(loaded, [&](Word bits) { return key_of(bits, order); }));
            }
        }
    }

    template <class KeyOf>
    static CPRIM_DEVICE Word least(const Keys &keys, KeyOf key_of) {
        Word result = ~Word{0};
        CPRIM_UNROLL
        for (const Scalar bits : keys.bits) {
            result = smaller(result, key_of(bits));
        }
        return result;
    }
};

CPRIM_DEVICE uint64_t count_parents(const cprim_minima_job &job) {
    const uint64_t children =
        job.children.actual_count != nullptr
            ? load<uint64_t>(job.children.actual_count) >> job.level * CPRIM_FAN_OUT_BITS
            : UINT64_MAX;
    const uint64_t parents = smaller(children, job.children.count) / fan_out;
    if (job.parent_count != nullptr && blockIdx.x == 0 && threadIdx.x == 0) {
        *job.parent_count = parents;
    }
    return parents;
}

template <class Scalar>
CPRIM_FLATTEN __global__ void __launch_bounds__(threads)
    scalar_minima(const CPRIM_GRID_CONSTANT cprim_minima_job job) {
    using Word = WordOf<Scalar>;
    await_previous_kernel();
    const Chunked<Scalar> children = {job.children, count_parents(job) * fan_out, job.order};
    children.for_each_minimum([&](uint64_t first, Word own) {
        const Word least = wave_reduce(
            own, [](Word a, Word b) { return smaller(a, b); }, fan_out / children.chunk_keys);
        if (first % fan_out == 0 && first < children.count) {
            store(static_cast<Scalar *>(job.parents) + first / fan_out,
                  static_cast<Scalar>(bits_of(least, job.order)));
        }
    });
}

CPRIM_FLATTEN __global__ void __launch_bounds__(threads) tuple_minima(const cprim_minima_job job) {
    await_previous_kernel();
    grid_stride_loop(count_parents(job), [&](uint64_t parent) {
        const unsigned char *least = item_address(job.children, parent * fan_out);
        for (uint32_t i = 1; i < fan_out; ++i) {
            const unsigned char *const child = item_address(job.children, parent * fan_out + i);
            least =
                compare_fields(child, least, 0, job.order.fields, job.order) < 0 ? child : least;
        }
        copy_fields({job.parents, 0, 0, {}}, parent, least, job.order);
    });
}

// A key, and the start of its chunk.
struct Least {
    uint64_t key, first;
};

CPRIM_DEVICE Least earlier(const Least &a, const Least &b) {
    return b.key < a.key || (b.key == a.key && b.first < a.first) ? Least{b} : Least{a};
}

template <class Scalar>
CPRIM_DEVICE void write_argmin(const cprim_top_k_job &job, const Chunked<Scalar> &keys,
                               Least least) {
    uint64_t position = least.first;
    if (keys.count != 0) {
        while (position + 1 < keys.count &&
               key_of<uint64_t>(keys.bits_at(position), job.order) != least.key) {
            ++position;
        }
        if (job.items.data != nullptr) {
            store(job.items.data, keys.bits_at(position));
        }
    }
    if (job.positions.data != nullptr) {
        store_position(job.positions, 0, position);
    }
}

template <class Scalar>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, CPRIM_ARGMIN_BLOCKS)
    argmin(const CPRIM_GRID_CONSTANT cprim_top_k_job job, uint32_t *finished_blocks) {
    const Chunked<Scalar> keys = {job.rows.items, actual_count(job.rows.items), job.order};
    const auto join = [](const Least &a, const Least &b) { return earlier(a, b); };
    auto key = ~WordOf<Scalar>{0};
    uint64_t first = uint64_t{blockIdx.x} * keys.block_keys + threadIdx.x * keys.chunk_keys;
    keys.for_each_minimum([&](uint64_t start, WordOf<Scalar> own) {
        if (own < key) {
            key = own;
            first = start;
        }
    });
    Least least = first < keys.count ? Least{key, first} : Least{UINT64_MAX, UINT64_MAX};
    least = block_reduce<threads>(least, join);
    if (threadIdx.x == 0) {
        store_fresh(job.lists + 2 * blockIdx.x, least.key);
        store_fresh(job.lists + 2 * blockIdx.x + 1, least.first);
        __threadfence();
    }
    if (!is_last_block(*finished_blocks)) {
        return;
    }
    for (uint32_t i = threadIdx.x; i < gridDim.x; i += threads) {
        least = earlier(least, {load_fresh(job.lists + 2 * i), load_fresh(job.lists + 2 * i + 1)});
    }
    least = block_reduce<threads>(least, join);
    if (threadIdx.x == 0) {
        write_argmin(job, keys, least);
    }
}

} // namespace

hipError_t cprim_launch_minima(const cprim_minima_job *job, hipStream_t stream) {
    const uint64_t children = job->children.count;
    if (job->order.fields > 1) {
        return launch_dependent(tuple_minima, thread_for_each(children / fan_out, threads, stream),
                                *job);
    }
    return with_word(job->order.bytes, [&](auto zero) {
        using Scalar = decltype(zero);
        const unsigned blocks = grid_for(children / Chunked<Scalar>::block_keys + 1);
        return launch_dependent(scalar_minima<Scalar>, {blocks, threads, stream}, *job);
    });
}

hipError_t cprim_launch_argmin(const cprim_top_k_job *job, uint32_t blocks,
                               uint32_t *finished_blocks, hipStream_t stream) {
    return with_word(job->order.bytes, [&](auto zero) {
        return launch(argmin<decltype(zero)>, {blocks, threads, stream}, *job, finished_blocks);
    });
}
