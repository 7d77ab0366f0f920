// The one kernel of search_n, find_first_of and adjacent_find.
//
// For a short run the segments overlap, so that every run lies within one. For a long run they do
// not: each wave notes the runs at its segment's ends, and join.hip joins them.
//
// A classifier says which places pass. It has:
//   items            how many neighbouring places a lane takes, at most 32
//   finds_runs       false if the run is always 1
//   Storage          its shared memory; the whole block constructs the classifier
//   fetch(place)     the lane's loads, where its places and `margin` more hold items
//   fetch_at_edge    the same, anywhere
//   passing(...)     a bit for each place that passes
#pragma once

#include "device/runs.hpp"
#include "search/items/job.h"
#include "search/kernel.hpp"

namespace cprim::search {

constexpr uint32_t margin = 8;

struct NoStorage {};

// The lane's places, and which of them hold an item to test.
struct Places {
    uint64_t first;
    uint32_t valid;
};

template <class Classifier>
CPRIM_DEVICE void classify_step(const Classifier &classifier, const cprim_item_job &job,
                                uint64_t at, uint32_t (&passed)[CPRIM_STEP_TILES]) {
    const uint32_t tile_places = wave_size() * Classifier::items;
    const uint64_t mine = at + lane_number() * Classifier::items;
    const uint64_t end = job.skew + job.tested;
    if (at >= job.skew && at + tile_places * CPRIM_STEP_TILES + margin <= end) {
        decltype(classifier.fetch(at)) fetched[CPRIM_STEP_TILES];
        CPRIM_UNROLL
        for (uint32_t tile = 0; tile < CPRIM_STEP_TILES; ++tile) {
            fetched[tile] = classifier.fetch(mine + tile * tile_places);
        }
        CPRIM_UNROLL
        for (uint32_t tile = 0; tile < CPRIM_STEP_TILES; ++tile) {
            passed[tile] = classifier.passing(
                fetched[tile], {mine + tile * tile_places, low_bits(Classifier::items)});
        }
        return;
    }
    CPRIM_NO_UNROLL
    for (uint32_t tile = 0; tile < CPRIM_STEP_TILES; ++tile) {
        const uint64_t first = mine + tile * tile_places;
        const uint32_t valid = low_bits(smaller(larger(end, first) - first, Classifier::items)) &
                               ~low_bits(larger(first, job.skew) - first);
        const auto fetched = first >= job.skew && first + Classifier::items + margin <= end
                                 ? classifier.fetch(first)
                                 : classifier.fetch_at_edge(first);
        // Shifting them in keeps the array in registers.
        CPRIM_UNROLL
        for (uint32_t i = 1; i < CPRIM_STEP_TILES; ++i) {
            passed[i - 1] = passed[i];
        }
        passed[CPRIM_STEP_TILES - 1] = classifier.passing(fetched, {first, valid}) & valid;
    }
}

template <class Classifier>
CPRIM_DEVICE void sweep_segment(const Classifier &classifier, const cprim_item_job &job, Sink &sink,
                                const Range &places, uint64_t segment) {
    constexpr unsigned items = Classifier::items;
    const uint32_t tile_places = wave_size() * items;
    RunTracker<items> tracker(places.begin, job.run);
    uint64_t head_end = nowhere;
    uint64_t at = places.begin;
    for (; at < places.end && sink.wants_more(); at += tile_places * CPRIM_STEP_TILES) {
        const uint64_t polled =
            sink.poll(static_cast<uint32_t>(at) / (tile_places * CPRIM_STEP_TILES) % 4 == 0);
        uint32_t passed[CPRIM_STEP_TILES] = {};
        classify_step(classifier, job, at, passed);
        if (!wave_any((passed[0] | passed[1]) != 0 || sink.is_beaten_by(polled))) {
            head_end = smaller(head_end, at);
            tracker.restart(at + tile_places * CPRIM_STEP_TILES);
            continue;
        }
        sink.heed(polled);
        CPRIM_UNROLL
        for (uint32_t i = 0; i < CPRIM_STEP_TILES; ++i) {
            const uint64_t mine = at + i * tile_places + lane_number() * items;
            uint32_t ends = passed[i];
            if (Classifier::finds_runs && job.run > 1) {
                ends = tracker.template take<0>(at + i * tile_places, passed[i]);
                if (head_end == nowhere && tracker.open_from() != places.begin) {
                    const uint32_t failed = ~passed[i] & low_bits(items);
                    head_end = wave_shuffle(mine + lowest_bit(failed),
                                            lowest_bit(wave_ballot(failed != 0)));
                }
            }
            sink.take(mine - job.skew - (job.run - 1), ends);
        }
    }
    if (Classifier::finds_runs && job.ends != nullptr && lane_number() == 0) {
        // If the wave has stopped, a whole run ends before here, so the rest may count as failures.
        job.ends[segment] = {smaller(head_end, at), at < places.end ? places.end
                                                    : tracker.open_from() != places.begin
                                                        ? tracker.open_from()
                                                        : 0};
    }
}

// Without the 1, the compiler may spill registers to make room for a second block.
template <class Classifier>
__global__ void __launch_bounds__(CPRIM_ITEM_THREADS, 1)
    sweep_with(const CPRIM_GRID_CONSTANT cprim_item_job job) {
    if (!is_needed(job)) {
        return;
    }
    CPRIM_SHARED(typename Classifier::Storage, storage);
    const Classifier classifier(job, storage);
    Sink sink(job.sweep, CPRIM_GOAL_FIRST);
    Range starts{};
    for (uint64_t i = wave_number(); sink.open_segment(i, starts); i += wave_count()) {
        const Range places{job.origin + starts.begin, job.origin + starts.end + job.overlap};
        sink.open({larger(places.begin, job.skew) - job.skew, places.end});
        sweep_segment(classifier, job, sink, places, i);
    }
    if (job.ends == nullptr) {
        sink.finish(0);
    }
}

template <class Classifier>
hipError_t launch_sweep(const cprim_item_job *job, hipStream_t stream) {
    return launch_job(sweep_with<Classifier>, *job, stream, job->sweep.is_fallback);
}

} // namespace cprim::search
