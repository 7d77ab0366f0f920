// What the kernels for rows and for runs share.
#pragma once

#include "device/block_fold.hpp"
#include "device/dependent_launch.hpp"
#include "device/tile_scan.hpp"
#include "segmented/job.h"

namespace cprim::segmented {

using namespace detail;

// An inclusive scan of a logical wave that starts afresh at each lane with a bit in `heads`.
template <unsigned Lanes>
CPRIM_DEVICE uint64_t scan_lanes(const cprim_arithmetic &how, uint64_t carry, uint32_t heads) {
    const unsigned lane = threadIdx.x % Lanes;
    const unsigned reach = lane + 1 - bit_width(heads & low_bits(lane + 1));
    with_operator(how, [&](auto op) { carry = wave_inclusive_scan(carry, op, Lanes, reach); });
    return carry;
}

// A block_exclusive_scan from `entering` on, which starts afresh at each head. Ballots pass those.
CPRIM_DEVICE Scanned<uint64_t> scan_threads(const cprim_arithmetic &how, uint64_t own,
                                            bool has_head, uint64_t entering) {
    constexpr unsigned waves = tile_threads / logical_lanes;
    CPRIM_SHARED(cprim_segment_carry[waves], wave_totals);
    const unsigned wave = threadIdx.x / logical_lanes;
    const unsigned lane = threadIdx.x % logical_lanes;
    const uint32_t heads = logical_ballot(has_head);
    const uint64_t through_lane = scan_lanes<logical_lanes>(how, own, heads);
    const uint64_t before_lane = wave_shuffle(through_lane, threadIdx.x - 1);
    if (lane == logical_lanes - 1) {
        wave_totals[wave] = {through_lane, heads};
    }
    __syncthreads();
    // Lane 0 stands for what enters, and lane w + 1 for wave w.
    const cprim_segment_carry total = wave_totals[(lane - 1) % waves];
    const uint64_t through = scan_lanes<2 * waves>(
        how, lane % (2 * waves) == 0 ? entering : total.value, logical_ballot(total.has_head != 0));
    const uint64_t before_wave = wave_shuffle(through, wave);
    const uint64_t joined = combine(how, before_wave, before_lane);
    return {lane == 0                       ? before_wave
            : (heads & low_bits(lane)) != 0 ? before_lane
                                            : joined,
            wave_shuffle(through, waves)};
}

struct Tail {
    Range items;
    bool has_head;
};

// The body of a first kernel. tail_of(part) is called by the whole block.
template <class Word, class TailOf>
CPRIM_DEVICE void fold_tails(const cprim_segment_job &job, const cprim_view &items,
                             const Parts &parts, TailOf tail_of) {
    release_next_kernel();
    for (uint32_t part = blockIdx.x; parts.has(part + 1); part += gridDim.x) {
        const Tail tail = tail_of(part);
        const uint64_t carry = tail.items.size() != 0
                                   ? block_fold<Word>(tile_memory(), items, tail.items, job.how)
                                   : job.how.identity;
        if (threadIdx.x == 0) {
            job.tails[part] = {carry, tail.has_head ? 1U : 0U};
        }
    }
}

// Joins the tails before a part other than the first, back to one with a head. By the whole block.
CPRIM_DEVICE uint64_t entering_carry(const cprim_segment_job &job, uint32_t part) {
    if (const cprim_segment_carry latest = job.tails[part - 1]; latest.has_head != 0) {
        return latest.value;
    }
    uint64_t carry = job.how.identity;
    uint32_t nearest_head = UINT32_MAX;
    for (uint32_t done = 0; done < smaller(part, nearest_head); done += tile_threads) {
        const uint32_t back = done + threadIdx.x;
        const cprim_segment_carry tail = job.tails[part - smaller(back + 1, part)];
        nearest_head =
            block_reduce<tile_threads>(tail.has_head != 0 ? back : UINT32_MAX,
                                       [](uint32_t a, uint32_t b) { return smaller(a, b); });
        if (back < part && back <= nearest_head) {
            carry = combine(job.how, carry, tail.value);
        }
    }
    return block_reduce<tile_threads>(carry, Combine{job.how});
}

// Scans a loaded tile, which goes on from `carry`, and gives the carry that leaves it. The outputs
// are in the tile for all to read.
template <class Word>
CPRIM_DEVICE uint64_t scan_segments(const cprim_segment_job &job, uint32_t count,
                                    const uint32_t *heads, uint64_t carry) {
    // Few items are shared out among more threads.
    constexpr uint32_t round = tile_threads * chunk_bytes / sizeof(Word);
    cprim_scan_tile shape = job.tile;
    shape.items = ((count + round - 1) / round | 1) * round;
    const TileScan<Word, HeadBits> tile(tile_memory(), shape, count, job.how, {heads});
    bool has_head = false;
    const uint64_t own = tile.fold(has_head);
    const Scanned<uint64_t> threads = scan_threads(job.how, own, has_head, carry);
    tile.write(threads.before, job.is_exclusive);
    __syncthreads();
    return threads.total;
}

template <class Word>
CPRIM_DEVICE Word output_bits(const cprim_arithmetic &how, uint64_t carry) {
    Batch<Word, 1> batch = {{from_carry<Word>(carry, how)}};
    round_batch(batch, how.output);
    return batch.at[0];
}

// Writes the results of `count` segments from `first` on. That of segment j is the tile's output
// before item end_of(j), which is 0 if none of its items is there. The first goes on from
// `entering`.
template <class Word, class EndOf>
CPRIM_DEVICE void write_results(const cprim_segment_job &job, uint64_t first, uint32_t count,
                                const unsigned char *tile, uint64_t entering, EndOf end_of) {
    if (threadIdx.x >= count) {
        return;
    }
    const Word identity = output_bits<Word>(job.how, job.how.identity);
    Word with_no_item = threadIdx.x == 0 ? output_bits<Word>(job.how, entering) : identity;
    with_width(sizeof(Word) == 8 ? 8 : job.how.output.bytes, [&](auto zero) {
        using T = decltype(zero);
        T *const results = static_cast<T *>(job.output.data) + first;
        CPRIM_NO_UNROLL
        for (uint32_t j = threadIdx.x; j < count; j += tile_threads) {
            const uint32_t end = end_of(j);
            results[j] =
                end != 0 ? load<T>(tile + (end - 1) * sizeof(T)) : static_cast<T>(with_no_item);
            with_no_item = identity;
        }
    });
}

} // namespace cprim::segmented
