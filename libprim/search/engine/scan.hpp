// Equality at the speed of memory, where some 8 bytes of the key are rare in the input.
//
// A match at `start` has the key's bytes [offset, offset + 8) at start + offset, for any offset. So
// each start is tested against that one window of the key, in registers, and the few that pass are
// verified. Where many fail, the window moves to the bytes that refuted one, and so comes to rest
// on a part of the key that the input lacks. If there is none, the scan runs out of credit and
// stops.
#pragma once

#include "search/engine/verifier.hpp"

namespace cprim::search {

constexpr uint32_t window_bytes = 8;
using LaneWords = Words<lane_words + window_bytes / 4>;

// The first `length` bytes of two words.
class Window {
public:
    Window() = default;
    CPRIM_DEVICE Window(uint32_t low, uint32_t high, uint64_t length)
        : low_factor_(keeping(length)), high_factor_(keeping(larger(length, 4) - 4)),
          low_(low * low_factor_), high_(high * high_factor_) {}

    template <unsigned Step>
    CPRIM_DEVICE uint32_t find_in(const LaneWords &words) const {
        return starts_where<Step>([&](unsigned byte) {
            return (words.at(byte) * low_factor_ - low_) |
                   (words.at(byte + 4) * high_factor_ - high_);
        });
    }

    // It may err towards yes, and takes one multiply-add a start.
    template <unsigned Step, bool IsOneWord>
    CPRIM_DEVICE bool may_be_in(const LaneWords &words) const {
        constexpr uint32_t odd = 0x9e3779b1;
        const uint32_t wanted = low_ + high_ * odd;
        bool found = false;
        CPRIM_UNROLL
        for (unsigned byte = 0; byte < lane_bytes; byte += Step) {
            found |=
                wanted == (IsOneWord ? words.at(byte) * low_factor_
                                     : words.at(byte) + words.at(byte + 4) * (high_factor_ * odd));
        }
        return found;
    }

private:
    uint32_t low_factor_, high_factor_, low_, high_;
};

template <unsigned Step>
class Scan {
public:
    CPRIM_DEVICE explicit Scan(const Search<Step> &search) : search_(search) {}

    // For a new key.
    CPRIM_DEVICE void reset() {
        const Vector &head = search_.key.storage.head[0];
        window_ = Window(head.word[0], head.word[1], search_.key.length);
        offset_ = 0;
    }

    // Returns the first start that it has not settled.
    CPRIM_DEVICE uint64_t search(Range starts) {
        Verifier<Step> verifier(search_, CPRIM_SCAN_CREDIT);
        uint32_t retries = 2;
        for (uint64_t tile = search_.tile_at(starts.begin + offset_);;) {
            const uint64_t from = tile;
            tile = Step < 4 && search_.key.length < 4 ? skim<true>(tile, starts.end + offset_)
                                                      : skim<false>(tile, starts.end + offset_);
            if (!search_.goes_on(tile, starts.end + offset_)) {
                return starts.end;
            }
            // A tile earns a step, and one that gets this far costs three.
            const auto earned = static_cast<int64_t>((tile - from) / tile_bytes()) + 1;
            verifier.credit = smaller(verifier.credit + earned, CPRIM_SCAN_CREDIT) - 3;
            const uint64_t mine = tile + lane_number() * lane_bytes;
            const uint64_t origin = mine - offset_;
            starts.begin += static_cast<uint64_t>(
                larger(static_cast<int64_t>(tile - offset_ - starts.begin), 0));
            uint32_t mask = search_.clip(
                origin,
                window_.find_in<Step>(search_.input.template read_aligned<lane_words + 2>(mine)),
                starts);
            verifier.refuted_at = nowhere;
            const bool is_settled =
                search_.key.length <= window_bytes || verifier.verify(origin, mask);
            if (is_settled) {
                search_.report(origin, mask);
                tile += tile_bytes();
                starts.begin = tile - offset_;
            }
            // One stray candidate is no reason to move.
            const LaneMask refuted = wave_ballot(verifier.refuted_at != nowhere);
            const bool moves = refuted != 0 && verifier.credit < CPRIM_SCAN_CREDIT - 4;
            if (verifier.credit < 0) {
                if (!moves || retries-- == 0) {
                    return starts.begin;
                }
                verifier.credit = CPRIM_SCAN_CREDIT;
            }
            if (moves) {
                move_to(wave_shuffle(verifier.refuted_at, lowest_bit(refuted)));
                tile = search_.tile_at(starts.begin + offset_);
            }
        }
    }

private:
    CPRIM_DEVICE void move_to(uint64_t byte) {
        const Key &key = search_.key;
        offset_ = smaller(larger(byte, 3) - 3, key.length - window_bytes);
        offset_ =
            (offset_ + search_.how.scalar_bytes - 1) & (0 - uint64_t{search_.how.scalar_bytes});
        const Words<2> words = key.bytes.read<2>(key.begin + offset_);
        window_ = Window(words.word[0], words.word[1], window_bytes);
    }

    // The hot loop: passes over tiles in which no start passes. Two are in flight at once. Without
    // the barrier the compiler may put a load off until its use.
    template <bool IsOneWord>
    CPRIM_DEVICE uint64_t skim(uint64_t tile, uint64_t end) const {
        const InputBytes &input = search_.input;
        for (;
             input.has_packed(tile, 2 * tile_bytes() + window_bytes) && search_.goes_on(tile, end);
             tile += 2 * tile_bytes()) {
            const uint64_t mine = tile + lane_number() * lane_bytes;
            const LaneWords first = input.load_vectors<lane_words + 2>(mine);
            const LaneWords second = input.load_vectors<lane_words + 2>(mine + tile_bytes());
            wave_sync();
            const bool in_first = window_.may_be_in<Step, IsOneWord>(input.canonical(first));
            const bool in_second = window_.may_be_in<Step, IsOneWord>(input.canonical(second));
            if (wave_any(in_first || in_second)) {
                return wave_any(in_first) ? tile : tile + tile_bytes();
            }
        }
        return tile;
    }

    const Search<Step> &search_;
    Window window_{};
    uint64_t offset_ = 0;
};

} // namespace cprim::search
