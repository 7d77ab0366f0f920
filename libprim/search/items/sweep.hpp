// The one kernel of search_n, find_first_of and adjacent_find.
//
// For a short run the segments overlap, so that every run lies within one. For a long run they do
// not: each wave notes the runs at its segment's ends, and join.hip joins them.
//
// A classifier says which offsets pass. The whole block constructs it, and it has:
//   items            how many neighbouring offsets a lane takes, at most 32
//   fetch(item)      the lane's loads, from that item on; it may lie outside the input
//   passing(...)     a bit for each of them that passes, of those that lie inside
#pragma once

#include "device/runs.hpp"
#include "search/common/tile.hpp"
#include "search/items/job.h"

namespace cprim::search {

template <class Classifier>
CPRIM_DEVICE void sweep_segment(const Classifier &classifier, const cprim_item_job &job, Sink &sink,
                                const Range &offsets, uint64_t segment) {
    constexpr unsigned items = Classifier::items;
    const uint32_t tile_offsets = wave_size() * items;
    const uint32_t step = CPRIM_STEP_TILES * tile_offsets;
    RunTracker<items> tracker(offsets.begin, job.run);
    uint64_t head_end = nowhere;
    uint64_t at = offsets.begin;
    for (; at < offsets.end && sink.wants_more(); at += step) {
        const uint64_t polled = sink.poll(static_cast<uint32_t>(at) / step % 4 == 0);
        static_assert(CPRIM_STEP_TILES == 2, "the loads of two tiles are in flight together");
        const uint64_t item = at + lane_number() * items - job.skew;
        const auto first = classifier.fetch(item);
        const auto second = classifier.fetch(item + tile_offsets);
        uint32_t passed[] = {classifier.passing(first, item),
                             classifier.passing(second, item + tile_offsets)};
        if (!wave_any((passed[0] | passed[1]) != 0 || sink.is_beaten_by(polled))) {
            head_end = smaller(head_end, at);
            tracker.open_from = at + step;
            continue;
        }
        sink.stop_if_beaten(polled);
        if (at < job.skew || at + step > job.skew + job.tested) {
            passed[0] &= bits_within(item, {0, job.tested});
            passed[1] &= bits_within(item + tile_offsets, {0, job.tested});
        }
        CPRIM_UNROLL
        for (uint32_t i = 0; i < CPRIM_STEP_TILES; ++i) {
            const uint64_t mine = item + i * tile_offsets;
            uint32_t ends = passed[i];
            if (job.run > 1) {
                ends = tracker.template take<0>(at + i * tile_offsets, passed[i]);
                if (head_end == nowhere && tracker.open_from != offsets.begin) {
                    const uint32_t failed = ~passed[i] & low_bits(items);
                    head_end = wave_shuffle(mine + job.skew + lowest_bit(failed),
                                            lowest_bit(wave_ballot(failed != 0)));
                }
            }
            sink.take(mine - (job.run - 1), ends);
        }
    }
    if (job.ends != nullptr && lane_number() == 0) {
        // If the wave has stopped, a whole run ends before here, so the rest may count as failures.
        const uint64_t tail_start = at < offsets.end ? offsets.end : tracker.open_from;
        job.ends[segment] = {smaller(head_end, at), tail_start != offsets.begin ? tail_start : 0};
    }
}

// Without the 1, the compiler may spill registers to make room for a second block.
template <class Classifier>
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_ITEM_THREADS, 1)
    sweep_with(const CPRIM_GRID_CONSTANT cprim_item_job job) {
    CPRIM_SPILL_TO_SHARED();
    if (!is_needed(job)) {
        return;
    }
    const Classifier classifier{job};
    Sink sink(job.sweep, CPRIM_GOAL_FIRST);
    Range starts{};
    for (uint64_t i = wave_number(); sink.open_segment(i, starts); i += wave_count()) {
        const Range offsets{starts.begin, starts.end + job.overlap};
        sink.open({larger(offsets.begin, job.skew) - job.skew, offsets.end});
        sweep_segment(classifier, job, sink, offsets, i);
    }
    if (job.ends == nullptr) {
        sink.finish();
    }
}

} // namespace cprim::search
