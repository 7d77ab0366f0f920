// The result of a range of any length, by one block.
#pragma once

#include "device/collectives.hpp"
#include "device/operators.hpp"
#include "device/parts.hpp"
#include "device/tile.hpp"

namespace cprim::detail {

constexpr uint32_t fold_tile_bytes = 32 * 1024;
constexpr uint32_t fold_shared_bytes = fold_tile_bytes + tile_alignment;

// The sum of a thread's share of the bytes. One at a time, they would take longer to add than to
// read.
CPRIM_DEVICE uint32_t sum_bytes(const unsigned char *bytes, uint32_t count, bool is_signed) {
    constexpr uint32_t even_bytes = 0x00ff00ff;
    static_assert((fold_tile_bytes / tile_threads + chunk_bytes) / 2 * 0xff <= 0xffff,
                  "a half holds its sum");
    const uint32_t bias = is_signed ? 0x80 : 0;
    const Chunks chunks(bytes, count, 1);
    uint32_t halves = 0;
    uint32_t biases = 0;
    if (threadIdx.x < count - chunks.inside) {
        halves = load<uint8_t>(bytes + chunks.loose(threadIdx.x)) ^ bias;
        biases = bias;
    }
    for (uint32_t i = threadIdx.x; i < static_cast<uint32_t>(chunks.count); i += tile_threads) {
        const auto chunk = load<Chunk>(bytes + chunks.head + i * chunk_bytes);
        CPRIM_UNROLL
        for (const uint32_t word : chunk.word) {
            const uint32_t biased = word ^ bias * 0x01010101;
            halves += (biased & even_bytes) + (biased >> 8 & even_bytes);
        }
        biases += bias * chunk_bytes;
    }
    return (halves & 0xffff) + (halves >> 16) - biases;
}

// The carry of a thread's share of the items. The threads take them in turn, so any alignment does.
template <class Word>
CPRIM_DEVICE uint64_t fold_share(const unsigned char *items, uint32_t count,
                                 const cprim_arithmetic &how) {
    constexpr uint32_t batch_items = 64 / sizeof(Word);
    if (how.input.bytes == 1 && how.op == CPRIM_ADD && how.output.kind != CPRIM_FLOAT) {
        const uint32_t sum = sum_bytes(items, count, how.input.kind == CPRIM_SIGNED);
        return to_carry(sum, how);
    }
    Word result = from_carry<Word>(how.identity, how);
    CPRIM_NO_UNROLL
    for (uint32_t first = threadIdx.x; first < count; first += tile_threads * batch_items) {
        const auto batch = load_padded<Word, batch_items, tile_threads>(items, first, count, how);
        with_operator(how, [&](auto op) {
            CPRIM_UNROLL
            for (const Word word : batch.at) {
                result = op(result, word);
            }
        });
    }
    return to_carry(result, how);
}

// Gives every thread the carry of those items. `tile` has fold_shared_bytes.
template <class Word>
CPRIM_DEVICE uint64_t block_fold(unsigned char *tile, const cprim_view &view, const Range &range,
                                 const cprim_arithmetic &how) {
    const auto tile_items = static_cast<uint32_t>(divide(fold_tile_bytes, how.input.bytes));
    uint64_t carry = how.identity;
    for (uint64_t first = range.begin; first < range.end; first += tile_items) {
        const uint32_t count = tile_count(first, range.end, tile_items);
        __syncthreads();
        const unsigned char *const items =
            load_unshifted(tile, view, how.input.bytes, first, count);
        await_tiles();
        carry = combine(how, carry, fold_share<Word>(items, count, how));
    }
    return block_reduce<tile_threads>(carry, Combine{how});
}

} // namespace cprim::detail
