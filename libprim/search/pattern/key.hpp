// A key for equality, as the engines of one wave use it. Everything is in canonical bytes.
#pragma once

#include "device/bytes.hpp"
#include "search/kernel.hpp"

namespace cprim::search {

constexpr uint32_t lane_bytes = CPRIM_LANE_BYTES;
constexpr uint32_t lane_words = lane_bytes / 4;

using Vector = Words<4>;

// Up to 8 bytes. Two words start with them if word * factor + negated is 0 for both.
struct alignas(16) KeyTail {
    uint32_t factors[2], negated[2];
};

// Pieces of the key in shared memory, where every lane can read any of them cheaply.
struct alignas(16) KeyStorage {
    Vector head[CPRIM_LANE_KEY_BYTES / vector_bytes];
    Vector tail[2]; // the last 32 bytes
    Vector period[2];
    uint32_t hashes[4], removal;
    KeyTail tails[4]; // for each shift
};

CPRIM_DEVICE uint32_t tile_bytes() {
    return wave_size() * lane_bytes;
}

CPRIM_DEVICE InputBytes input_of(const cprim_search_job &job) {
    return {job.sweep.input, job.how, job.packed_input};
}

CPRIM_DEVICE KeyBytes keys_of(const cprim_search_job &job) {
    return {job.sweep.key, job.how, job.packed_key};
}

// Which bytes of the N words from those offsets on differ.
template <unsigned N = lane_words, class A, class B>
CPRIM_DEVICE uint32_t differences(const A &a, uint64_t a_offset, const B &b, uint64_t b_offset) {
    const auto left = a.template fetch<N>(a_offset);
    const auto right = b.template fetch<N>(b_offset);
    return differing_bytes(a.canonical(left), b.canonical(right));
}

// How many of `length` bytes agree before the first that does not. By a whole wave.
template <class A, class B>
CPRIM_DEVICE uint64_t agreement(const A &a, uint64_t a_offset, const B &b, uint64_t b_offset,
                                uint64_t length) {
    for (uint64_t done = 0; done < length; done += tile_bytes()) {
        const uint64_t mine = done + lane_number() * lane_bytes;
        if (const uint64_t ahead = mine + (done == 0 ? 1 : 4) * tile_bytes(); ahead < length) {
            a.prefetch(a_offset + ahead);
            b.prefetch(b_offset + ahead);
        }
        const uint32_t wrong =
            mine < length ? differences(a, a_offset + mine, b, b_offset + mine) : 0;
        if (const LaneMask lanes = wave_ballot(wrong != 0); lanes != 0) {
            const uint32_t lane = lowest_bit(lanes);
            return smaller(done + lane * lane_bytes + lowest_bit(shuffle_word(wrong, lane)),
                           length);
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
            const uint64_t offset = in_head ? 8 * lane : length - 32 + 8 * (lane - head_pairs);
            copy_pair(in_head ? storage.head : storage.tail, lane % head_pairs, offset);
        }
        wave_sync();
    }

    CPRIM_DEVICE void copy_pair(Vector *to, uint32_t pair, uint64_t offset) const {
        to[pair / 2].set_pair(pair % 2 * 2,
                              bytes.canonical(bytes.gather<2>(begin + offset)).pair(0));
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
