// Moves each tile of a level's buckets to its positions on the next side. A block first sorts the
// tile by its digit in shared memory, so that neighbouring threads write neighbouring positions.
// The counts have said where, so no block waits for another.
//
// Blocks take tiles from a counter. Neighbouring tiles are then written at about the same time, and
// the cache joins the ends of their runs.
#include "sort/ranking.hpp"

namespace cprim::sort {
namespace {

constexpr uint32_t threads = CPRIM_PARTITION_THREADS;

struct Tile {
    cprim_bucket bucket;
    uint64_t first; // within its bucket
    uint32_t number;
    uint32_t count; // 0 if none is left
};

CPRIM_DEVICE Tile take_tile(const cprim_radix_job &job, const Level &level, uint32_t *next_tile) {
    for (;;) {
        const uint32_t number = atomicAdd(next_tile, 1U);
        if (number >= level.tiles) {
            return {};
        }
        if (const cprim_bucket bucket = level.buckets[job.tile_buckets[number]];
            bucket.moves != 0) {
            const uint64_t first = uint64_t{number - bucket.first_tile} * job.tile_keys;
            return {bucket, first, number,
                    static_cast<uint32_t>(smaller(bucket.count - first, job.tile_keys))};
        }
    }
}

struct Storage {
    Ranking<threads>::Counters counters; // and after the ranking, each slot's digit
    int64_t offsets[digits];             // from a slot to its position
    Tile tile;
    uint32_t wanted_slots; // all, unless the job has a limit
    bool needs_ballots;
};

// Notes where the tile's first key with each digit goes in the bucket. Gives whether the thread's
// digit is the last that may share a range with a key before the job's limit.
CPRIM_DEVICE bool find_positions(const cprim_radix_job &job, const Level &level, const Tile &tile,
                                 Storage &storage) {
    const cprim_bucket &bucket = tile.bucket;
    uint64_t in_bucket = 0;
    uint64_t before_tile = 0;
    if (threadIdx.x < digits) {
        const uint32_t last_tile = bucket.first_tile + tiles_of(job, bucket.count) - 1;
        in_bucket = count_through(job, level, bucket, last_tile, threadIdx.x);
        if (tile.first != 0) {
            before_tile = count_through(job, level, bucket, tile.number - 1, threadIdx.x);
        }
    }
    const uint64_t lower_digits = block_exclusive_sum<threads>(in_bucket).before;
    if (threadIdx.x < digits) {
        storage.offsets[threadIdx.x] = static_cast<int64_t>(lower_digits + before_tile);
    }
    const uint64_t wanted = smaller(job.limit - bucket.begin, bucket.count) + job.range_keys;
    return lower_digits < wanted &&
           (wanted <= lower_digits + in_bucket || threadIdx.x == digits - 1);
}

// Ends the counting, and begins the taking.
CPRIM_DEVICE void find_slots(const cprim_bucket &bucket, const Ranking<threads> &ranking,
                             bool has_last_digit, Storage &storage) {
    __syncthreads();
    const uint32_t in_tile = threadIdx.x < digits ? ranking.total() : 0;
    const uint32_t slot = block_exclusive_sum<threads>(in_tile).before;
    if (threadIdx.x < digits) {
        ranking.start_at(slot);
        // Where rows overlap, the keys may have changed since they were counted.
        int64_t &offset = storage.offsets[threadIdx.x];
        const uint64_t position = smaller(bucket.count - in_tile, static_cast<uint64_t>(offset));
        offset = static_cast<int64_t>(bucket.begin + position - slot);
    }
    if (has_last_digit) {
        storage.wanted_slots = slot + in_tile;
    }
    __syncthreads();
}

// For each slot, the number in the tile of the key that it holds. They lie behind the items.
CPRIM_DEVICE uint16_t *origins_of(const cprim_radix_job &job) {
    return reinterpret_cast<uint16_t *>(tile_memory() + job.tile_keys * job.item_bytes);
}

// One unit of each value at a time, through the memory that held the keys. Gives whether the
// thread's slots follow the keys' order.
template <class Unit>
CPRIM_DEVICE bool move_values(const cprim_radix_job &job, const Tile &tile, const Storage &storage,
                              int units) {
    const cprim_bucket &bucket = tile.bucket;
    const uint16_t *const origins = origins_of(job);
    const auto *const slot_digits = reinterpret_cast<const uint8_t *>(&storage.counters);
    auto *const to = reinterpret_cast<Unit *>(destination(job.values, bucket.side));
    bool is_stable = true;
    const auto write = [&](int unit, auto unit_of) {
        block_loop<threads>(storage.wanted_slots, [&](ptrdiff_t slot) {
            const uint32_t digit = slot_digits[slot];
            const uint32_t origin = origins[slot];
            store(to + unit + slot * units + storage.offsets[digit] * units, unit_of(origin));
            if (slot != 0 && origins[slot - 1] > origin && slot_digits[slot - 1] == digit) {
                is_stable = false;
            }
        });
    };
    if (numbers_keys(job, bucket.side)) {
        __syncthreads();
        write(0, [&](uint32_t origin) { return static_cast<Unit>(tile.first + origin); });
        return is_stable;
    }
    const Unit *const from = reinterpret_cast<const Unit *>(source(job.values, bucket.side)) +
                             static_cast<int64_t>(bucket.begin + tile.first) * units;
    for (int unit = 0; unit < units; ++unit) {
        const Unit *const staged = stage<threads>(from + unit, units, tile.count);
        write(unit, [&](uint32_t origin) { return staged[origin]; });
    }
    return is_stable;
}

// Gives false if values have changed their order, which ballots never do.
template <class Scalar, bool HasValues>
CPRIM_DEVICE bool move_tile(const cprim_radix_job &job, const Level &level, Storage &storage) {
    const Tile &tile = storage.tile;
    const cprim_bucket &bucket = tile.bucket;
    using Word = WordOf<Scalar>;
    constexpr uint32_t rounds = CPRIM_PARTITION_THREAD_KEYS(sizeof(Scalar), HasValues);
    static_assert(rounds * threads <= sizeof storage.counters);
    const Strip<threads, rounds> strip(tile.count);
    const Ranking<threads> ranking(storage.counters);
    auto *const staged = reinterpret_cast<Scalar *>(tile_memory());
    const uint64_t first = bucket.begin + tile.first;

    const auto *const from =
        reinterpret_cast<const Scalar *>(source(job.keys, bucket.side)) + first;
    Word held[rounds] = {};
    strip.for_each([&](int round, int item) { held[round] = load<Scalar>(from + item); });
    const bool has_last_digit = find_positions(job, level, tile, storage);

    const uint32_t shift = bucket.shift;
    uint32_t packed_digits[rounds / 4] = {};
    ranking.clear();
    with_key_function<Scalar>(job.order, [&](auto key_of) {
        strip.for_each([&](int round, int) {
            const uint32_t digit = digit_of(key_of(held[round]), shift);
            packed_digits[round / 4] += digit << round % 4 * int{digit_bits};
            ranking.count(digit);
        });
    });
    find_slots(bucket, ranking, has_last_digit, storage);

    ranking.take(
        strip, storage.needs_ballots,
        [&](int round) { return byte_of(packed_digits[round / 4], round % 4); },
        [&](int round, int item, uint32_t slot) {
            staged[slot] = static_cast<Scalar>(held[round]);
            if (HasValues) {
                origins_of(job)[slot] = static_cast<uint16_t>(item);
            }
        });
    if (HasValues && !numbers_keys(job, bucket.side)) {
        prefetch_bytes(source(job.values, bucket.side) + first * job.values.bytes,
                       tile.count * job.values.bytes);
    }
    __syncthreads();

    auto *const to = reinterpret_cast<Scalar *>(destination(job.keys, bucket.side));
    with_key_function<Scalar>(job.order, [&](auto key_of) {
        block_loop<threads>(storage.wanted_slots, [&](ptrdiff_t slot) {
            const Scalar bits = staged[slot];
            const uint32_t digit = digit_of(key_of(bits), shift);
            store(to + slot + storage.offsets[digit], bits);
            if (HasValues) {
                reinterpret_cast<uint8_t *>(&storage.counters)[slot] = static_cast<uint8_t>(digit);
            }
        });
    });
    bool is_stable = true;
    if constexpr (HasValues) {
        with_units(job.values, [&](auto unit, int units) {
            is_stable = move_values<decltype(unit)>(job, tile, storage, units);
        });
    }
    return is_stable;
}

template <class Scalar, bool HasValues>
CPRIM_FLATTEN __global__ void CPRIM_LAUNCH_BOUNDS(threads, CPRIM_PARTITION_BLOCKS, 48 * 1024)
    partition(const cprim_radix_job job, const uint32_t number) {
    CPRIM_SHARED(Storage, storage);
    take_turn();
    cprim_level &progress = job.state->levels[number];
    if (progress.has_moves == 0) {
        return;
    }
    const Level level(job, number);
    const bool leads = threadIdx.x == threads - 1;
    if (leads) {
        storage.tile = take_tile(job, level, &progress.next_tile);
        storage.needs_ballots = false;
    }
    for (;;) {
        __syncthreads();
        if (storage.tile.count == 0) {
            return;
        }
        const bool is_stable = move_tile<Scalar, HasValues>(job, level, storage);
        const bool must_repeat = __syncthreads_or(is_stable ? 0 : 1) != 0;
        if (leads && must_repeat) {
            storage.needs_ballots = true;
        } else if (leads) {
            storage.tile = take_tile(job, level, &progress.next_tile);
        }
    }
}

} // namespace

extern "C" hipError_t cprim_launch_partition(const cprim_radix_job *job, uint32_t level,
                                             uint32_t blocks, hipStream_t stream) {
    return with_word(job->order.bytes, [&](auto zero) {
        using Scalar = decltype(zero);
        const auto kernel =
            job->values.bytes != 0 ? partition<Scalar, true> : partition<Scalar, false>;
        if (level == 0) {
            CPRIM_TRY_LAUNCH(allow_shared_bytes(kernel, job->most_tile_bytes));
        }
        return launch_early_if(job->launches_early, kernel,
                               {blocks, threads, stream, job->tile_bytes}, *job, level);
    });
}

} // namespace cprim::sort
