// Equality at the speed of memory, where some 8 bytes of the key are rare in the input.
//
// A match at `start` has the key's bytes [offset, offset + 8) at start + offset, for any offset. So
// each start is tested against that one window of the key, in registers. The few that pass wait in
// a queue, until each lane has some to verify. Where several fail, the window moves to the bytes
// that refuted one, and so comes to rest on a part of the key that the input lacks. If there is
// none, the filter runs out of credit and stops.
#pragma once

#include "search/key/verifier.hpp"

namespace cprim::search {

constexpr uint32_t window_bytes = 8;
using FilteredWords = Words<lane_words + window_bytes / 4>;

template <unsigned Step>
class Filter {
public:
    // Which lanes' starts may have the window, counted from the tile at which the queue was empty.
    using Queue = uint16_t[max_wave_size];

    CPRIM_DEVICE Filter(const Search<Step> &search, Queue &queue)
        : search_(search), queue_(queue) {}

    // For a new key.
    CPRIM_DEVICE void reset() {
        const Vector &head = search_.key.storage.head[0];
        window_ = {{head.word[0], head.word[1]}};
        offset_ = 0;
    }

    // Returns the first start that it has not settled. It may get its credit back that many times,
    // to try another window.
    CPRIM_DEVICE uint64_t search(Range starts, uint32_t retries) {
        Verifier<Step> verifier(search_, CPRIM_FILTER_CREDIT);
        for (uint64_t from = search_.tile_at(starts.begin + offset_);
             search_.goes_on(from, starts.end + offset_);) {
            uint32_t queued = 0;
            uint32_t tiles = Step < 4 && search_.key.length < 4
                                 ? queue_candidates<true>(from, starts.end + offset_, queued)
                                 : queue_candidates<false>(from, starts.end + offset_, queued);
            if (tiles == 0) { // at an edge
                enqueue(true, tiles++, queued);
            }
            // A tile earns a step.
            verifier.credit =
                smaller(verifier.credit + static_cast<int32_t>(tiles), CPRIM_FILTER_CREDIT) -
                CPRIM_QUEUE_STEPS;
            const uint64_t next = from + tiles * tile_bytes() - offset_;
            const uint32_t old_offset = offset_;
            if (queued == 0 || settle(verifier, from, queued, starts)) {
                starts.begin = next;
            }
            if (verifier.credit < 0) {
                if (offset_ == old_offset || retries-- == 0) {
                    return starts.begin;
                }
                verifier.credit = CPRIM_FILTER_CREDIT;
            }
            from = search_.tile_at(starts.begin + offset_);
        }
        return starts.end;
    }

private:
    // False if the queue has no room for this tile's lanes.
    CPRIM_DEVICE bool enqueue(bool passes, uint32_t tile, uint32_t &queued) const {
        const LaneMask lanes = wave_ballot(passes);
        if (queued + count_bits(lanes) > wave_size()) {
            return false;
        }
        const uint32_t lane = lane_number();
        const uint32_t slot = queued + count_bits(lanes & ((LaneMask{1} << lane) - 1));
        if (passes) {
            queue_[slot] = static_cast<uint16_t>(tile * wave_size() + lane);
        }
        queued += count_bits(lanes);
        return true;
    }

    // False if the credit ran out.
    CPRIM_DEVICE bool settle(Verifier<Step> &verifier, uint64_t from, uint32_t queued,
                             const Range &starts) {
        wave_sync();
        const uint64_t mine = from + queue_[smaller(lane_number(), queued - 1)] * lane_bytes;
        wave_sync();
        const uint64_t origin = mine - offset_;
        uint32_t mask = find(mine, window_) & (lane_number() < queued ? ~0U : 0);
        const uint32_t passed = count_bits(mask);
        mask = search_.clip(origin, mask, starts);
        const bool is_settled = search_.key.length <= window_bytes || verifier.verify(origin, mask);
        if (is_settled) {
            search_.report(origin, mask);
        }
        const bool is_spent = verifier.credit < 0;
        batch_ = is_spent ? 1 : smaller(4 * batch_, wave_size());
        has_matched_ = has_matched_ || (is_settled && wave_any(mask != 0));
        // A window that pays its way is left only in the hope of one that the input lacks.
        const uint32_t refuted = count_bits(wave_ballot(verifier.refuted_at != unrefuted));
        const bool may_be_absent = refuted > 1 && !has_matched_;
        if (is_spent ? refuted > 0 : may_be_absent) {
            const uint32_t most_often = is_spent ? ~0U : wave_sum(passed) / 2;
            move(verifier.refuted_at, mine, most_often);
        }
        return is_settled;
    }

    // To other bytes that refuted a candidate, or failing that to the key's end; but not to any
    // that are too often in the lanes' words.
    CPRIM_DEVICE void move(uint32_t refuted_at, uint64_t mine, uint32_t most_often) {
        const Key &key = search_.key;
        const uint32_t scalar_bytes = search_.how.scalar_bytes;
        // Each lane proposes an offset: the last lane the key's end, and the others one that puts
        // their refuting byte early in the window.
        constexpr uint32_t keys_end = 1U << 31;
        const uint32_t around_refutation =
            refuted_at != unrefuted ? larger(refuted_at, 3) - 3 : offset_;
        const uint32_t wanted = lane_number() == wave_size() - 1 ? keys_end : around_refutation;
        const auto nearest = static_cast<uint32_t>(smaller(key.length - window_bytes, wanted));
        const uint32_t offset = (nearest + scalar_bytes - 1) & (0 - scalar_bytes);
        const Words<2> own = key.bytes.read<2>(key.begin + offset);
        if (const LaneMask lanes = wave_ballot(own.pair(0) != window_.pair(0)); lanes != 0) {
            const Words<2> window = wave_shuffle(own, lowest_bit(lanes));
            if (wave_sum(count_bits(find(mine, window))) <= most_often) {
                offset_ = shuffle_word(offset, lowest_bit(lanes));
                window_ = window;
            }
        }
    }

    CPRIM_DEVICE uint32_t find(uint64_t mine, const Words<2> &window) const {
        return find_substring<Step>(search_.input.template read<lane_words + 2, vector_bytes>(mine),
                                    window, length());
    }

    CPRIM_DEVICE uint32_t length() const {
        return static_cast<uint32_t>(smaller(search_.key.length, window_bytes));
    }

    // The hot loop: queues the lanes in which a start may pass, at one multiply-add a start. The
    // next few tiles are on their way meanwhile. Returns how many it has done.
    template <bool IsOneWord>
    CPRIM_DEVICE uint32_t queue_candidates(uint64_t from, uint64_t end, uint32_t &queued) const {
        const InputBytes &input = search_.input;
        uint32_t factor = IsOneWord ? keeping(length()) : keeping(length() - 4) * 0x9e3779b1;
        const auto hash = [&](uint32_t low, uint32_t high) {
            return IsOneWord ? low * factor : low + high * factor;
        };
        const uint32_t wanted = hash(window_.word[0], window_.word[1]);
        const auto may_pass = [&](const FilteredWords &words) {
            bool passes = false;
            CPRIM_UNROLL
            for (unsigned byte = 0; byte < 4; byte += Step) {
                CPRIM_UNROLL
                for (unsigned i = 0; i < lane_words; ++i) {
                    passes |= hash(words.at(4 * i + byte), words.at(4 * i + 4 + byte)) == wanted;
                }
            }
            return passes;
        };
        const uint32_t reach = tile_bytes() + window_bytes - 1;
        end = smaller(end, larger(input.packed_size(), reach) - reach);
        if (from >= end) {
            return 0;
        }
        const uint32_t count =
            (static_cast<uint32_t>(smaller(end - from, most_spread)) - 1) / tile_bytes() + 1;
        const uint64_t mine = from + lane_number() * lane_bytes;
        constexpr uint32_t depth = CPRIM_FILTER_TILES;
        FilteredWords next[depth];
        uint64_t next_polled = 0;
        const auto load_from = [&](uint32_t tile) {
            next_polled = search_.sink.poll(tile / depth % 2 != 0);
            CPRIM_UNROLL
            for (uint32_t i = 0; i < depth; ++i) {
                next[i] = input.load_vectors<lane_words + 2>(mine + smaller(tile + i, count - 1) *
                                                                        tile_bytes());
            }
            // The tests now wait for the loads to be issued, or the compiler would put those last.
            wave_sync();
            factor = shuffle_word(factor, 0);
        };
        load_from(0);
        for (uint32_t tile = 0; tile < count; tile += depth) {
            FilteredWords words[depth];
            CPRIM_UNROLL
            for (uint32_t i = 0; i < depth; ++i) {
                words[i] = input.canonical(next[i]);
            }
            const uint64_t polled = next_polled;
            const bool is_beaten = search_.sink.is_beaten_by(polled);
            if (tile + depth < count) {
                load_from(tile + depth);
            }
            uint32_t passes = mask_of<depth>([&](uint32_t i) { return may_pass(words[i]); });
            if (!wave_any(passes != 0 || is_beaten)) {
                continue;
            }
            search_.sink.stop_if_beaten(polled);
            CPRIM_NO_UNROLL
            for (uint32_t i = tile; i < tile + depth; ++i, passes /= 2) {
                if (i == count || !enqueue(passes % 2 != 0, i, queued)) {
                    return i;
                }
            }
            if (queued >= batch_ || !search_.sink.wants_more()) {
                return tile + depth;
            }
        }
        return count;
    }

    const Search<Step> &search_;
    Queue &queue_;
    Words<2> window_{};
    uint32_t offset_ = 0;
    // The queue is emptied at this length. It starts short, so that an early match or a bad window
    // is soon found.
    uint32_t batch_ = 1;
    bool has_matched_ = false;
};

} // namespace cprim::search
