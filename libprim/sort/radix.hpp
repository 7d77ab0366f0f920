// The radix sort's job, as its kernels read it.
#pragma once

#include "device/block_loop.hpp"
#include "device/dependent_launch.hpp"
#include "device/select_bytes.hpp"
#include "device/shared_copy.hpp"
#include "device/work_list.hpp"
#include "sort/key_order.hpp"
#include "sort/radix.h"

#include <cprim/detail/view.hpp>

namespace cprim::sort {

constexpr uint32_t digits = CPRIM_DIGITS;
constexpr uint32_t digit_bits = CPRIM_DIGIT_BITS;

using BucketList = WorkList<32>;

// Opens each of these kernels. Most of them find no work, so they are best launched early.
CPRIM_DEVICE void take_turn() {
    await_previous_kernel();
    release_next_kernel();
}

CPRIM_DEVICE uint64_t key_count(const cprim_radix_job &job) {
    const uint64_t keys = actual_count(job.rows.items);
    return job.value_count != nullptr ? smaller(keys, load<uint64_t>(job.value_count)) : keys;
}

template <class Word>
CPRIM_DEVICE uint32_t digit_of(Word key, uint32_t shift) {
    return static_cast<uint32_t>(key >> shift) % digits;
}

CPRIM_DEVICE uint32_t byte_of(uint32_t word, int which) {
    return select_bytes(word, 0, 0x4440 + static_cast<uint32_t>(which));
}

CPRIM_DEVICE uint32_t next_side(uint32_t side) {
    return side == 1 ? 2 : 1;
}

CPRIM_DEVICE const unsigned char *source(const cprim_sort_array &array, uint32_t side) {
    return side == 0 ? array.input : side == 1 ? array.first : array.second;
}

// Where a bucket on that side goes next.
CPRIM_DEVICE unsigned char *destination(const cprim_sort_array &array, uint32_t side) {
    return side == 1 ? array.second : array.first;
}

CPRIM_DEVICE bool numbers_keys(const cprim_radix_job &job, uint32_t side) {
    return side == 0 && job.values.input == nullptr;
}

CPRIM_DEVICE cprim_bucket *buckets_of(const cprim_radix_job &job, uint32_t level) {
    return level % 2 == 0 ? job.even_buckets : job.odd_buckets;
}

CPRIM_DEVICE uint32_t tiles_of(const cprim_radix_job &job, uint64_t keys) {
    return static_cast<uint32_t>((keys + job.tile_keys - 1) / job.tile_keys);
}

struct Level {
    CPRIM_DEVICE Level(const cprim_radix_job &job, uint32_t number)
        : buckets(buckets_of(job, number)),
          bucket_count(BucketList::number(job.state->levels[number].buckets)),
          tiles(static_cast<uint32_t>(BucketList::units(job.state->levels[number].buckets))),
          part_tiles(larger((tiles + job.parts - 1) / job.parts, 1)) {}

    cprim_bucket *buckets;
    uint32_t bucket_count, tiles, part_tiles;
};

// How many of the bucket's keys have the digit, from its first tile through `tile`.
CPRIM_DEVICE uint64_t count_through(const cprim_radix_job &job, const Level &level,
                                    const cprim_bucket &bucket, uint32_t tile, uint32_t digit) {
    const uint32_t part = tile / level.part_tiles;
    const bool spans_parts = bucket.first_tile < part * level.part_tiles;
    return job.tile_counts[uint64_t{tile} * digits + digit] +
           (spans_parts ? job.part_counts[part * digits + digit] : 0);
}

// Calls body(a zero of the unit's type, the units in an item) for the values. Items of one unit get
// a constant, which saves most of the arithmetic on their addresses.
template <class Body>
CPRIM_FLATTEN CPRIM_DEVICE void with_units(const cprim_sort_array &values, Body body) {
    if (values.unit == values.bytes && values.bytes == 4) {
        body(uint32_t{}, 1);
    } else if (values.unit == values.bytes && values.bytes == 8) {
        body(uint64_t{}, 1);
    } else {
        with_width(values.unit,
                   [&](auto zero) { body(zero, static_cast<int>(values.bytes / sizeof zero)); });
    }
}

// Brings one unit of each item to the block's shared memory, between barriers of its own.
template <unsigned Threads, class Unit>
CPRIM_DEVICE const Unit *stage(const Unit *from, int item_units, uint32_t count) {
    auto *const staged = reinterpret_cast<Unit *>(tile_memory());
    __syncthreads();
    block_loop<Threads>(count, [&](ptrdiff_t i) {
        copy_to_shared<Unit>(reinterpret_cast<unsigned char *>(staged + i),
                             reinterpret_cast<const unsigned char *>(from + i * item_units));
    });
    await_copies();
    __syncthreads();
    return staged;
}

// By a whole block.
CPRIM_DEVICE void prefetch_bytes(const unsigned char *bytes, uint32_t count) {
    constexpr uint32_t line_bytes = 128;
    for (uint32_t at = threadIdx.x * line_bytes; at < count; at += blockDim.x * line_bytes) {
        prefetch(bytes + at);
    }
}

} // namespace cprim::sort
