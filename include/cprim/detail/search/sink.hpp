// The sweep, and what becomes of a match.
//
// The starts are cut into segments, which the waves take in turn: from the front, or for the last
// match from the back. An engine searches a segment forwards, and hands the sink masks of matches.
// The sink keeps the best, counts them or sets them in a bitmap, and says when the engine may stop.
//
// A match has a score, which is higher the better it is and never 0. So one atomic maximum finds
// the best, and a wave may stop once that is above any score that its segment could have. Giving
// up is the highest score of all.
#pragma once

#include <cprim/detail/search/sweep.h>
#include <cprim/detail/view.hpp>

namespace cprim::search {

using namespace detail;

// Bit i is test(i).
template <unsigned Bits, class Test>
CPRIM_FLATTEN CPRIM_DEVICE uint32_t mask_of(Test test) {
    uint32_t mask = 0;
    CPRIM_UNROLL
    for (unsigned i = 0; i < Bits; ++i) {
        if (test(i)) { // one predicated instruction, where a select would take two
            mask += 1U << i;
        }
    }
    return mask;
}

// The whole wave makes each call.
class Sink {
public:
    CPRIM_DEVICE Sink(const cprim_sweep &sweep, cprim_goal goal)
        : sweep_(sweep), best_(&sweep.counters->best), goal_(goal) {}

    // Gives the starts of that segment. False if there is none, or it is not wanted.
    CPRIM_DEVICE bool open_segment(uint64_t number, Range &starts) {
        const uint64_t passed = number * sweep_.segment_starts;
        if (passed >= sweep_.starts) {
            return false;
        }
        const uint64_t count = smaller(sweep_.starts - passed, sweep_.segment_starts);
        starts.begin = goal_ == CPRIM_GOAL_LAST ? sweep_.starts - passed - count : passed;
        starts.end = starts.begin + count;
        open(starts);
        return stopped_ == 0;
    }

    CPRIM_DEVICE void open(const Range &starts) {
        attainable_ = score(goal_ == CPRIM_GOAL_LAST ? starts.end - 1 : starts.begin);
    }

    // Begins a segment of another search, which has a best score of its own.
    CPRIM_DEVICE void redirect(unsigned long long *best) {
        best_ = best;
        stopped_ = 0;
    }

    // Thousands of waves read the one best score, so each does it only when it is `due`. A loop
    // that cannot wait issues its own loads between poll() and stop_if_beaten().
    CPRIM_DEVICE uint64_t poll(bool due) const { return due ? load_fresh(best_) : 0; }
    CPRIM_DEVICE bool is_beaten_by(uint64_t polled) const { return polled > attainable_; }
    CPRIM_DEVICE void stop_if_beaten(uint64_t polled) {
        stopped_ |= wave_any(is_beaten_by(polled)) ? 1U : 0;
    }

    CPRIM_DEVICE bool wants_more(bool due = false) {
        if (due) {
            stop_if_beaten(poll(true));
        }
        return stopped_ == 0;
    }

    // Bit i of `mask` is a match at first + i. A higher lane's matches come after a lower one's.
    CPRIM_DEVICE void take(uint64_t first, uint32_t mask) {
        if (goal_ == CPRIM_GOAL_COUNT) {
            matches_ += count_bits(mask);
        } else if (goal_ == CPRIM_GOAL_BITMAP) {
            const uint64_t shifted = uint64_t{mask} << first % 32;
            set_bits(first / 32, static_cast<uint32_t>(shifted));
            set_bits(first / 32 + 1, static_cast<uint32_t>(shifted >> 32));
        } else if (const LaneMask lanes = wave_ballot(mask != 0); lanes != 0) {
            const bool is_last = goal_ == CPRIM_GOAL_LAST;
            if (lane_number() == (is_last ? bit_width(lanes) - 1 : lowest_bit(lanes))) {
                raise_best(score(first + (is_last ? bit_width(mask) - 1 : lowest_bit(mask))));
            }
            stopped_ |= is_last ? 0 : 1U;
        }
    }

    // For a count.
    CPRIM_DEVICE void add(uint64_t matches) { matches_ += lane_number() == 0 ? matches : 0; }

    // Whether take() looks at positions, and not only at how many bits there are.
    CPRIM_DEVICE bool needs_positions() const { return goal_ != CPRIM_GOAL_COUNT; }
    CPRIM_DEVICE bool stops_at_a_match() const { return goal_ == CPRIM_GOAL_FIRST; }

    // Stops every wave. The next kernel then starts afresh.
    CPRIM_DEVICE void give_up() {
        if (lane_number() == 0) {
            raise_best(given_up);
        }
        stopped_ = 1;
    }

    // By every thread of the grid. The last block clears the counters, and writes the result.
    CPRIM_DEVICE void finish(cprim_ending if_unsettled = CPRIM_GAVE_UP) const {
        cprim_counters &counters = *sweep_.counters;
        if (goal_ == CPRIM_GOAL_COUNT && wave_any(matches_ != 0)) {
            if (const unsigned long long sum = wave_sum(matches_); lane_number() == 0) {
                atomicAdd(&counters.matches, sum);
                fence();
            }
        }
        if (!leads_last_block(counters.finished_blocks)) {
            return;
        }
        const uint64_t best = load_fresh(&counters.best);
        const uint64_t matches = load_fresh(&counters.matches);
        counters = {};
        *sweep_.ending = best == given_up ? if_unsettled : CPRIM_SETTLED;
        if (best != given_up && sweep_.result.data != nullptr) {
            store_position(sweep_.result, 0,
                           goal_ == CPRIM_GOAL_COUNT  ? matches
                           : best == 0                ? sweep_.not_found
                           : goal_ == CPRIM_GOAL_LAST ? best - 1
                                                      : sweep_.input.count - best);
        }
    }

private:
    static constexpr uint64_t given_up = ~uint64_t{0};

    CPRIM_DEVICE uint64_t score(uint64_t position) const {
        return goal_ == CPRIM_GOAL_LAST ? position + 1 : sweep_.input.count - position;
    }

    static CPRIM_DEVICE void fence() {
        if (gridDim.x > 1) {
            __threadfence();
        }
    }

    CPRIM_DEVICE void raise_best(unsigned long long value) const {
        atomicMax(best_, value);
        fence();
    }

    CPRIM_DEVICE void set_bits(uint64_t word, uint32_t bits) const {
        if (bits != 0) {
            or_into(&sweep_.bitmap.words[word], bits);
            sweep_.bitmap.used_pages[word / (CPRIM_PAGE_STARTS / 32)] = 1;
        }
    }

    const cprim_sweep &sweep_;
    unsigned long long *best_;
    uint64_t attainable_ = 0;
    uint64_t matches_ = 0; // this lane's
    cprim_goal goal_;
    uint32_t stopped_ = 0; // nvcc would pack and unpack a bool in the hot loops
};

} // namespace cprim::search
