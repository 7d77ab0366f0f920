// One thread runs the automaton over a segment of starts, from the back.
//
// It begins a longest key's length past the segment, so that no match that starts inside is cut
// short. Wherever its node is too shallow to reach a candidate that it has passed, no match is
// under way, and it skips to the next candidate. So it reads each byte once at most, and with few
// candidates hardly any.
#pragma once

#include "device/bytes.hpp"
#include "search/keys/automaton.hpp"
#include "search/keys/job.h"
#include "search/keys/shared.hpp"

namespace cprim::keys {

using search::Range;

CPRIM_DEVICE InputBytes bytes_of(const cprim_key_job &job) {
    return {job.input, job.how, job.input.count * job.set.item_bytes};
}

CPRIM_DEVICE Range segment_of(const cprim_key_job &job, uint64_t segment) {
    const uint64_t begin = smaller(segment * job.segment_starts, job.starts);
    return {begin, smaller(begin + job.segment_starts, job.starts)};
}

CPRIM_DEVICE uint32_t items_in(const cprim_keys &set, uint32_t bytes) {
    return bytes >> lowest_bit(set.item_bytes);
}

// Walks down the bits of the candidate bitmap. Words are numbered from `first`'s first bit.
class Candidates {
public:
    CPRIM_DEVICE Candidates(const uint64_t *first, uint32_t word)
        : first_(first), word_(word), bits_(load<uint64_t>(first + word / 64) << (63 - word % 64)) {
    }

    CPRIM_DEVICE uint32_t word() const { return word_; }
    CPRIM_DEVICE bool is_candidate() const { return bits_ >> 63 != 0; }

    // The word must not be 0.
    CPRIM_DEVICE void step() {
        bits_ = word_-- % 64 != 0 ? bits_ << 1 : load<uint64_t>(first_ + word_ / 64);
    }

    // To the nearest candidate, if there is one.
    CPRIM_DEVICE bool skip() {
        while (bits_ == 0) {
            if (word_ < 64) {
                return false;
            }
            word_ -= word_ % 64;
            step();
        }
        const uint32_t distance = 64 - bit_width(bits_);
        word_ -= distance;
        bits_ <<= distance;
        return true;
    }

private:
    const uint64_t *first_;
    uint32_t word_;
    uint64_t bits_; // the top one is this word's
};

// Calls report(position, original) with the longest key at each of `starts` that has one, from the
// last start to the first. No match goes past `limit`. There are fewer than 2^31 bytes of starts.
template <class Report>
CPRIM_DEVICE void scan(const cprim_key_job &job, const Range &starts, uint64_t limit,
                       Report report) {
    const cprim_keys &set = job.set;
    if (starts.size() == 0) {
        return;
    }
    // Bytes are numbered from `origin`, an offset into the input that may lie before it.
    const uint64_t bitmap_word =
        (starts.begin * set.item_bytes + job.skew) / CPRIM_CANDIDATE_WORD_BYTES;
    const uint64_t origin = bitmap_word * CPRIM_CANDIDATE_WORD_BYTES - job.skew;
    const auto byte_of = [&](uint64_t item) {
        return static_cast<uint32_t>(item * set.item_bytes - origin);
    };
    const uint32_t begin = byte_of(starts.begin);
    const uint32_t end = byte_of(starts.end);
    uint32_t at = byte_of(smaller(starts.end - 1 + items_in(set, set.longest_bytes), limit));

    const InputBytes input = bytes_of(job);
    Candidates candidates(job.candidates + bitmap_word, (at - 1) / 4);
    State state(set, root);
    const cprim_node root_node = state.node();
    for (uint32_t nearest = ~0U;; candidates.step()) {
        const uint32_t depth = depth_of(state.node());
        if (!candidates.is_candidate() && depth < deepest && at + depth <= nearest) {
            if (!candidates.skip() || 4 * candidates.word() + 4 <= begin) {
                return;
            }
            at = 4 * candidates.word() + 4;
            state.restart(root_node);
        }
        const uint32_t first = 4 * candidates.word();
        nearest = candidates.is_candidate() ? first : nearest;

        uint32_t bytes = fetch_word(input, job.input.data, origin + first);
        bytes = set.fold_case ? fold_letters(bytes) : bytes;
        for (const uint32_t stop = larger(first, begin); at > stop;) {
            if (!state.try_byte(bytes >> (at - 1) % 4 * 8 & 0xff)) {
                continue;
            }
            if (--at < end && (state.node().info & has_key) != 0 &&
                (at & (set.item_bytes - 1)) == 0) {
                report(starts.begin + items_in(set, at - begin),
                       load<uint32_t>(set.longest_key + state.number()));
            }
        }
        if (first <= begin) {
            return;
        }
    }
}

// A thread for each task, up to the blocks that the device holds at once.
inline LaunchShape resident_grid(const cprim_key_job &job, uint64_t tasks, unsigned threads,
                                 unsigned unit_blocks, hipStream_t stream) {
    const uint64_t most = uint64_t{job.compute_units} * unit_blocks;
    return {grid_for(tasks / threads < most ? tasks / threads + 1 : most), threads, stream};
}

inline LaunchShape scan_grid(const cprim_key_job &job, uint64_t tasks, hipStream_t stream) {
    return resident_grid(job, tasks, CPRIM_KEY_THREADS, CPRIM_KEY_BLOCKS, stream);
}

} // namespace cprim::keys
