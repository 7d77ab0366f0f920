// Equality at a cost that does not depend on the data: Karp and Rabin's rolling hash, a word at a
// time.
//
// Whatever its start, a match covers the same number of whole aligned words. So one hash rolls over
// the input's aligned words, and the key has a hash for each way in which it can lie on them. The
// few bytes before and after those words are compared directly. A start that passes is nearly
// always a match, but is verified all the same.
#pragma once

#include "search/engine/verifier.hpp"
#include "search/pattern/hash.hpp"

namespace cprim::search {

// How a key lies on aligned words. Unless starts are aligned themselves, the word that holds the
// start is compared directly, and so are the up to 6 bytes that follow the hashed words.
template <unsigned Step>
struct Alignment {
    static constexpr unsigned shifts = 4 / Step;
    static constexpr unsigned head_words = Step < 4 ? 1 : 0;
    static constexpr unsigned first_hashed_byte = head_words * Step; // for shift 0

    static __host__ CPRIM_DEVICE uint64_t hashed_words(uint64_t key_length) {
        return key_length / 4 - head_words;
    }

    // How far into its word a start with that shift lies.
    static CPRIM_DEVICE unsigned start_byte(unsigned shift) { return 4 - Step - shift * Step; }
};

template <unsigned Which>
class RollingHash {
    using H = Hash<Which>;

public:
    // The factor that takes a word out of a hash of `count`.
    static CPRIM_DEVICE uint32_t removal(uint64_t count) { return modulus - power(H::base, count); }

    // `first` is the hash from the first tile's start on.
    CPRIM_DEVICE RollingHash(uint32_t factor, uint32_t first) : removal_(factor), carried_(first) {}

    // Takes the lane's words of a tile, and those that enter as they leave. Gives the hashes from
    // each of the lane's words on, and from the next. By a whole wave.
    template <class Entering>
    CPRIM_DEVICE Words<lane_words + 1> roll(const Words<lane_words> &leaving,
                                            const Entering &entering) {
        Words<lane_words + 1> hashes{};
        CPRIM_UNROLL
        for (unsigned i = 0; i < lane_words; ++i) {
            hashes.word[i + 1] = reduce(
                uint64_t{hashes.word[i]} * H::base +
                (uint64_t{H::digit(leaving.word[i])} * removal_ + H::digit(entering.word[i])));
        }
        const bool is_first = lane_number() == 0;
        const uint32_t after = H::join_lanes(multiply_add(
            is_first ? carried_ : 0, H::template base_to<lane_words>, hashes.word[lane_words]));
        const uint32_t lower = shuffle_word(after, lane_number() - 1);
        hashes.word[0] = is_first ? carried_ : lower;
        hashes.word[lane_words] = after;
        carried_ = lower; // the first lane gets the last one's
        add_earlier<1>(hashes);
        return hashes;
    }

private:
    template <unsigned I>
    static CPRIM_DEVICE void add_earlier(Words<lane_words + 1> &hashes) {
        if constexpr (I < lane_words) {
            hashes.word[I] = multiply_add(hashes.word[0], H::template base_to<I>, hashes.word[I]);
            add_earlier<I + 1>(hashes);
        }
    }

    uint32_t removal_, carried_;
};

// A lane's words of a tile, and those that enter the hash as they leave it.
template <unsigned Step>
class HashedTile {
    using Lie = Alignment<Step>;

public:
    CPRIM_DEVICE HashedTile(const Search<Step> &search, uint64_t mine, uint64_t end)
        : key_(search.key) {
        const uint64_t ahead = 4 * Lie::hashed_words(key_.length);
        search.prefetch(mine + ahead, end + ahead);
        if (ahead > CPRIM_SEGMENT_BYTES / 4) {
            search.prefetch(mine, end);
        }
        leaving_ = search.input.template fetch_aligned<lane_words>(mine);
        entering_ = search.input.template fetch<entering_words, 4>(mine + ahead);
        leaving_ = search.input.canonical(leaving_);
        entering_ = search.input.canonical(entering_);
    }

    // Notes in the key's storage what follows its hashed words. By a whole wave.
    static CPRIM_DEVICE void prepare(const Key &key) {
        if (const uint32_t shift = lane_number(); shift < Lie::shifts) {
            const uint64_t last = key.storage.tail[1].pair(2);
            const uint32_t count = tail_bytes(key, shift);
            const uint64_t tail = count == 0 ? 0 : last >> 8 * (8 - count);
            key.storage.last_words[shift][0] = static_cast<uint32_t>(tail);
            key.storage.last_words[shift][1] = static_cast<uint32_t>(tail >> 32);
        }
        wave_sync();
    }

    template <unsigned Which>
    CPRIM_DEVICE Words<lane_words + 1> roll(RollingHash<Which> &hash) const {
        return hash.roll(leaving_, entering_);
    }

    // The starts at which the hash is the key's for their shift, and the bytes around are right.
    CPRIM_DEVICE uint32_t candidates(const Words<lane_words + 1> &hashes,
                                     const uint32_t *key_hashes) const {
        uint32_t mask = 0;
        CPRIM_UNROLL
        for (unsigned shift = 0; shift < Lie::shifts; ++shift) {
            const uint32_t wanted = key_hashes[shift];
            bool is_hit = false;
            CPRIM_UNROLL
            for (unsigned i = 0; i < lane_words; ++i) {
                is_hit |= hashes.word[i + Lie::head_words] == wanted;
            }
            if (is_hit) {
                mask |= with_ends(hashes, wanted, shift) << Lie::start_byte(shift);
            }
        }
        return mask;
    }

private:
    static constexpr unsigned entering_words = lane_words + 2 * Lie::head_words;

    static CPRIM_DEVICE uint32_t tail_bytes(const Key &key, unsigned shift) {
        return static_cast<uint32_t>(key.length % 4) + Lie::start_byte(shift);
    }

    CPRIM_DEVICE uint32_t with_ends(const Words<lane_words + 1> &hashes, uint32_t wanted,
                                    unsigned shift) const {
        if constexpr (Step == 4) {
            return starts_where<4>([&](unsigned byte) { return hashes.word[byte / 4] ^ wanted; });
        } else {
            const unsigned before = 8 * Lie::start_byte(shift);
            const uint32_t head = key_.storage.head[0].word[0] << before;
            const uint32_t low_factor = keeping(tail_bytes(key_, shift));
            const uint32_t high_factor = keeping(larger(tail_bytes(key_, shift), 4) - 4);
            const uint32_t low = key_.storage.last_words[shift][0] * low_factor;
            const uint32_t high = key_.storage.last_words[shift][1] * high_factor;
            return starts_where<4>([&](unsigned byte) {
                const unsigned i = byte / 4;
                return (hashes.word[i + 1] ^ wanted) | ((leaving_.word[i] ^ head) & ~0U << before) |
                       (entering_.word[i + 1] * low_factor - low) |
                       (entering_.word[i + 2] * high_factor - high);
            });
        }
    }

    const Key &key_;
    Words<lane_words> leaving_;
    Words<entering_words> entering_;
};

// Once for each key. By a whole wave.
template <unsigned Step>
CPRIM_DEVICE void prepare_fingerprint(const Key &key) {
    using Lie = Alignment<Step>;
    const WordHasher<Step, Lie::shifts, 1> hasher(key.bytes, key.begin + Lie::first_hashed_byte,
                                                  Lie::hashed_words(key.length));
    if (lane_number() == 0) {
        CPRIM_UNROLL
        for (unsigned shift = 0; shift < Lie::shifts; ++shift) {
            key.storage.hashes[shift] = hasher.hash[0][shift];
        }
        key.storage.removal = RollingHash<0>::removal(Lie::hashed_words(key.length));
    }
    HashedTile<Step>::prepare(key);
}

// Returns the first start that it has not settled. The credit is enough for any number of true
// matches, so it stops early only where the hash collides again and again.
template <unsigned Step>
CPRIM_DEVICE uint64_t search_fingerprints(const Search<Step> &search, const Range &starts) {
    const int64_t tile_credit = tile_bytes() / 8;
    const Key &key = search.key;
    const uint64_t count = Alignment<Step>::hashed_words(key.length);
    uint64_t tile = search.tile_at(starts.begin);
    RollingHash<0> hash(key.storage.removal,
                        WordHasher<4, 1, 1>(search.input, tile, count).hash[0][0]);
    Verifier<Step> verifier(search, 4 * static_cast<int64_t>(key.length / tile_bytes()));
    for (; search.goes_on(tile, starts.end); tile += tile_bytes()) {
        const uint64_t mine = tile + lane_number() * lane_bytes;
        const HashedTile<Step> words(search, mine, starts.end);
        uint32_t mask = words.candidates(words.roll(hash), key.storage.hashes);
        verifier.credit += tile_credit;
        if (wave_any(mask != 0)) {
            mask = search.clip(mine, mask, starts);
            if (!verifier.verify(mine, mask)) {
                return static_cast<int64_t>(tile - starts.begin) > 0 ? tile : starts.begin;
            }
            search.report(mine, mask);
        }
    }
    return starts.end;
}

} // namespace cprim::search
