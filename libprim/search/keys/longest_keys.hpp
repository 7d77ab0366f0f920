// The longest key at each start of a chunk, as a search without overlap keeps it.
//
// A bitmap says which starts have a key, and an array has that key in the start's own place. So a
// walk goes straight from the end of one match to the next. Nothing is cleared: a segment's bits
// are written only from the word of its first match on.
#pragma once

#include "search/keys/matcher.hpp"

namespace cprim::keys {

constexpr uint32_t no_anchor = ~0U;

// One thread's, for one segment after another. It is given the matches from the last to the first.
class LongestKeyWriter {
public:
    CPRIM_DEVICE explicit LongestKeyWriter(const cprim_key_greedy &greedy) : greedy_(greedy) {}

    CPRIM_DEVICE void open(uint64_t segment, const Range &starts) {
        segment_ = static_cast<uint32_t>(segment);
        origin_ = static_cast<uint32_t>(starts.begin);
        first_ = (static_cast<uint32_t>(starts.end) + 31) / 32 * 32;
        bits_ = 0;
    }

    CPRIM_DEVICE void add(uint32_t offset, uint32_t key) {
        const uint32_t start = origin_ + offset;
        if ((start ^ first_) >= held_keys) {
            store_keys();
        }
        if ((start ^ first_) >= 32) {
            store_bits();
            bits_ = 0;
            CPRIM_NO_UNROLL
            for (uint32_t word = start / 32 + 1; word < first_ / 32; ++word) {
                greedy_.has_key[word] = 0;
            }
        }
        held().word[start % held_keys] = key;
        bits_ |= 1U << start % 32;
        first_ = start;
    }

    CPRIM_DEVICE void close() const {
        store_keys();
        store_bits();
        greedy_.firsts[segment_] = first_;
    }

private:
    // The lanes write far apart, so a store takes as long for four keys as for one.
    static constexpr uint32_t held_keys = sizeof(Chunk) / sizeof(uint32_t);

    static CPRIM_DEVICE Chunk &held() {
        CPRIM_SHARED(Chunk[CPRIM_KEY_THREADS], each);
        return each[threadIdx.x];
    }

    CPRIM_DEVICE void store_keys() const {
        if (bits_ != 0) {
            store(greedy_.keys + first_ / held_keys * held_keys, held());
        }
    }

    CPRIM_DEVICE void store_bits() const {
        if (bits_ != 0) {
            greedy_.has_key[first_ / 32] = bits_;
        }
    }

    const cprim_key_greedy &greedy_;
    uint32_t segment_ = 0, origin_ = 0;
    uint32_t first_ = 0; // the latest start that was added
    uint32_t bits_ = 0;  // of its word; 0 until there is one
};

struct LongestKeys {
    const cprim_key_job &job;
    const cprim_key_greedy &greedy;

    CPRIM_DEVICE uint32_t starts() const { return static_cast<uint32_t>(job.starts); }
    CPRIM_DEVICE uint32_t segment_starts() const {
        return static_cast<uint32_t>(job.segment_starts);
    }
    CPRIM_DEVICE cprim_key_carry carry() const {
        return greedy.carry != nullptr ? cprim_key_carry{*greedy.carry} : cprim_key_carry{0, 0};
    }

    // For a start that has a key.
    CPRIM_DEVICE uint32_t end_of(uint32_t start) const {
        return start + items_in(job.set, job.set.keys[greedy.keys[start]].bytes);
    }

    // A bit for each of 32 starts, from a multiple of 32 on.
    CPRIM_DEVICE uint32_t bits_at(uint32_t start) const {
        return start + 32 > greedy.firsts[start / segment_starts()] ? greedy.has_key[start / 32]
                                                                    : 0;
    }

    // Calls visit(start) for the first start in [at, end) that has a key. That gives a later start,
    // from which it goes on in the same way.
    template <class Visit>
    CPRIM_DEVICE void follow(uint32_t at, uint32_t end, Visit visit) const {
        while (at < end) {
            const uint32_t segment = at / segment_starts();
            const uint32_t stop = smaller((segment + 1) * segment_starts(), end);
            for (at = larger(at, greedy.firsts[segment]); at < stop;) {
                if (const uint32_t bits = greedy.has_key[at / 32] >> at % 32; bits == 0) {
                    at = at / 32 * 32 + 32;
                } else if (at += lowest_bit(bits); at < end) {
                    at = visit(at);
                }
            }
        }
    }
};

} // namespace cprim::keys
