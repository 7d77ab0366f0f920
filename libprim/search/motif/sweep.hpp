// What the motif engines share. A lane has 32 neighbouring bytes of a tile, and needs the next
// lanes' for the rest of its starts' places. So the last lanes only read ahead, tiles overlap by
// that much, and no tile depends on another.
#pragma once

#include "search/common/tile.hpp"
#include "search/motif/job.h"

namespace cprim::search {

// base + scale × byte i. NVIDIA's dot product does it in one instruction, on a unit that is idle.
CPRIM_DEVICE uint32_t offset_of(const LaneWords &bytes, unsigned i, uint8_t scale, uint32_t base) {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 610
    return __dp4a(bytes.word[i / 4], uint32_t{scale} << i % 4 * 8, base);
#else
    return base + scale * (bytes.word[i / 4] >> i % 4 * 8 & 0xff);
#endif
}

// The starts that a wave takes: `segment_starts` at a time, as number `wave` of `waves`.
struct MotifShare {
    Range starts;
    uint64_t segment_starts;
    uint32_t wave, waves;
};

// By a whole wave. `misses(a, b)` takes a lane's bytes of two tiles, and gives a bit for each of
// their starts that is no match: a's in the low word. The next two are on their way meanwhile.
// `take(first, mask)` is like that of a Sink.
template <class Misses, class Take>
CPRIM_FLATTEN CPRIM_DEVICE void sweep_tiles(const InputBytes &input, const MotifShare &share,
                                            Misses misses, Take take) {
    const auto tile_starts = static_cast<uint32_t>(share.segment_starts / 2);
    const uint32_t own = lane_number() * lane_bytes;
    LaneWords next[2];
    const auto fetch = [&](uint64_t segment) {
        if (input.has_packed(segment, tile_starts + tile_bytes())) {
            next[0] = input.load_vectors<lane_words>(segment + own);
            next[1] = input.load_vectors<lane_words>(segment + own + tile_starts);
        } else {
            next[0] = input.gather<lane_words>(segment + own);
            next[1] = input.gather<lane_words>(segment + own + tile_starts);
        }
    };
    const auto report = [&](uint64_t first, uint32_t mask) {
        mask &= bits_within(first, share.starts);
        const uint32_t passed = mask != 0 ? lowest_bit(mask) : 0; // `first` may be below 0
        take(first + passed, mask >> passed);
    };

    uint64_t segment = share.starts.begin + share.wave * share.segment_starts -
                       input.skew_at(share.starts.begin, vector_bytes);
    for (fetch(segment); static_cast<int64_t>(segment - share.starts.end) < 0;) {
        const uint64_t first = segment + own;
        const LaneWords a = next[0];
        const LaneWords b = next[1];
        segment += share.waves * share.segment_starts;
        fetch(segment);
        const uint64_t matches = ~misses(a, b);
        const uint64_t kept = own < tile_starts ? matches : 0;
        if (wave_any(kept != 0)) {
            report(first, static_cast<uint32_t>(kept));
            report(first + tile_starts, static_cast<uint32_t>(kept >> 32));
        }
    }
}

// By every thread of the grid.
template <class Misses>
CPRIM_FLATTEN CPRIM_DEVICE void sweep_motif(const cprim_motif_job &job, Misses misses) {
    const cprim_sweep &sweep = job.sweep;
    const InputBytes input(sweep.input, job.how, sweep.input.count);
    Sink sink(sweep, sweep.goal == CPRIM_GOAL_COUNT ? CPRIM_GOAL_COUNT : CPRIM_GOAL_BITMAP);
    sweep_tiles(input, {{0, sweep.starts}, sweep.segment_starts, wave_number(), wave_count()},
                misses, [&](uint64_t first, uint32_t mask) { sink.take(first, mask); });
    sink.finish();
}

} // namespace cprim::search
