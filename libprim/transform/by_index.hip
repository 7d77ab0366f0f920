// Gather and scatter. A block first loads a tile of indices, so that the loads of the items, which
// may each miss the cache, are then all on their way together.
#include "device/launch.hpp"
#include "device/operators.hpp"
#include "device/parts.hpp"
#include "device/tile.hpp"
#include "transform/job.h"

#include <algorithm>

using namespace cprim;
using namespace cprim::detail;

namespace {

// The units of the items that a block moves at a time.
constexpr uint32_t tile_units = 2048;
constexpr uint32_t index_tile_bytes = tile_units * sizeof(uint64_t);
constexpr uint32_t loads = 4;

struct Tiling {
    uint32_t items; // in a tile
    uint32_t units; // in an item
};

class IndexTile {
public:
    // By the whole block, between barriers of its own.
    CPRIM_DEVICE IndexTile(const cprim_view &indices, uint64_t first, uint32_t count)
        : type_(indices.type) {
        __syncthreads();
        load_tile(tile_memory(), indices, count_bytes(type_), first, count);
        await_tiles();
    }

    // A negative index gives 0.
    CPRIM_DEVICE uint64_t clamped(uint32_t j) const {
        return load_count(tile_memory() + j * count_bytes(type_), type_);
    }

    // A negative index is past the end of any output.
    CPRIM_DEVICE uint64_t operator[](uint32_t j) const {
        const unsigned char *const address = tile_memory() + j * count_bytes(type_);
        return type_ == CPRIM_U32   ? load<uint32_t>(address)
               : type_ == CPRIM_I32 ? static_cast<uint64_t>(load<int32_t>(address))
                                    : load<uint64_t>(address);
    }

private:
    cprim_type type_;
};

// Calls body(first, count) for each of the block's tiles.
template <class Body>
CPRIM_DEVICE void for_each_tile(uint64_t items, uint32_t tile_items, Body body) {
    for (uint64_t first = uint64_t{blockIdx.x} * tile_items; first < items;
         first += uint64_t{gridDim.x} * tile_items) {
        body(first, tile_count(first, items, tile_items));
    }
}

template <class Unit>
CPRIM_FLATTEN __global__ void __launch_bounds__(tile_threads)
    gather(const CPRIM_GRID_CONSTANT cprim_gather_job job, const Tiling tiling) {
    const uint64_t inputs = actual_count(job.input);
    const bool packs = job.indices.count == 0;
    for_each_tile(packs || inputs == 0 ? inputs : actual_count(job.indices), tiling.items,
                  [&](uint64_t first, uint32_t count) {
                      const IndexTile indices(job.indices, first, packs ? 0 : count);
                      gather_items<Unit>(
                          output_address(job.output, tiling.units * sizeof(Unit), first), count,
                          tiling.units, job.input, packs ? first : 0, [&](uint32_t j) {
                              return packs ? j : smaller(indices.clamped(j), inputs - 1);
                          });
                  });
}

CPRIM_DEVICE uint64_t count_values(const cprim_scatter_job &job) {
    const uint64_t values = actual_count(job.values);
    return smaller(actual_count(job.indices), job.serves_all && values != 0 ? UINT64_MAX : values);
}

CPRIM_DEVICE const unsigned char *value_address(const cprim_scatter_job &job, uint64_t i) {
    return item_address(job.values, job.serves_all ? 0 : i);
}

CPRIM_DEVICE bool claim(const cprim_scatter_job &job, uint64_t index) {
    const uint64_t bit_number = index - job.first_claim;
    const uint32_t bit = 1U << bit_number % 32;
    return bit_number < job.claim_count && (atomicOr(&job.claims[bit_number / 32], bit) & bit) == 0;
}

template <class Unit>
CPRIM_FLATTEN __global__ void __launch_bounds__(tile_threads)
    assign(const CPRIM_GRID_CONSTANT cprim_scatter_job job, const Tiling tiling) {
    CPRIM_SHARED(bool[tile_units], has_claim);
    const uint32_t units = tiling.units;
    for_each_tile(count_values(job), tiling.items, [&](uint64_t first, uint32_t count) {
        const IndexTile indices(job.indices, first, count);
        if (job.claims != nullptr) {
            for (uint32_t j = threadIdx.x; j < count; j += tile_threads) {
                has_claim[j] = claim(job, indices[j]);
            }
            __syncthreads();
        }
        CPRIM_NO_UNROLL
        for (uint32_t round = threadIdx.x; round < count * units; round += loads * tile_threads) {
            Unit loaded[loads] = {};
            unsigned char *to[loads] = {};
            CPRIM_UNROLL
            for (uint32_t i = 0; i < loads; ++i) {
                const uint32_t unit = round + i * tile_threads;
                const uint32_t j = units == 1 ? unit : unit / units;
                if (j < count &&
                    (job.claims != nullptr ? has_claim[j] : indices[j] < job.output.count)) {
                    const uint32_t offset = (unit - j * units) * sizeof(Unit);
                    loaded[i] = load<Unit>(value_address(job, first + j) + offset);
                    to[i] = output_address(job.output, units * sizeof(Unit), indices[j]) + offset;
                }
            }
            CPRIM_UNROLL
            for (uint32_t i = 0; i < loads; ++i) {
                if (to[i] != nullptr) {
                    store(to[i], loaded[i]);
                }
            }
        }
    });
}

// False if the card has no atomic for this.
template <class Word>
CPRIM_DEVICE bool try_atomic(const cprim_scatter_job &job, Word *address, Word value) {
    using Unsigned = std::conditional_t<sizeof(Word) == 8, unsigned long long, unsigned>;
    const cprim_arithmetic &how = job.how;
    if (how.output.kind == CPRIM_FLOAT) {
#ifdef __NVCC__
        // It takes a subnormal F32 for zero, which only a tiny value could notice.
        const auto number = bit_cast<FloatOf<Word>>(value);
        if (how.op == CPRIM_ADD && (sizeof(Word) == 8 || fabs(number) >= 0x1p-100F)) {
            atomicAdd(reinterpret_cast<FloatOf<Word> *>(address), number);
            return true;
        }
#endif
        return false;
    }
    auto *const word = reinterpret_cast<Unsigned *>(address);
    if (how.op == CPRIM_ADD) {
        atomicAdd(word, Unsigned{value});
        return true;
    }
    // Not every HIP has the signed ones for 64 bits.
    if (!job.has_all_atomics || (sizeof(Word) == 8 && how.output.kind == CPRIM_SIGNED)) {
        return false;
    }
    const auto order = [&](auto *target, auto operand) {
        return how.op == CPRIM_MIN ? atomicMin(target, operand) : atomicMax(target, operand);
    };
    if (how.output.kind == CPRIM_SIGNED) {
        order(reinterpret_cast<int *>(address), static_cast<int>(value));
    } else {
        order(word, Unsigned{value});
    }
    return true;
}

template <class Word>
CPRIM_DEVICE void update(const cprim_scatter_job &job, Word *address, Word value) {
    using Unsigned = std::conditional_t<sizeof(Word) == 8, unsigned long long, unsigned>;
    if (try_atomic(job, address, value)) {
        return;
    }
    for (Word seen = load_fresh(address);;) {
        const Word expected = seen;
        const Word wanted = combine(job.how, expected, value);
        if (wanted == expected) {
            return;
        }
        seen =
            atomicCAS(reinterpret_cast<Unsigned *>(address), Unsigned{expected}, Unsigned{wanted});
        if (seen == expected) {
            return;
        }
    }
}

template <class Word>
CPRIM_FLATTEN __global__ void __launch_bounds__(tile_threads)
    accumulate(const CPRIM_GRID_CONSTANT cprim_scatter_job job) {
    const cprim_arithmetic &how = job.how;
    unsigned char *const values = tile_memory() + tile_units * count_bytes(job.indices.type);
    for_each_tile(count_values(job), tile_units, [&](uint64_t first, uint32_t count) {
        __syncthreads();
        load_tile(values, job.values, how.input.bytes, job.serves_all ? 0 : first,
                  job.serves_all ? 1 : count);
        const IndexTile indices(job.indices, first, count);
        for (uint32_t j = threadIdx.x; j < count; j += tile_threads) {
            if (indices[j] < job.output.count) {
                const unsigned char *const value =
                    values + (job.serves_all ? 0 : j * how.input.bytes);
                update(job, static_cast<Word *>(job.output.data) + indices[j],
                       load_operands<Word, 1>(value, how.input, how.output).at[0]);
            }
        }
    });
}

// Calls body(a Unit, the shape, the tiling) for moving `count` of those items.
template <class Body>
hipError_t with_tiling(const cprim_view &items, const cprim_out &output, uint64_t count,
                       hipStream_t stream, Body body) {
    const uint32_t unit_bytes = cprim_unit_bytes(&items, output.data);
    const auto units = static_cast<uint32_t>(cprim_type_size(items.type) / unit_bytes);
    const Tiling tiling = {tile_units / std::max(units, 1U), units};
    const LaunchShape shape{grid_for((count - 1) / tiling.items + 1), tile_threads, stream,
                            index_tile_bytes};
    return with_unit(unit_bytes, [&](auto unit) { return body(unit, shape, tiling); });
}

} // namespace

hipError_t cprim_launch_gather(const cprim_gather_job *job, hipStream_t stream) {
    return with_tiling(job->input, job->output, job->output.count, stream,
                       [&](auto unit, const LaunchShape &shape, const Tiling &tiling) {
                           return launch(gather<decltype(unit)>, shape, *job, tiling);
                       });
}

hipError_t cprim_launch_assign(const cprim_scatter_job *job, hipStream_t stream) {
    return with_tiling(job->values, job->output, job->indices.count, stream,
                       [&](auto unit, const LaunchShape &shape, const Tiling &tiling) {
                           return launch(assign<decltype(unit)>, shape, *job, tiling);
                       });
}

hipError_t cprim_launch_accumulate(const cprim_scatter_job *job, hipStream_t stream) {
    const LaunchShape shape{
        grid_for((job->indices.count - 1) / tile_units + 1), tile_threads, stream,
        tile_units * (cprim_type_size(job->indices.type) + job->how.input.bytes)};
    return with_register(job->how.output.bytes, [&](auto word) {
        return launch(accumulate<decltype(word)>, shape, *job);
    });
}
