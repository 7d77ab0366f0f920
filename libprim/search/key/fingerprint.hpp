// Equality at a cost that does not depend on the data: Karp and Rabin's rolling hash, a word at a
// time.
//
// Whatever its start, a match covers the same number of whole aligned words. So one hash rolls over
// the input's aligned words, and the key has a hash for each way in which it can lie on them. The
// few bytes before and after those words are compared directly. A start that passes is nearly
// always a match, but is verified all the same.
#pragma once

#include "search/key/hash.hpp"
#include "search/key/verifier.hpp"

namespace cprim::search {

// A lane's words of a tile, and those that enter the hash as they leave it. Unless starts are
// aligned themselves, the word that holds the start is compared directly, and so are the up to 6
// bytes that follow the hashed words.
//
// The words that leave are those that entered a key's length ago. With `IsLongKey`, no cache still
// has them.
template <unsigned Step, bool IsLongKey = false>
class HashedTile {
public:
    static constexpr unsigned shifts = 4 / Step; // the ways in which a key can lie on the words
    static constexpr unsigned head_words = Step < 4 ? 1 : 0;
    static constexpr unsigned first_hashed_byte = head_words * Step; // for shift 0
    static constexpr unsigned entering_words = lane_words + 2 * head_words;

    static CPRIM_DEVICE uint64_t hashed_words(const Key &key) {
        return key.length / 4 - head_words;
    }

    CPRIM_DEVICE HashedTile(const Search<Step> &search, uint64_t tile)
        : input_(search.input), key_(search.key), behind_(input_, tile),
          ahead_(input_, tile + 4 * hashed_words(key_)) {}

    // Goes on to the first tile, or the next.
    CPRIM_DEVICE void advance() {
        // Together they share the branches.
        const auto both = input_.canonical(Words<lane_words + entering_words>::of([&](unsigned i) {
            return i < lane_words ? behind_.words().word[i] : ahead_.words().word[i - lane_words];
        }));
        leaving = both.template from<0, lane_words>();
        entering = both.template from<lane_bytes, entering_words>();
        behind_.advance();
        ahead_.advance();
    }

    // Notes in the key's storage what lies around its hashed words. By a whole wave.
    static CPRIM_DEVICE void prepare(const Key &key, const uint32_t *key_hashes) {
        if (const uint32_t shift = lane_number(); shift < shifts) {
            const uint64_t last = key.storage.tail.pair(2);
            const uint32_t count = static_cast<uint32_t>(key.length % 4) + start_byte(shift);
            const uint64_t tail = count == 0 ? 0 : last >> 8 * (8 - count);
            const uint32_t low = keeping(count) * 0x85ebca6b;
            const uint32_t high = keeping(larger(count, 4) - 4) * 0xc2b2ae35;
            const uint32_t head = key.storage.head[0].word[0] << 8 * start_byte(shift);
            KeyEnds &ends = key.storage.ends[shift];
            ends = {{low, high},
                    0,
                    {head, static_cast<uint32_t>(tail), static_cast<uint32_t>(tail >> 32)}};
            ends.sum = key_hashes[shift] + sum_of(ends, shift, head, &ends.words[1]);
        }
        wave_sync();
    }

    // Whether any lane may have a candidate. It adds the bytes around to the hash, which takes
    // fewer instructions than comparing them.
    CPRIM_DEVICE bool may_match(const Hashes &hashes, const uint32_t *key_hashes) const {
        bool may = false;
        CPRIM_UNROLL
        for (unsigned shift = 0; shift < shifts; ++shift) {
            bool is_hit = false;
            CPRIM_UNROLL
            for (unsigned i = 0; i < lane_words; ++i) {
                is_hit |= hashes.word[i + head_words] == key_hashes[shift];
            }
            if constexpr (Step == 4) {
                may = is_hit;
            } else if (wave_any(is_hit)) {
                const KeyEnds ends = key_.storage.ends[shift];
                CPRIM_UNROLL
                for (unsigned i = 0; i < lane_words; ++i) {
                    may |= hashes.word[i + 1] +
                               sum_of(ends, shift, leaving.word[i], &entering.word[i + 1]) ==
                           ends.sum;
                }
            }
        }
        return wave_any(may);
    }

    // The starts at which the bytes around are right, and miss(word, shift) is 0.
    template <class Miss>
    CPRIM_DEVICE uint32_t candidates(Miss miss) const {
        uint32_t mask = 0;
        CPRIM_NO_UNROLL
        for (unsigned shift = 0; shift < shifts; ++shift) {
            const KeyEnds ends = key_.storage.ends[shift];
            LaneWords wrong;
            CPRIM_UNROLL
            for (unsigned i = 0; i < lane_words; ++i) {
                wrong.word[i] = miss(i + head_words, shift);
                if constexpr (Step < 4) {
                    wrong.word[i] |= (leaving.word[i] ^ ends.words[0]) >> 8 * start_byte(shift) |
                                     (entering.word[i + 1] - ends.words[1]) * ends.factors[0] |
                                     (entering.word[i + 2] - ends.words[2]) * ends.factors[1];
                }
            }
            mask |= right_starts<4>(wrong) << start_byte(shift);
        }
        return mask;
    }

    LaneWords leaving;
    Words<entering_words> entering;

private:
    // How far into its word a start with that shift lies.
    static CPRIM_DEVICE unsigned start_byte(unsigned shift) { return 4 - Step - shift * Step; }

    // Of the word that holds the start, and the two that follow the hashed ones.
    static CPRIM_DEVICE uint32_t sum_of(const KeyEnds &ends, unsigned shift, uint32_t head,
                                        const uint32_t *tail) {
        const unsigned byte = start_byte(shift);
        return (head >> 8 * byte) + tail[0] * ends.factors[0] +
               (byte > Step ? tail[1] * ends.factors[1] : 0);
    }

    const InputBytes &input_;
    const Key &key_;
    TileReader<lane_words, vector_bytes, !IsLongKey> behind_;
    TileReader<entering_words, 4> ahead_;
};

// Once for each key. By a whole wave.
template <unsigned Step>
CPRIM_DEVICE void prepare_fingerprint(const Key &key) {
    using Tile = HashedTile<Step>;
    const uint64_t count = Tile::hashed_words(key);
    const Hasher<Step, Tile::shifts, WordHash> hasher(key.bytes,
                                                      key.begin + Tile::first_hashed_byte, count);
    if (lane_number() == 0) {
        key.storage.hashes =
            Words<4>::of([&](unsigned i) { return hasher.hash[0][i % Tile::shifts]; });
        key.storage.removal = RollingHash<WordHash>::removal(count);
    }
    wave_sync();
    Tile::prepare(key, key.storage.hashes.word);
}

// Returns the first start that it has not settled. The credit is enough for any number of true
// matches, so it stops early only where the hash collides again and again, or in a `repeat`.
template <unsigned Step>
CPRIM_DEVICE uint64_t search_fingerprints(const Search<Step> &search, const Range &starts,
                                          Repeat &repeat) {
    const auto tile_credit = static_cast<int32_t>(tile_bytes() / 4);
    const Key &key = search.key;
    const uint64_t count = HashedTile<Step>::hashed_words(key);
    uint64_t tile = search.tile_at(starts.begin);
    HashedTile<Step> words(search, tile);
    RollingHash<WordHash> hash(key.storage.removal,
                               Hasher<4, 1, WordHash>(search.input, tile, count).hash[0][0]);
    Verifier<Step> verifier(search,
                            static_cast<int32_t>(key.length / tile_bytes()) * 8 + tile_credit);
    const Words<4> key_hashes = key.storage.hashes;
    for (; search.goes_on(tile, starts.end); tile += tile_bytes()) {
        words.advance();
        hash.roll(words.leaving, words.entering);
        if (const Hashes hashes = hash.each(words.leaving, words.entering);
            words.may_match(hashes, key_hashes.word)) {
            const uint64_t mine = tile + lane_number() * lane_bytes;
            const auto miss = [&](unsigned i, unsigned shift) {
                return hashes.word[i] ^ key.storage.hashes.word[shift];
            };
            uint32_t mask = search.clip(mine, words.candidates(miss), starts);
            verifier.credit = smaller(verifier.credit + tile_credit, 1 << 30);
            if (!verifier.verify(mine, mask)) {
                return static_cast<int64_t>(tile - starts.begin) > 0 ? tile : starts.begin;
            }
            search.report(mine, mask);
            if (verifier.is_in_repeat()) {
                repeat = verifier.repeat();
                return tile + tile_bytes();
            }
        }
    }
    return starts.end;
}

} // namespace cprim::search
