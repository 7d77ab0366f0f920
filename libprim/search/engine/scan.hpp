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
using ScannedWords = Words<lane_words + window_bytes / 4>;

// The lane's starts that have the window's first `length` bytes.
template <unsigned Step>
CPRIM_DEVICE uint32_t find_window(const ScannedWords &words, const Words<2> &window,
                                  uint32_t length) {
    Words<lane_words> wrong{};
    compare_piece<Step>(words, window, length, wrong);
    return right_starts<Step>(wrong);
}

template <unsigned Step>
class Scan {
public:
    CPRIM_DEVICE explicit Scan(const Search<Step> &search) : search_(search) {}

    // For a new key.
    CPRIM_DEVICE void reset() {
        const Vector &head = search_.key.storage.head[0];
        window_ = {{head.word[0], head.word[1]}};
        offset_ = 0;
    }

    // Returns the first start that it has not settled. It may get its credit back that many times,
    // to try another window.
    CPRIM_DEVICE uint64_t search(Range starts, uint32_t retries) {
        Verifier<Step> verifier(search_, CPRIM_SCAN_CREDIT);
        for (uint64_t tile = search_.tile_at(starts.begin + offset_);;) {
            const uint64_t from = tile;
            tile = Step < 4 && search_.key.length < 4 ? skim<true>(tile, starts.end + offset_)
                                                      : skim<false>(tile, starts.end + offset_);
            if (!search_.goes_on(tile, starts.end + offset_)) {
                return starts.end;
            }
            // A tile earns a step, and one that gets this far costs three.
            const auto earned =
                static_cast<int32_t>(static_cast<uint32_t>(tile - from) / tile_bytes()) + 1;
            verifier.credit = smaller(verifier.credit + earned, CPRIM_SCAN_CREDIT) - 3;
            const uint64_t mine = tile + lane_number() * lane_bytes;
            const uint64_t origin = mine - offset_;
            starts.begin += static_cast<uint64_t>(
                larger(static_cast<int64_t>(tile - offset_ - starts.begin), 0));
            uint32_t mask = search_.clip(
                origin,
                find_window<Step>(search_.input.template read_aligned<lane_words + 2>(mine),
                                  window_, length()),
                starts);
            verifier.refuted_at = unrefuted;
            const bool is_settled =
                search_.key.length <= window_bytes || verifier.verify(origin, mask);
            if (is_settled) {
                search_.report(origin, mask);
                tile += tile_bytes();
                starts.begin = tile - offset_;
            }
            // One stray candidate is no reason to move.
            const LaneMask refuted = wave_ballot(verifier.refuted_at != unrefuted);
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
    CPRIM_DEVICE void move_to(uint32_t byte) {
        const Key &key = search_.key;
        const uint32_t scalar_bytes = search_.how.scalar_bytes;
        offset_ = static_cast<uint32_t>(smaller(key.length - window_bytes, larger(byte, 3) - 3));
        offset_ = (offset_ + scalar_bytes - 1) & (0 - scalar_bytes);
        window_ = key.bytes.read<2>(key.begin + offset_);
    }

    CPRIM_DEVICE uint32_t length() const {
        return static_cast<uint32_t>(smaller(search_.key.length, window_bytes));
    }

    // The hot loop: passes over tiles in which no start can pass, at one multiply-add a start. Two
    // are in flight at once. Without the barrier the compiler may put a load off until its use.
    template <bool IsOneWord>
    CPRIM_DEVICE uint64_t skim(uint64_t tile, uint64_t end) const {
        const InputBytes &input = search_.input;
        const uint32_t factor = IsOneWord ? keeping(length()) : keeping(length() - 4) * 0x9e3779b1;
        const auto hash = [&](uint32_t low, uint32_t high) {
            return IsOneWord ? low * factor : low + high * factor;
        };
        const uint32_t wanted = hash(window_.word[0], window_.word[1]);
        const auto may_pass = [&](const ScannedWords &words) {
            bool passes = false;
            CPRIM_UNROLL
            for (unsigned byte = 0; byte < lane_bytes; byte += Step) {
                passes |= hash(words.at(byte), words.at(byte + 4)) == wanted;
            }
            return passes;
        };
        const uint32_t step = 2 * tile_bytes();
        end = smaller(end, larger(input.packed_size(), step + window_bytes) - step - window_bytes);
        for (end = search_.sink.wants_more() ? end : 0; tile < end; tile += step) {
            const uint64_t polled = search_.sink.poll(static_cast<uint32_t>(tile) / step % 4 == 0);
            const uint64_t mine = tile + lane_number() * lane_bytes;
            const ScannedWords first = input.load_vectors<lane_words + 2>(mine);
            const ScannedWords second = input.load_vectors<lane_words + 2>(mine + tile_bytes());
            wave_sync();
            const bool in_first = may_pass(input.canonical(first));
            const bool in_second = may_pass(input.canonical(second));
            if (wave_any(in_first | in_second | search_.sink.is_beaten_by(polled))) {
                search_.sink.heed(polled);
                return wave_any(in_first) ? tile : tile + tile_bytes();
            }
        }
        return tile;
    }

    const Search<Step> &search_;
    Words<2> window_{};
    uint32_t offset_ = 0;
};

} // namespace cprim::search
