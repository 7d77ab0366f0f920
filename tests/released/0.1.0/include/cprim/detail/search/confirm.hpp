// From candidates to matches. A filter or a hash only proposes; every match is compared in full.
//
// Candidates may be dense and short-lived, so each lane first tries its own on a short list of the
// key's cells: all of a short key, or the last cell and the head of a long one. What survives that
// is rare and may be long, so the whole team compares the rest, the body. The cell where that
// fails, the witness, is likely to refute the next candidates too, and joins the list.
#pragma once

#include <cprim/detail/search/compare.hpp>
#include <cprim/detail/search/stage.hpp>

namespace cprim::search {

// What the team may still spend, in units.
struct Budget {
    int64_t credit;
    uint32_t body_toll;  // beyond its length
    uint32_t check_toll; // for a round of the lanes; 0 if the key has a body

    CPRIM_DEVICE void earn(uint64_t units) { credit += static_cast<int64_t>(units); }
};

CPRIM_DEVICE Budget no_limit() {
    return {INT64_MAX / 2, 0, 0};
}

// For a team that reads all of its tiles. Each then earns CPRIM_BUDGET_RATE times its units.
template <class Matcher>
CPRIM_DEVICE Budget reading_budget(const Matcher &matcher, uint32_t tile_units) {
    const uint32_t row = blockDim.x * Matcher::cell_units;
    const bool meters_lanes = matcher.length() > CPRIM_UNMETERED_KEY_CELLS * Matcher::cell_units &&
                              matcher.length() <= CPRIM_SHORT_KEY_CELLS * Matcher::cell_units;
    Budget budget{0, row, meters_lanes ? row / 2 : 0};
    budget.earn(CPRIM_BUDGET_KEYS * matcher.length() +
                CPRIM_BUDGET_ADVANCE_TILES * CPRIM_BUDGET_RATE * tile_units);
    return budget;
}

// Learning where candidates fail takes time, and on some inputs never helps. After the first few
// chances, only some are taken.
CPRIM_DEVICE bool worth_learning(uint32_t chance) {
    return chance < CPRIM_LEARNING_INTERVAL / 2 || chance % CPRIM_LEARNING_INTERVAL == 0;
}

// A tile's outcome is its best match's distance within it, or `none`, or this.
constexpr uint32_t exhausted = none - 1;

// Reports the outcome, and says whether the team should take another tile.
template <class Matcher>
CPRIM_DEVICE bool goes_on(Stage &stage, const Matcher &matcher, const Tile &tile,
                          uint32_t outcome) {
    if (outcome == none) {
        return true;
    }
    const uint64_t distance =
        matcher.items_of(tile.distance + (outcome == exhausted ? 0 : outcome));
    if (outcome == exhausted) {
        stage.give_up(distance);
    } else {
        stage.report_match(distance);
    }
    return false;
}

template <class Matcher>
class Confirmer {
public:
    struct Check {
        typename Matcher::Cell cell;
        uint64_t offset;
    };
    struct Storage {
        Check checks[CPRIM_SHORT_KEY_CELLS];
        Team::Storage team;
    };

    // There must be a barrier before the first settle().
    CPRIM_DEVICE Confirmer(Storage &storage, const Matcher &matcher, Stage &stage)
        : team(storage.team), checks_(storage.checks), matcher_(matcher), stage_(stage) {
        const uint32_t number = threadIdx.x;
        const uint32_t before_head = has_body() ? first_cell : 1;
        if (number < check_count()) {
            set_check(number, number < before_head ? matcher.length()
                                                   : (number - before_head) * Matcher::cell_units);
        }
    }

    CPRIM_DEVICE bool has_body() const {
        return matcher_.length() > CPRIM_SHORT_KEY_CELLS * Matcher::cell_units;
    }

    CPRIM_DEVICE uint32_t check_count() const {
        return has_body() ? matcher_.head_cells() + 2
                          : static_cast<uint32_t>(matcher_.length() + Matcher::cell_units - 1) /
                                Matcher::cell_units;
    }

    // By one thread, between barriers.
    CPRIM_DEVICE void set_check(uint32_t number, uint64_t offset) {
        offset = smaller(offset, matcher_.last_cell());
        checks_[number] = {matcher_.cell(offset), offset};
    }

    // For a caller that has put the likeliest checks to fail first: lanes then keep to that order.
    // The matcher's interior must be the whole key.
    CPRIM_DEVICE void keep_order() { keeps_order_ = true; }

    // Decides the tile's candidates, and gives its outcome. `candidates.next(start)` gives this
    // thread's, counted from the tile's origin, in any order; those outside the tile are dropped.
    // Where every match is wanted they are recorded, and the outcome is never a match.
    // `was_crowded` says that they are what is left of many, and so unlikely to get far.
    template <class Candidates>
    CPRIM_DEVICE uint32_t settle(Candidates &candidates, const Tile &tile, Budget &budget,
                                 bool was_crowded = false) {
        // With few lanes at work, a check costs as much as a row of the body and tells far less.
        const bool few = count_bits(wave_ballot(candidates.any())) <= CPRIM_FEW_CANDIDATES;
        const uint32_t checks =
            has_body() && few && !was_crowded && !keeps_order_ ? 1 : check_count();
        refuted_at_ = none;
        Lane lane{tile.count, none, 0};
        for (;;) {
            if (wave_any(has_work(candidates, lane))) {
                budget.credit -= find_survivors(candidates, tile, checks, lane) * budget.check_toll;
            }
            const uint32_t best = team.least(lane.held != none ? turn(tile, lane.held) : none);
            if (best == none) {
                const bool in_debt = budget.check_toll != 0 && Team::any(budget.credit < 0);
                return lane.bound < tile.count ? lane.bound : in_debt ? exhausted : none;
            }
            if (has_body() && budget.credit < 0) {
                return exhausted;
            }
            const uint32_t start = turn(tile, best);
            lane.held = lane.held == start ? none : lane.held;
            if (has_body() && !passes_body(tile.origin + start, budget, lane)) {
                continue;
            }
            if (!stage_.wants_every_match()) {
                lane.bound = best;
                lane.held = none; // any other is further on
            } else if (Team::leads()) {
                stage_.record(matcher_.items_of(tile.origin + start));
            }
        }
    }

    // After settle(): an offset at which a candidate failed, if any did. A filter that moves there
    // will often stop the next ones.
    CPRIM_DEVICE bool find_refutation(uint64_t &offset) {
        const uint32_t refuted_at = team.least(refuted_at_);
        if (refuted_at == none) {
            return false;
        }
        const uint32_t check = refuted_at / Matcher::cell_units;
        const uint32_t within = refuted_at % Matcher::cell_units;
        offset = checks_[check].offset + within;
        // After a cell's second half, lanes begin at the next cell. Otherwise the filter could
        // swing for ever between two halves that are both common.
        if (within != 0 && !has_body()) {
            cursor_ = check + 1 == check_count() ? 0 : check + 1;
        }
        return true;
    }

    Team team;

private:
    // Places in the list of a key with a body. The last cell comes first.
    static constexpr uint32_t witness = 1, first_cell = 2;

    struct Lane {
        uint32_t bound;       // candidates from this distance on are of no interest
        uint32_t held;        // a candidate's start, or `none`
        uint32_t checks_left; // 0 unless it holds one
    };

    // From a start to its distance, and back. One outside the tile stays outside.
    CPRIM_DEVICE uint32_t turn(const Tile &tile, uint32_t start) const {
        return stage_.backwards() ? tile.count - 1 - start : start;
    }

    template <class Candidates>
    static CPRIM_DEVICE bool has_work(const Candidates &candidates, const Lane &lane) {
        const bool starts = lane.held == none && candidates.any();
        return lane.checks_left != 0 || starts;
    }

    // Runs until each lane holds a candidate that has passed that many checks, or has none left. A
    // lane whose candidate dies early takes its next at once, and the vote keeps the lanes in step.
    // A lane goes round the checks, starting at the one where its last candidate failed. Returns
    // the rounds.
    template <class Candidates>
    CPRIM_DEVICE uint32_t find_survivors(Candidates &candidates, const Tile &tile, uint32_t checks,
                                         Lane &lane) {
        const auto site = matcher_.site(tile);
        const uint32_t count = check_count();
        uint32_t rounds = 0;
        do {
            ++rounds;
            if (uint32_t start = 0;
                lane.held == none && candidates.next(start) && turn(tile, start) < lane.bound) {
                lane.held = start;
                lane.checks_left = checks;
                cursor_ = keeps_order_ ? 0 : cursor_;
            }
            if (lane.checks_left != 0) {
                const Check &check = checks_[cursor_];
                const uint32_t within = matcher_.check(check.cell, site, lane.held + check.offset);
                if (within != none) {
                    refuted_at_ = cursor_ * Matcher::cell_units + within;
                    lane.held = none;
                    lane.checks_left = 0;
                } else {
                    cursor_ = cursor_ + 1 == count ? 0 : cursor_ + 1;
                    if (--lane.checks_left == 0 && !goes_to_the_team(tile.origin + lane.held)) {
                        lane.held = none;
                    }
                }
            }
        } while (wave_any(has_work(candidates, lane)));
        return rounds;
    }

    // For a start that has passed the checks.
    CPRIM_DEVICE bool goes_to_the_team(uint64_t start) {
        if (!matcher_.starts_item(start)) {
            return false;
        }
        if (has_body() || !stage_.wants_every_match()) {
            return true;
        }
        stage_.record(matcher_.items_of(start));
        return false;
    }

    // What refuted one survivor is one more check for the others to pass.
    CPRIM_DEVICE void try_again(Lane &lane, uint32_t check) {
        cursor_ = check;
        lane.checks_left = lane.held != none ? 1 : 0;
    }

    CPRIM_DEVICE bool passes_body(uint64_t start, Budget &budget, Lane &lane) {
        const uint64_t end = matcher_.interior_end();
        const uint64_t failed =
            first_failing_cell(team, matcher_, start, Matcher::interior_begin, end);
        budget.credit -= static_cast<int64_t>(failed + budget.body_toll);
        if (failed < end && worth_learning(failures_++)) {
            try_again(lane, witness);
            if (Team::leads()) {
                set_check(witness, failed);
                refuted_at_ = witness * Matcher::cell_units;
            }
            Team::sync();
        }
        return failed == end && passes_edges(start, lane);
    }

    // The cells that the body leaves out. A lane may not have tried them.
    CPRIM_DEVICE bool passes_edges(uint64_t start, Lane &lane) {
        CPRIM_NO_UNROLL
        for (uint32_t number = 0; Matcher::interior_begin > 0 && number <= first_cell;
             number += first_cell) {
            const Check &check = checks_[number];
            if (const uint32_t within = matcher_.check_exactly(check.cell, start + check.offset);
                within != none) {
                try_again(lane, number);
                refuted_at_ = number * Matcher::cell_units + within / 8 * 8;
                return false;
            }
        }
        return true;
    }

    Check *checks_;
    const Matcher &matcher_;
    Stage &stage_;
    uint32_t failures_ = 0;
    uint32_t cursor_ = 0;
    uint32_t refuted_at_ = none; // a check's number in cells, plus an offset within it
    bool keeps_order_ = false;
};

} // namespace cprim::search
