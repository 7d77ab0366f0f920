// Transform and convert. A block loads a tile of each operand, and each thread then computes
// batches and writes them whole. The tiles start where the output is aligned for that; the few
// items before the first are a tile of their own.
#include "device/launch.hpp"
#include "device/operators.hpp"
#include "device/parts.hpp"
#include "device/tile.hpp"
#include "transform/job.h"

using namespace cprim;
using namespace cprim::detail;

namespace {

// Of a tile's inputs and outputs together.
constexpr uint32_t tile_bytes = 32 * 1024;

struct Tiling {
    uint32_t items;    // in a tile
    uint32_t head;     // items before the first
    uint32_t b_offset; // in shared memory
};

// Calls `body` with an operator that no reduction has.
template <class Word, class Body>
CPRIM_DEVICE void with_float_operator(cprim_op op, Body body) {
    using Float = FloatOf<Word>;
    const auto on_floats = [&](auto apply) {
        body([=](Word a, Word b) {
            return bit_cast<Word>(apply(bit_cast<Float>(a), bit_cast<Float>(b)));
        });
    };
    if (op == CPRIM_SUBTRACT) {
        on_floats([](Float x, Float y) { return x - y; });
    } else if (op == CPRIM_DIVIDE) {
        on_floats([](Float x, Float y) { return x / y; });
    } else {
        on_floats([](Float x, Float y) -> Float { return std::fmod(x, y); });
    }
}

// Of integers of up to 16 bits, or 0. A GPU has no instruction to divide them. The nudge is more
// than the floats' error, and less than the way from any quotient up to the next whole number.
template <class Word>
CPRIM_DEVICE Word small_quotient(Word a, Word b) {
    constexpr float nudge = 1 + 0x1p-19F;
    const auto as_float = [](Word word) { return static_cast<float>(static_cast<int32_t>(word)); };
    const float reciprocal = b != 0 ? rough_reciprocal(as_float(b)) : 0;
    return static_cast<Word>(static_cast<int32_t>(as_float(a) * nudge * reciprocal));
}

template <class Word, class Body>
CPRIM_DEVICE void with_integer_operator(cprim_op op, const cprim_scalar &type, Body body) {
    // All ones for a negative number, and else zeros.
    const auto sign_of = [&](Word word) {
        const auto spread = static_cast<std::make_signed_t<Word>>(word) >> (8 * sizeof word - 1);
        return type.kind == CPRIM_SIGNED ? static_cast<Word>(spread) : Word{0};
    };
    const Word width = 8 * type.bytes;
    if (op == CPRIM_SUBTRACT) {
        body([](Word a, Word b) { return a - b; });
    } else if (op == CPRIM_SHIFT_LEFT) {
        body([&](Word a, Word b) { return b < width ? a << b : 0; });
    } else if (op == CPRIM_SHIFT_RIGHT) {
        body([&](Word a, Word b) { return (b < width ? (a ^ sign_of(a)) >> b : 0) ^ sign_of(a); });
    } else if (sizeof(Word) == 4 && type.bytes <= 2) {
        if (op == CPRIM_DIVIDE) {
            body([](Word a, Word b) { return small_quotient(a, b); });
        } else {
            body([](Word a, Word b) { return b == 0 ? 0 : a - small_quotient(a, b) * b; });
        }
    } else {
        // On the magnitudes, where the least number divided by -1 only wraps.
        body([&](Word a, Word b) {
            const Word divisor = (b ^ sign_of(b)) - sign_of(b);
            const Word sign = sign_of(a ^ b);
            const Word quotient =
                ((((a ^ sign_of(a)) - sign_of(a)) / larger(divisor, 1)) ^ sign) - sign;
            return b == 0 ? 0 : op == CPRIM_DIVIDE ? quotient : a - quotient * b;
        });
    }
}

// Calls `body` with the operator on whole batches.
template <class Word, class Body>
CPRIM_DEVICE void with_batch_operator(const cprim_arithmetic &how, Body body) {
    const auto on_batches = [&](auto op) {
        body([&](auto &a, const auto &b) {
            CPRIM_UNROLL
            for (unsigned i = 0; i < sizeof a.at / sizeof(Word); ++i) {
                a.at[i] = op(a.at[i], b.at[i]);
            }
        });
    };
    if (how.op <= CPRIM_XOR) {
        with_operator(how, on_batches);
    } else if (how.output.kind == CPRIM_FLOAT) {
        with_float_operator<Word>(how.op, on_batches);
    } else {
        with_integer_operator<Word>(how.op, how.output, on_batches);
    }
}

// Keeps 53 digits and rounds to odd, so that a double holds the integer, and rounding that to a
// narrower float is as good as rounding once.
CPRIM_DEVICE uint64_t fit_in_double(uint64_t integer, cprim_kind kind) {
    constexpr uint64_t dropped = (1 << 11) - 1;
    const uint64_t magnitude = kind == CPRIM_SIGNED && integer >> 63 != 0 ? 0 - integer : integer;
    return magnitude >> 53 == 0 ? integer : (integer | ((integer & dropped) + dropped)) & ~dropped;
}

template <class Word, unsigned N>
CPRIM_DEVICE void convert(Batch<Word, N> &batch, const cprim_scalar &from, const cprim_scalar &to) {
    if (from.kind == CPRIM_FLOAT && to.kind != CPRIM_FLOAT) {
        batch.map([&](Word w) { return float_to_integer<Word>(bit_cast<FloatOf<Word>>(w), to); });
    } else if (from.kind != CPRIM_FLOAT && to.kind == CPRIM_FLOAT) {
        if (sizeof(Word) == 8 && to.bytes < 8) {
            batch.map([&](Word w) { return fit_in_double(w, from.kind); });
        }
        integers_to_floats(batch, from.kind);
    }
}

// A single item is repeated to fill a batch.
CPRIM_DEVICE void load_operand(unsigned char *tile, const cprim_operand_view &operand,
                               uint64_t first, uint32_t count) {
    const uint32_t bytes = operand.scalar.bytes;
    if (!operand.serves_all) {
        load_tile(tile, operand.items, bytes, first, count);
    } else if (threadIdx.x * bytes < chunk_bytes) {
        store_scalar(tile + threadIdx.x * bytes, bytes,
                     load_scalar(item_address(operand.items, 0), bytes));
    }
}

template <class Word, uint32_t BatchItems, bool Converts>
CPRIM_DEVICE void transform_tile(const cprim_transform_job &job, const Tiling &tiling,
                                 uint64_t first, uint32_t count) {
    const cprim_scalar &to = job.how.output;
    unsigned char *const tile = tile_memory();
    CPRIM_NO_UNROLL
    for (uint32_t side = 0; side < (Converts ? 1U : 2U); ++side) {
        load_operand(tile + side * tiling.b_offset, side == 0 ? job.a : job.b, first, count);
    }
    await_tiles();
    const uint32_t a_step = job.a.serves_all ? 0 : job.a.scalar.bytes;
    const uint32_t b_step = job.b.serves_all ? 0 : job.b.scalar.bytes;
    unsigned char *const output = output_address(job.output, to.bytes, first);
    uint32_t j = threadIdx.x * BatchItems;
    if constexpr (!Converts && BatchItems == 8) {
        // Bytes take longer to compute than to move, so their loop has no choice of operator in it.
        if (to.bytes == 1 && to.kind != CPRIM_FLOAT) {
            with_batch_operator<Word>(job.how, [&](auto apply) {
                const cprim_scalar bytes = {0, to.kind, 1};
                CPRIM_NO_UNROLL
                for (; j + BatchItems <= count; j += tile_threads * BatchItems) {
                    auto batch = load_batch<Word, BatchItems>(tile + j * a_step, bytes);
                    apply(batch,
                          load_batch<Word, BatchItems>(tile + tiling.b_offset + j * b_step, bytes));
                    store_batch(output + j, 1, batch);
                }
            });
        }
    }
    CPRIM_NO_UNROLL
    for (; j < count; j += tile_threads * BatchItems) {
        Batch<Word, BatchItems> batch;
        if constexpr (Converts) {
            batch = load_batch<Word, BatchItems>(tile + j * a_step, job.a.scalar);
            convert(batch, job.a.scalar, to);
        } else {
            batch = load_operands<Word, BatchItems>(tile + j * a_step, job.a.scalar, to);
            const auto other = load_operands<Word, BatchItems>(tile + tiling.b_offset + j * b_step,
                                                               job.b.scalar, to);
            with_batch_operator<Word>(job.how, [&](auto apply) { apply(batch, other); });
        }
        round_batch(batch, to);
        if (j + BatchItems <= count) {
            store_batch(output + j * to.bytes, to.bytes, batch);
            continue;
        }
        CPRIM_UNROLL
        for (uint32_t i = 0; i < BatchItems - 1; ++i) {
            if (j + i < count) {
                store_scalar(output + (j + i) * to.bytes, to.bytes, batch.at[i]);
            }
        }
    }
}

CPRIM_DEVICE uint64_t length_of(const cprim_operand_view &operand) {
    const uint64_t count = actual_count(operand.items);
    return operand.serves_all && count != 0 ? UINT64_MAX : count;
}

template <class Word, uint32_t BatchItems, bool Converts>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(tile_threads, CPRIM_TILE_BLOCKS, tile_bytes)
    transform(const CPRIM_GRID_CONSTANT cprim_transform_job job, const Tiling tiling) {
    const uint64_t items =
        Converts ? length_of(job.a) : smaller(length_of(job.a), length_of(job.b));
    const uint32_t lead = tiling.head != 0 ? tiling.items - tiling.head : 0;
    for (uint64_t tile = blockIdx.x;; tile += gridDim.x) {
        const uint64_t first = larger(tile * tiling.items, lead) - lead;
        if (first >= items) {
            return;
        }
        const uint64_t end = smaller((tile + 1) * tiling.items - lead, items);
        if (tile != blockIdx.x) {
            __syncthreads();
        }
        transform_tile<Word, BatchItems, Converts>(job, tiling, first,
                                                   static_cast<uint32_t>(end - first));
    }
}

// A thread for each item. A short job mostly waits for its instructions to arrive, and this has
// few.
template <class Word>
CPRIM_FLATTEN __global__ void __launch_bounds__(tile_threads)
    transform_few(const CPRIM_GRID_CONSTANT cprim_transform_job job) {
    const cprim_scalar &to = job.how.output;
    grid_stride_loop(smaller(length_of(job.a), length_of(job.b)), [&](uint64_t i) {
        const auto item_of = [&](const cprim_operand_view &operand) {
            return load_operands<Word, 1>(item_address(operand.items, operand.serves_all ? 0 : i),
                                          operand.scalar, to);
        };
        Batch<Word, 1> item = item_of(job.a);
        const Batch<Word, 1> other = item_of(job.b);
        with_batch_operator<Word>(job.how, [&](auto apply) { apply(item, other); });
        store_result(output_address(job.output, to.bytes, i), to, item.at[0]);
    });
}

template <class Word, uint32_t BatchItems>
hipError_t launch_transform(const cprim_transform_job &job, hipStream_t stream) {
    constexpr uint32_t round = tile_threads * BatchItems;
    const auto streamed = [](const cprim_operand_view &operand) {
        return operand.serves_all ? 0 : operand.scalar.bytes;
    };
    const uint32_t bytes = job.how.output.bytes;
    const uint32_t items = tile_bytes / (streamed(job.a) + streamed(job.b) + bytes) / round * round;
    const auto position =
        static_cast<uint32_t>(reinterpret_cast<uintptr_t>(job.output.data) / bytes);
    const Tiling tiling = {items, (0 - position) % BatchItems,
                           items * streamed(job.a) + tile_alignment};
    const LaunchShape shape{grid_for((job.output.count - 1) / items + (tiling.head != 0 ? 2 : 1)),
                            tile_threads, stream,
                            tiling.b_offset + items * streamed(job.b) + chunk_bytes};
    return launch(job.converts ? transform<Word, BatchItems, true>
                               : transform<Word, BatchItems, false>,
                  shape, job, tiling);
}

} // namespace

hipError_t cprim_launch_transform(const cprim_transform_job *job, hipStream_t stream) {
    const cprim_scalar &from = job->a.scalar;
    // Through a float, a 32-bit integer would be rounded twice.
    const bool needs_double =
        from.bytes == 4 && from.kind != CPRIM_FLOAT && job->how.output.type == CPRIM_BF16;
    // A batch is as long as one store allows, and the registers.
    const uint32_t bytes = job->how.output.bytes;
    return needs_double || from.bytes == 8 || bytes == 8
               ? launch_transform<uint64_t, 2>(*job, stream)
           : bytes == 4 ? launch_transform<uint32_t, 4>(*job, stream)
                        : launch_transform<uint32_t, 8>(*job, stream);
}

hipError_t cprim_launch_transform_few(const cprim_transform_job *job, hipStream_t stream) {
    return with_register(job->how.output.bytes, [&](auto zero) {
        return launch(transform_few<decltype(zero)>,
                      thread_for_each(job->output.count, tile_threads, stream), *job);
    });
}
