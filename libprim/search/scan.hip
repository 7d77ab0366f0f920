// Equality on packed items, at the speed of memory.
//
// A match at `start` has the key's bytes [offset, offset + 8) at start + offset, for any offset. So
// the input streams through registers in aligned 16-byte chunks, and each place in a chunk is
// tested against that one window of the key. The few places that pass become candidates. When one
// is refuted, the window moves to the bytes that refuted it, and so comes to rest on a part of the
// key that the input lacks.
//
// Teams take tiles in turn, so an early match stops them all early.
#include "search/begin.hpp"
#include "search/places.hpp"

#include <cprim/detail/search/confirm.hpp>

namespace cprim::search {
namespace {

// The hot loop. It passes over up to `most` tiles while no place may pass and no team has reported
// anything, and returns how many. This thread's first chunk in each lies `step` after the last.
template <class Look>
CPRIM_DEVICE uint32_t skim(const Look &look, const Stage &stage, const unsigned char *first,
                           int32_t step, uint32_t round, uint32_t most) {
    const uint32_t first_round = round;
    for (const uint32_t end = round + most; round != end; ++round, first += step) {
        const uint64_t polled = stage.poll(round);
        Stretch stretches[CPRIM_SCAN_CHUNKS];
        read_stretches(first, stretches);
        bool passed = false;
        CPRIM_UNROLL
        for (const Stretch &stretch : stretches) {
            passed |= any_place_passes(look, stretch);
        }
        if (Team::any(passed || polled != 0)) {
            break;
        }
    }
    return round - first_round;
}

// A filter that has not come to rest within a few busy tiles seldom will, so the tries thin out.
CPRIM_DEVICE bool worth_moving(uint32_t busy_tiles) {
    return busy_tiles < CPRIM_LEARNING_INTERVAL / 2 || count_bits(busy_tiles) == 1;
}

// Where the filter stands. It lives in shared memory, because confirming needs the registers.
template <class Filter>
struct Aim {
    Filter filter;
    uint64_t window;
};

template <class Filter>
__global__ void __launch_bounds__(CPRIM_LARGE_TEAM, 1)
    scan(const CPRIM_GRID_CONSTANT cprim_search_job job,
         const CPRIM_GRID_CONSTANT cprim_comparison how,
         const CPRIM_GRID_CONSTANT cprim_search_stage launched) {
    await_previous_kernel();
    Stage stage(job, launched);
    const Items key = key_of(job);
    uint64_t settled = 0;
    if (!stage.begin(key.count, settled)) {
        return;
    }
    CPRIM_SHARED(Confirmer<PackedMatcher>::Storage[CPRIM_BLOCK_TEAMS], storage);
    CPRIM_SHARED(Aim<Filter>[CPRIM_BLOCK_TEAMS], aims);
    Aim<Filter> &aim = aims[threadIdx.y];
    const PackedMatcher matcher(input_of(job), key, how);
    const Bytes &input = matcher.input;
    Confirmer<PackedMatcher> confirmer(storage[threadIdx.y], matcher, stage);
    if (Team::leads()) {
        aim = {Filter(matcher, 0), 0};
    }
    rule_out_nan(stage, key, how);
    Team::sync();

    const uint64_t starts = input.size() - matcher.length() + 1;
    const uint32_t step = Team::count() * tile_starts();
    // A tile that comes before this round is not the sweep's last, and so far from either end.
    const auto rounds = static_cast<uint32_t>((starts - matcher.units_of(settled)) / step);
    uint64_t distance = matcher.units_of(settled) + uint64_t{Team::number()} * tile_starts();
    Budget budget = reading_budget(matcher, tile_starts());
    uint32_t busy_tiles = 0; // how many in a row have had candidates
    for (uint32_t round = 0; distance < starts; ++round, distance += step) {
        if (busy_tiles == 0 && round > 0 && round + 1 < rounds) {
            const uint64_t at = stage.tile_at(distance, tile_starts(), starts).origin + aim.window;
            const uint32_t tiles = skim(aim.filter.first_look(matcher), stage,
                                        input.data() + (at - input.skew_at(at)) + chunk_offset(0),
                                        static_cast<int32_t>(stage.backwards() ? 0 - step : step),
                                        round, rounds - 1 - round);
            round += tiles;
            distance += uint64_t{tiles} * step;
            budget.earn(uint64_t{tiles} * (CPRIM_BUDGET_RATE * tile_starts()));
        }
        budget.earn(CPRIM_BUDGET_RATE * tile_starts());
        const uint64_t polled = stage.poll(round);
        const Tile tile = stage.tile_at(distance, tile_starts(), starts);
        PassingPlaces<Filter> candidates(Filter(aim.filter), input, tile.origin + aim.window);
        if (!Team::any(candidates.any() || polled != 0)) {
            busy_tiles = 0;
            continue;
        }
        if (Team::any(Stage::is_past(polled, matcher, distance))) {
            break;
        }
        if (stage.wants_every_match() && matcher.length() <= Filter::exact_bytes &&
            how.item_bytes == Filter::step) {
            candidates.record_all(stage, tile);
            busy_tiles = 1;
            continue;
        }
        const bool crowded = candidates.is_crowded(matcher.key);
        if (crowded) {
            candidates.thin(aim.filter, matcher.key, aim.window);
        }
        if (!goes_on(stage, matcher, tile, confirmer.settle(candidates, tile, budget, crowded))) {
            break;
        }
        if (uint64_t window = 0; worth_moving(busy_tiles++) && confirmer.find_refutation(window)) {
            window = smaller(window, larger(matcher.length(), window_bytes) - window_bytes);
            if (Team::leads()) {
                aim = {Filter(matcher, window), window};
            }
            Team::sync();
        }
    }
    stage.end(key.count);
}

} // namespace
} // namespace cprim::search

hipError_t cprim_launch_scan(const cprim_sweep *sweep, const cprim_search_stage *stage,
                             hipStream_t stream) {
    using namespace cprim::search;
    const cprim_comparison &how = sweep->comparison;
    const uint64_t key_bytes = sweep->job.key.count * how.item_bytes;
    const bool tiny = key_bytes <= HashFilter<true>::exact_bytes;
    StageKernel *const kernel = how.scalar_bytes >= 4   ? scan<MaskFilter<4>>
                                : how.scalar_bytes == 2 ? scan<MaskFilter<2>>
                                : how.fold_case || (sweep->job.key_is_row && !tiny)
                                    ? scan<MaskFilter<1>>
                                : key_bytes == 1 ? scan<ByteFilter>
                                : tiny           ? scan<HashFilter<true>>
                                                 : scan<HashFilter<false>>;
    return launch_stage(kernel, sweep, stage, stream);
}
