// Finds the key's critical factorization and period for Two-Way, in parallel and in linear work.
//
// The cut is where the key's greatest suffix starts, under the order of items or its reverse,
// whichever is later. If the key has a period of at most half that suffix, then the greatest of the
// still shorter suffixes starts one period later. So three passes each find a greatest suffix:
//
//  - Each thread names a champion for its slice of the starts, by the sequential algorithm on the
//    slice and as much again.
//  - Champions i < j then duel in a tree. A duel compares at most j - i items, because if they all
//    agree, suffix j lies between suffixes i and 2j - i, and cannot be the greatest.
//
// A pass over a long key is several tasks, one for each slice. Teams take the tasks in order, so
// a team that waits for an earlier pass waits only for teams that are already running.
#pragma once

#include "search/begin.hpp"

#include <cprim/detail/search/compare.hpp>

namespace cprim::search {

struct Slice {
    uint64_t begin, end;

    // Part `number` of `parts`. Only the last ones can be short or empty.
    CPRIM_DEVICE Slice part(uint32_t number, uint32_t parts) const {
        const uint64_t length = (end - begin + parts - 1) / parts;
        const uint64_t first = smaller(begin + number * length, end);
        return {first, smaller(first + length, end)};
    }
};

template <class Matcher>
class Factorer {
public:
    using Storage = uint64_t[CPRIM_BLOCK_TEAMS * max_wave_size]; // for a whole block
    static_assert(CPRIM_FACTOR_SLICES <= CPRIM_BLOCK_TEAMS * max_wave_size);

    CPRIM_DEVICE Factorer(Storage &champions, Team &team, const cprim_search_job &job,
                          const cprim_comparison &how, const Matcher &matcher, const Items &key)
        : team_(team), champions_(champions + threadIdx.y * blockDim.x), job_(job), how_(how),
          matcher_(matcher), key_(key), length_(key.count) {}

    // By every team of the grid.
    CPRIM_DEVICE cprim_key_factors factor(uint32_t slices) {
        for (;;) {
            const uint32_t task =
                team_.least(Team::leads() ? atomicAdd(&job_.tally->tasks_taken, 1U) : none);
            const uint32_t pass = smaller(task / slices, passes);
            const cprim_key_factors factors = await(pass);
            if (pass == passes) {
                return factors;
            }
            run_task(task, slices, factors);
        }
    }

private:
    static constexpr uint32_t passes = 3;

    CPRIM_DEVICE cprim_search_scratch &scratch() const {
        return *reinterpret_cast<cprim_search_scratch *>(job_.state);
    }

    // What the first `count` passes have found.
    CPRIM_DEVICE cprim_key_factors await(uint32_t count) const {
        if (count == 0) {
            return {};
        }
        while (Team::leads() && load_fresh(&job_.tally->passes_done) < count) {
            back_off();
        }
        Team::sync();
        __threadfence();
        const cprim_key_factors &found = scratch().factors;
        return {load_fresh(&found.cut), load_fresh(&found.shift), load_fresh(&found.periodic),
                load_fresh(&found.reversed)};
    }

    CPRIM_DEVICE void run_task(uint32_t task, uint32_t slices, cprim_key_factors factors) {
        const uint32_t pass = task / slices;
        reversed_ = pass == 1 || (pass == 2 && factors.reversed != 0);
        uint64_t greatest = 0;
        if (!greatest_suffix({pass == 2 ? factors.cut + 1 : 0, length_}, task, slices, greatest)) {
            return;
        }
        if (pass == 2) {
            const uint64_t right = length_ - factors.cut;
            const uint64_t period = greatest - factors.cut;
            const bool periodic = period <= right / 2 &&
                                  self_mismatch(period, 0, length_ - period) == length_ - period;
            // Otherwise the period is longer than the left part, and than half the right part.
            factors.shift = periodic ? period : larger(factors.cut, right / 2) + 1;
            factors.periodic = periodic ? 1 : 0;
        } else if (pass == 0 || greatest > factors.cut) {
            factors.cut = greatest;
            factors.reversed = reversed_ ? 1 : 0;
        }
        if (Team::leads()) {
            scratch().factors = factors;
            __threadfence();
            atomicAdd(&job_.tally->passes_done, 1U);
        }
    }

    // Any order of items will do, if it has the search's idea of which are equal.
    CPRIM_DEVICE uint64_t field_rank(const unsigned char *address) const {
        const uint64_t bits = load_scalar(address, how_.scalar_bytes);
        if (how_.fold_case) {
            return fold_letter(bits);
        }
        return how_.format.infinity != 0 && bits == how_.format.sign ? 0 : bits;
    }

    CPRIM_DEVICE uint32_t order(uint64_t a, uint64_t b) const {
        const unsigned char *const left = key_.address(a);
        const unsigned char *const right = key_.address(b);
        CPRIM_NO_UNROLL
        for (uint32_t at = 0; at < how_.item_bytes; at += how_.scalar_bytes) {
            const uint64_t left_rank = field_rank(left + at);
            const uint64_t right_rank = field_rank(right + at);
            if (left_rank != right_rank) {
                return (left_rank < right_rank) != reversed_ ? CPRIM_LESS : CPRIM_GREATER;
            }
        }
        return CPRIM_EQUAL;
    }

    // The first i in [from, to) with key[i] != key[i + shift], or `to`. By the whole team.
    CPRIM_DEVICE uint64_t self_mismatch(uint64_t shift, uint64_t from, uint64_t to) {
        const Matcher self = matcher_.against_itself(shift);
        return self.items_of(first_mismatch(team_, self, self.units_of(shift), self.units_of(from),
                                            self.units_of(to)));
    }

    // If the greatest suffix starts in the slice, returns it. An empty slice gives the empty
    // suffix. By one thread.
    CPRIM_DEVICE uint64_t slice_champion(const Slice &slice) const {
        if (slice.begin == slice.end) {
            return length_;
        }
        const uint64_t end = smaller(2 * slice.end - slice.begin, length_);
        uint64_t best = slice.begin;
        uint64_t rival = best + 1;
        uint64_t agreed = 0;
        uint64_t period = 1;
        while (rival + agreed < end) {
            const uint32_t relation = order(rival + agreed, best + agreed);
            ++agreed;
            if (relation == CPRIM_GREATER) {
                best = rival++;
                period = 1;
                agreed = 0;
            } else if (relation == CPRIM_LESS || agreed == period) {
                rival += agreed;
                period = relation == CPRIM_LESS ? rival - best : period;
                agreed = 0;
            }
        }
        return best < slice.end ? best : slice.begin;
    }

    CPRIM_DEVICE uint64_t duel(uint64_t earlier, uint64_t later) {
        if (later == length_) {
            return earlier;
        }
        const uint64_t shift = later - earlier;
        const uint64_t end = smaller(later, length_ - shift);
        const uint64_t at = self_mismatch(shift, earlier, end);
        return at < end && order(at + shift, at) == CPRIM_GREATER ? later : earlier;
    }

    // The winner among the first `count` threads' champions.
    CPRIM_DEVICE uint64_t tournament(uint64_t champion, uint32_t count) {
        Team::sync();
        if (threadIdx.x < count) {
            champions_[threadIdx.x] = champion;
        }
        for (uint32_t gap = 1; gap < count; gap *= 2) {
            for (uint32_t i = 0; i + gap < count; i += 2 * gap) {
                Team::sync();
                const uint64_t winner = duel(champions_[i], champions_[i + gap]);
                Team::sync();
                if (Team::leads()) {
                    champions_[i] = winner;
                }
            }
        }
        Team::sync();
        return champions_[0];
    }

    // Returns false unless this is the last of the pass's tasks to end.
    CPRIM_DEVICE bool greatest_suffix(const Slice &starts, uint32_t task, uint32_t slices,
                                      uint64_t &greatest) {
        // A duel costs about as much as a few steps of a thread, so their numbers should balance.
        const Slice own = starts.part(task % slices, slices);
        uint32_t count = 1;
        while (2 * count <= smaller(uint32_t{blockDim.x}, CPRIM_FACTOR_SLICES) &&
               uint64_t{count} * count * 8 < own.end - own.begin) {
            count *= 2;
        }
        uint64_t champion = threadIdx.x < count ? slice_champion(own.part(threadIdx.x, count)) : 0;
        CPRIM_NO_UNROLL
        for (bool is_final = slices == 1;; is_final = true) {
            greatest = tournament(champion, count);
            if (is_final) {
                return true;
            }
            bool ends_pass = false;
            if (Team::leads()) {
                scratch().champions[task % slices] = greatest;
                __threadfence();
                ends_pass = (atomicAdd(&job_.tally->tasks_done, 1U) + 1) % slices == 0;
            }
            if (!Team::any(ends_pass)) {
                return false;
            }
            __threadfence();
            count = slices;
            champion = threadIdx.x < count ? load_fresh(&scratch().champions[threadIdx.x]) : 0;
        }
    }

    Team &team_;
    uint64_t *champions_;
    const cprim_search_job &job_;
    const cprim_comparison &how_;
    const Matcher &matcher_;
    const Items &key_;
    const uint64_t length_;
    bool reversed_ = false;
};

} // namespace cprim::search
