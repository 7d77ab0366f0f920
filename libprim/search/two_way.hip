// Equality in linear time on any input: Crochemore and Perrin's Two-Way, with a team doing each
// comparison.
//
// The key is cut at a critical position (factor.hpp), and the part to the right is compared first.
// A mismatch after k of its items rules out the next k starts as well. If it all matches and the
// left part does not, the next match is a period of the key away or more. Either way, the work
// done is paid for by starts passed over. Each team takes one segment of the starts.
//
// It always runs forwards: for the last match it finds them all, and keeps the last.
#include "search/factor.hpp"
#include "search/items.hpp"
#include "search/packed.hpp"

namespace cprim::search {
namespace {

// Passes over the starts at which the cells just after the cut fail, many at a time, so that the
// team's comparisons are few and their shifts long. Each start is looked at once.
template <class Matcher>
class Lookahead {
public:
    using Cells = typename Matcher::Cell[CPRIM_TWO_WAY_GLANCE_CELLS];

    // There must be a barrier before the first next().
    CPRIM_DEVICE Lookahead(Cells &cells, const Matcher &matcher, uint64_t cut, uint64_t end)
        : cells_(cells), matcher_(matcher), cut_(matcher.units_of(cut)), end_(end) {
        if (threadIdx.x < CPRIM_TWO_WAY_GLANCE_CELLS) {
            cells[threadIdx.x] = matcher.cell(offset_of(threadIdx.x));
        }
    }

    // Moves `start` on: to a start that passes, giving true, or to the end of a tile.
    CPRIM_DEVICE bool next(Team &team, uint64_t &start) {
        if (start >= tile_.origin + tile_.count) {
            sift(start);
        }
        const auto passed_over = static_cast<uint32_t>(start - tile_.origin);
        if (held_ < passed_over) {
            held_ = none;
        }
        for (; held_ == none && pending_ != 0; pending_ &= pending_ - 1) {
            const uint32_t mine = tile_start(lowest_bit(pending_));
            if (mine >= passed_over && passes_the_rest(tile_.origin + mine)) {
                held_ = mine;
            }
        }
        const uint32_t first = team.least(held_);
        start = tile_.origin + smaller(first, tile_.count);
        rows_ = first != none ? 1 : smaller(2 * rows_, CPRIM_TILE_ITEMS);
        return first != none;
    }

private:
    CPRIM_DEVICE uint64_t offset_of(uint32_t cell) const {
        return smaller(cut_ + cell * Matcher::cell_units, matcher_.last_cell());
    }

    CPRIM_DEVICE bool passes(uint32_t cell, uint64_t start) const {
        return matcher_.check_exactly(cells_[cell], matcher_.units_of(start) + offset_of(cell)) ==
               none;
    }

    CPRIM_DEVICE void sift(uint64_t origin) {
        tile_ = {origin, origin, static_cast<uint32_t>(smaller(end_ - origin, blockDim.x * rows_))};
        held_ = none;
        pending_ = 0;
        CPRIM_NO_UNROLL
        for (uint32_t i = 0; tile_start(i) < tile_.count; ++i) {
            pending_ |= passes(0, origin + tile_start(i)) ? 1U << i : 0;
        }
    }

    CPRIM_DEVICE bool passes_the_rest(uint64_t start) const {
        uint32_t cell = 1;
        CPRIM_NO_UNROLL
        while (cell < CPRIM_TWO_WAY_GLANCE_CELLS && passes(cell, start)) {
            ++cell;
        }
        return cell == CPRIM_TWO_WAY_GLANCE_CELLS;
    }

    const Cells &cells_;
    const Matcher &matcher_;
    const uint64_t cut_, end_;
    Tile tile_{0, 0, 0};
    uint32_t rows_ = 1;    // tiles are small where starts pass, as a shift may jump over the rest
    uint32_t pending_ = 0; // this thread's starts that passed the first cell
    uint32_t held_ = none; // its earliest that passed them all
};

// A periodic key that has matched may match again a period later, and again. One comparison of the
// key's end with what follows the match tells how many times, up to `most` items on.
template <class Matcher>
CPRIM_DEVICE uint64_t count_repeats(Team &team, const Matcher &matcher, uint64_t start,
                                    uint64_t period, uint64_t most) {
    const uint64_t length = matcher.items_of(matcher.length());
    const uint64_t ahead = smaller(most, length) / period * period;
    const uint64_t failed = first_mismatch(team, matcher, matcher.units_of(start + ahead),
                                           matcher.units_of(length - ahead), matcher.length());
    return (matcher.items_of(failed) - (length - ahead)) / period;
}

// Returns the segment's first match, or its last if the goal is another, or `end` if it has none.
template <class Matcher>
CPRIM_DEVICE uint64_t search_segment(Team &team, Stage &stage, const Matcher &matcher,
                                     const cprim_key_factors &factors, uint64_t start,
                                     uint64_t end) {
    CPRIM_SHARED(typename Lookahead<Matcher>::Cells[CPRIM_BLOCK_TEAMS], cells);
    Lookahead<Matcher> lookahead(cells[threadIdx.y], matcher, factors.cut, end);
    const bool stops = !stage.backwards() && !stage.wants_every_match();
    const uint64_t length = matcher.items_of(matcher.length());
    uint64_t match = end;
    uint64_t known = 0; // items at the key's start that match already
    for (uint32_t round = 0; start < end; ++round) {
        if (Team::any(stops &&
                      Stage::is_past(stage.poll(round), matcher, matcher.units_of(start)))) {
            break;
        }
        if (known == 0 && !lookahead.next(team, start)) {
            continue;
        }
        uint64_t from = larger(factors.cut, known);
        uint64_t to = length;
        uint64_t failed = 0;
        // The right part and then the left, in a loop so that the comparison is compiled once.
        CPRIM_NO_UNROLL
        for (;; from = known, to = factors.cut) {
            failed = matcher.items_of(first_mismatch(team, matcher, matcher.units_of(start),
                                                     matcher.units_of(from), matcher.units_of(to)));
            if (failed < to || to < length) {
                break;
            }
        }
        if (failed == to) {
            if (stops) {
                return start;
            }
            const uint64_t repeats =
                factors.periodic != 0
                    ? count_repeats(team, matcher, start, factors.shift, end - 1 - start)
                    : 0;
            stage.record_evenly(start, factors.shift, repeats + 1);
            match = start += repeats * factors.shift;
        }
        const bool in_right_part = to == length;
        start += in_right_part ? failed - factors.cut + 1 : factors.shift;
        known = !in_right_part && factors.periodic != 0 ? length - factors.shift : 0;
    }
    return match;
}

template <class Matcher>
__global__ void __launch_bounds__(CPRIM_LARGE_TEAM, 1)
    two_way(const CPRIM_GRID_CONSTANT cprim_search_job job,
            const CPRIM_GRID_CONSTANT cprim_comparison how,
            const CPRIM_GRID_CONSTANT cprim_search_stage launched) {
    await_previous_kernel();
    Stage stage(job, launched);
    const Items key = key_of(job);
    uint64_t settled = 0;
    if (!stage.begin(key.count, settled)) {
        return;
    }
    CPRIM_SHARED(Team::Storage[CPRIM_BLOCK_TEAMS], slots);
    CPRIM_SHARED(typename Factorer<Matcher>::Storage, champions);
    Team team(slots[threadIdx.y]);
    const Matcher matcher(input_of(job), key, how);
    const cprim_key_factors factors =
        Factorer<Matcher>(champions, team, job, how, matcher, key).factor(launched.factor_slices);

    const uint64_t starts = job.input.count - key.count + 1;
    const uint64_t segment = larger((starts - settled + Team::count() - 1) / Team::count(),
                                    key.count / CPRIM_TEAMS_PER_KEY);
    const uint64_t start = (stage.backwards() ? 0 : settled) + Team::number() * segment;
    const uint64_t end = smaller(start + segment, starts - (stage.backwards() ? settled : 0));
    if (const uint64_t match = search_segment(team, stage, matcher, factors, start, end);
        match != end && !stage.wants_every_match()) {
        stage.report_match(stage.backwards() ? starts - 1 - match : match);
    }
    stage.end(key.count);
}

} // namespace
} // namespace cprim::search

hipError_t cprim_launch_two_way(const cprim_sweep *sweep, const cprim_search_stage *stage,
                                hipStream_t stream) {
    using namespace cprim::search;
    if (sweep->packed) {
        return launch_stage(two_way<PackedMatcher>, sweep, stage, stream);
    }
    return cprim::with_word(sweep->comparison.scalar_bytes, [&](auto word) {
        return launch_stage(two_way<ItemMatcher<FieldTest<decltype(word)>>>, sweep, stage, stream);
    });
}
