// From candidates to matches. A filter or a hash only proposes; here every byte is compared.
//
// Each lane compares its own candidates, 16 bytes a step: with all of a short key, or with the two
// ends of a longer one. The whole wave then takes the survivors in order. Two matches that overlap
// or touch show a period of the key. From then on, a start one period after a match needs only its
// last period compared (Galil's rule), so dense matches cost no more than reading them.
//
// All other work is paid from the engine's credit, and the verifier stops when that is spent.
#pragma once

#include "search/key/search.hpp"

namespace cprim::search {

constexpr uint32_t unrefuted = ~0U;
// The candidates that are verified together lie within this many bytes.
constexpr uint32_t most_spread = 1 << 20;

// A match, and how far it lies after the one before. The period is 0 if there is no such thing.
struct Repeat {
    uint64_t match, period;
};

template <unsigned Step>
class Verifier {
public:
    CPRIM_DEVICE Verifier(const Search<Step> &search, int32_t first_credit)
        : credit(first_credit), search_(search) {}

    // Turns the lane's candidates into its matches. False if the credit ran out first.
    CPRIM_DEVICE bool verify(uint64_t origin, uint32_t &mask) {
        refuted_at = unrefuted;
        const uint32_t untried = verify_by_lane(origin, mask);
        bool is_done = !wave_any(untried != 0);
        if (is_long()) {
            mask &= ~untried;
            is_done = verify_by_wave(origin, mask) && is_done;
        }
        return is_done;
    }

    // The steps that a lane spends on a match.
    CPRIM_DEVICE uint32_t lane_steps() const {
        return is_long() ? 2 : static_cast<uint32_t>(search_.key.length + 15) / vector_bytes;
    }

    // Whether matches have come a period apart for so long that it pays to expect more.
    CPRIM_DEVICE bool is_in_repeat() const {
        return last_match_ != nowhere && last_match_ - search_.key.storage.run_begin >=
                                             larger(CPRIM_REPEAT_KEYS * search_.key.length,
                                                    CPRIM_REPEAT_TILES * tile_bytes());
    }
    CPRIM_DEVICE Repeat repeat() const { return {last_match_, search_.key.storage.seen_period}; }

    int32_t credit;
    uint32_t refuted_at = unrefuted; // a hint: where in the key a candidate of this lane's failed

private:
    CPRIM_DEVICE bool is_long() const { return search_.key.length > CPRIM_LANE_KEY_BYTES; }

    // The key's end goes first. Returns the candidates that it had no credit for.
    CPRIM_DEVICE uint32_t verify_by_lane(uint64_t origin, uint32_t &mask) {
        const Key &key = search_.key;
        const bool has_tail = key.length >= vector_bytes;
        uint32_t untried = mask;
        for (uint32_t step = 0, taken = 0; credit >= 0 && wave_any(untried != 0); --credit) {
            // Once each lane has tried one, it is no use going on if any has too many.
            if (taken++ == lane_steps() &&
                wave_any(static_cast<int32_t>(count_bits(untried)) > credit)) {
                credit = -1;
                break;
            }
            if (untried == 0) {
                continue;
            }
            const bool at_tail = step == 0 && has_tail;
            const uint32_t number = larger(step, 1) - 1;
            const uint64_t offset = at_tail ? key.length - vector_bytes : number * vector_bytes;
            const uint32_t bit = untried & (0 - untried);
            const uint32_t agreed = leading_zero_bytes(
                search_.input.template read<4>(origin + lowest_bit(bit) + offset) ^
                (at_tail ? key.storage.tail : key.storage.head[number]));
            const bool fails = agreed < smaller(key.length, vector_bytes);
            if (fails) {
                refuted_at = static_cast<uint32_t>(offset + agreed);
                mask ^= bit;
            }
            step = fails || step + 1 == lane_steps() ? 0 : step + 1;
            untried ^= step == 0 ? bit : 0;
        }
        return untried;
    }

    // It takes the first survivor even on no credit, to learn where that fails.
    CPRIM_DEVICE bool verify_by_wave(uint64_t origin, uint32_t &mask) {
        const Key &key = search_.key;
        uint32_t untried = mask;
        for (LaneMask lanes = wave_ballot(untried != 0); lanes != 0;) {
            const uint64_t start = wave_shuffle(origin + lowest_bit(untried), lowest_bit(lanes));
            const bool touches = last_match_ < start && start - last_match_ <= key.length;
            const uint64_t period = touches ? start - last_match_ : 0;
            const bool repeats = touches && period == key.storage.seen_period;
            uint32_t matched = 0;
            if (repeats) {
                matched = accept_repeats(origin, untried, period);
            }
            if (!repeats || last_match_ < start) {
                const uint64_t rest = key.length - vector_bytes; // its lane has compared the end
                const uint64_t agreed = agreement(search_.input, start, key.bytes, key.begin, rest);
                credit -= 4;
                matched = bits_within(origin, {start, start + 1});
                if (agreed < rest) {
                    credit -= 2 * static_cast<int32_t>(agreed / tile_bytes());
                    refuted_at = static_cast<uint32_t>(agreed);
                    mask &= ~matched;
                } else {
                    key.begin_run(start, period);
                    last_match_ = start;
                }
            }
            untried &= ~matched;
            lanes = wave_ballot(untried != 0 &&
                                !(last_match_ == start && search_.sink.stops_at_a_match()));
            if (lanes != 0 && credit < 0) {
                return false;
            }
        }
        mask &= ~untried;
        return true;
    }

    // As far as the input keeps the period after the last match, a match begins in each period.
    // Returns those among the lane's candidates.
    CPRIM_DEVICE uint32_t accept_repeats(uint64_t origin, uint32_t untried, uint64_t period) {
        const uint64_t match_end = last_match_ + search_.key.length;
        const uint64_t last =
            wave_shuffle(origin + bit_width(untried) - 1, bit_width(wave_ballot(untried != 0)) - 1);
        const uint64_t kept = agreement(search_.input, match_end, search_.input, match_end - period,
                                        last - last_match_);
        --credit;
        if (kept < period) {
            return 0;
        }
        const uint64_t first = last_match_ + period;
        const auto reach = static_cast<uint32_t>(kept - period);
        const auto step = static_cast<uint32_t>(smaller(period, 2 * most_spread));
        last_match_ = first + reach / step * step;
        return untried & bits_within(origin, {first, last_match_ + 1}) &
               multiples(step, static_cast<uint32_t>(origin - first) + 32 * step);
    }

    const Search<Step> &search_;
    uint64_t last_match_ = nowhere;
};

} // namespace cprim::search
