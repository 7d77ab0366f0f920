// A key for equality, as the engines of one wave use it. Everything is in canonical bytes.
#pragma once

#include "search/common/tile.hpp"
#include "search/key/job.h"

namespace cprim::search {

// The bytes around a key's hashed words: see fingerprint.hpp.
struct alignas(16) KeyEnds {
    uint32_t factors[2]; // each keeps just the bytes that count, of a word after the hashed ones
    uint32_t sum;        // of the hash and these bytes
    uint32_t words[3];   // the one before the hashed words, and the two after
};

constexpr uint32_t unknown_period = ~0U;

// Substrings of the key in shared memory, where every lane can read any of them cheaply.
struct alignas(16) KeyStorage {
    Vector head[CPRIM_LANE_KEY_BYTES / vector_bytes];
    Vector tail;     // the last 16 bytes
    Words<4> hashes; // for each shift, as are the ends
    KeyEnds ends[4];
    uint32_t removal;
    uint32_t short_period; // for the periodic engine; 0 if the key has none
    // What matches have shown: a period, or 0, and the first of the latest that lie that far apart.
    uint64_t seen_period, run_begin;
};

CPRIM_DEVICE KeyStorage &wave_storage() {
    CPRIM_SHARED(KeyStorage[block_waves], each);
    return each[wave_in_block()];
}

// The N words from those offsets on, one XOR the other.
template <unsigned N, class A, class B>
CPRIM_DEVICE Words<N> differences(const A &a, uint64_t a_offset, const B &b, uint64_t b_offset) {
    const auto left = a.template fetch<N>(a_offset);
    const auto right = b.template fetch<N>(b_offset);
    return a.canonical(left) ^ b.canonical(right);
}

// How many of `length` bytes agree before the first that does not. By a whole wave.
template <class A, class B>
CPRIM_DEVICE uint64_t agreement(const A &a, uint64_t a_offset, const B &b, uint64_t b_offset,
                                uint64_t length) {
    for (uint64_t done = 0; done < length; done += tile_bytes()) {
        // Lanes that would pass the end overlap instead, because an edge is slow to read.
        const uint64_t mine =
            smaller(done + lane_number() * lane_bytes, larger(length, lane_bytes) - lane_bytes);
        if (const uint64_t ahead = mine + (done == 0 ? 1 : 4) * tile_bytes(); ahead < length) {
            a.prefetch(a_offset + ahead);
            b.prefetch(b_offset + ahead);
        }
        const uint32_t agreed =
            leading_zero_bytes(differences<lane_words>(a, a_offset + mine, b, b_offset + mine));
        if (const LaneMask lanes = wave_ballot(agreed < lane_bytes); lanes != 0) {
            return smaller(wave_shuffle(mine + agreed, lowest_bit(lanes)), length);
        }
    }
    return length;
}

struct Key {
    const KeyBytes bytes; // of the whole view
    KeyStorage &storage;
    uint64_t begin, length;

    // By a whole wave.
    CPRIM_DEVICE void assign(uint64_t new_begin, uint64_t new_length) {
        begin = new_begin;
        length = new_length;
        constexpr uint32_t head_pairs = sizeof storage.head / 8;
        const uint32_t lane = lane_number();
        wave_sync();
        if (lane < head_pairs + sizeof storage.tail / 8) {
            const bool in_head = lane < head_pairs;
            const uint64_t offset = in_head ? 8 * lane : length - 16 + 8 * (lane - head_pairs);
            (in_head ? storage.head[lane / 2] : storage.tail)
                .set_pair(lane % 2 * 2, bytes.canonical(bytes.gather<2>(begin + offset)).pair(0));
        }
        if (lane == 0) {
            storage.short_period = unknown_period;
            storage.seen_period = 0;
        }
        wave_sync();
    }

    // For a match that does not go on with the run. `period` is how far it lies after the one
    // before, or 0 if that is no period. By a whole wave.
    CPRIM_DEVICE void begin_run(uint64_t match, uint64_t period) const {
        wave_sync();
        if (lane_number() == 0) {
            storage.run_begin = match;
            storage.seen_period = period != 0 ? period : storage.seen_period;
        }
        wave_sync();
    }

    // The shortest period of whole items, if it is at most `limit` bytes; or else 0. The key has at
    // least twice that many. Two periods of such a prefix would have a shorter one in common (Fine
    // and Wilf), so only the first that holds so far can hold for the whole key.
    CPRIM_DEVICE uint32_t short_period(uint32_t item_bytes, uint32_t limit) const {
        for (uint32_t period = item_bytes; period <= limit; period += item_bytes) {
            const uint64_t held =
                period + agreement(bytes, begin, bytes, begin + period, length - period);
            if (held >= 2 * limit) {
                return held == length ? period : 0;
            }
        }
        return 0;
    }
};

} // namespace cprim::search
