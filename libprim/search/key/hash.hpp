// Polynomial hashes of words: the sum of digit(word i) * base^(words after i).
#pragma once

#include "search/key/key.hpp"

namespace cprim::search {

template <class Hash>
__host__ CPRIM_DEVICE constexpr uint32_t power(uint64_t exponent) {
    uint64_t result = 1;
    for (uint64_t square = Hash::base; exponent != 0; exponent /= 2) {
        result = exponent % 2 != 0 ? result * square % Hash::modulus : result;
        square = square * square % Hash::modulus;
    }
    return static_cast<uint32_t>(result);
}

template <class Hash, uint64_t Exponent>
constexpr uint32_t power_of = power<Hash>(Exponent);

// Modulo 2^32. It is cheap, but Thue-Morse blocks collide in it whatever the base.
struct WordHash {
    static constexpr unsigned number = 0;
    static constexpr uint64_t modulus = uint64_t{1} << 32;
    static constexpr uint32_t base = 0x9e3779b3;

    // A product only carries upwards, so a word's high bits must first come down.
    static CPRIM_DEVICE uint32_t digit(uint32_t word) { return word + (word >> 15); }

    static CPRIM_DEVICE uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c) {
        return a * b + c;
    }
    static CPRIM_DEVICE uint32_t reduce(uint64_t sum) { return static_cast<uint32_t>(sum); }
};

// Modulo a prime, in which no natural family of inputs is known to collide.
struct PrimeHash {
    static constexpr unsigned number = 1;
    static constexpr uint32_t modulus = 0x7fffffff;
    static constexpr uint32_t base = 176235014; // a primitive root

    // Stirred, so that words with a plain relation, such as 1 and -1, do not become equal.
    static CPRIM_DEVICE uint32_t digit(uint32_t word) { return word * 0x85ebca6b >> 2; }

    // a and b are below the modulus, and so is the result.
    static CPRIM_DEVICE uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c) {
        return fold(uint64_t{a} * b + c);
    }
    static CPRIM_DEVICE uint32_t reduce(uint64_t sum) {
        return fold((sum >> 32) * 2 + static_cast<uint32_t>(sum));
    }

private:
    // 2^31 is 1 modulo the prime.
    static CPRIM_DEVICE uint32_t fold(uint64_t value) {
        const uint32_t sum =
            static_cast<uint32_t>(value >> 31) + (static_cast<uint32_t>(value) & modulus);
        return smaller(sum, sum - modulus);
    }
};

// Of the first 8 words. The sum of the products fits 64 bits for the prime.
template <class Hash, unsigned I = 0, unsigned N>
CPRIM_DEVICE uint32_t hash_lane(const Words<N> &words, uint64_t sum = 0) {
    sum += uint64_t{Hash::digit(words.word[I])} * power_of<Hash, lane_words - 1 - I>;
    if constexpr (I + 1 < lane_words) {
        return hash_lane<Hash, I + 1>(words, sum);
    } else {
        return Hash::reduce(sum);
    }
}

// Each lane has the hash of its own words. Gives it the hash of those and the lower lanes'.
template <class Hash, unsigned Gap = 1>
CPRIM_DEVICE uint32_t join_lanes(uint32_t hash) {
    if constexpr (Gap < max_wave_size) {
        if (Gap < wave_size()) {
            const uint32_t lower = shuffle_word(hash, lane_number() - Gap);
            return join_lanes<Hash, 2 * Gap>(Hash::multiply_add(
                lower, lane_number() >= Gap ? power_of<Hash, lane_words * Gap> : 0, hash));
        }
    }
    return hash;
}

// The hashes of `count` words from `offset` on, and from each `Step` bytes further for `Shifts` in
// all. By a whole wave.
template <unsigned Step, unsigned Shifts, class... Hash>
class Hasher {
public:
    template <class Text>
    CPRIM_DEVICE Hasher(const Text &text, uint64_t offset, uint64_t count) {
        // Leading zeros leave a hash as it is, so the words are padded in front to whole tiles.
        const uint32_t tile_words = tile_bytes() / 4;
        const uint32_t padding = static_cast<uint32_t>(0 - count) % tile_words;
        uint32_t absent = larger(padding, lane_number() * lane_words) - lane_number() * lane_words;
        uint64_t mine = offset - 4 * padding + lane_number() * lane_bytes;
        for (auto tiles = static_cast<uint32_t>((count + padding) / tile_words); tiles > 0;
             --tiles, mine += tile_bytes(), absent = 0) {
            if (absent >= lane_words) {
                continue;
            }
            text.prefetch(mine + smaller(tiles - 1, 3) * tile_bytes());
            const auto loaded = text.template read<lane_words + (Shifts > 1 ? 2 : 0)>(mine);
            CPRIM_UNROLL
            for (unsigned shift = 0; shift < Shifts; ++shift) {
                const auto words = LaneWords::of(
                    [&](unsigned i) { return i < absent ? 0 : loaded.at(4 * i + shift * Step); });
                (append<Hash>(hash[Hash::number][shift], words), ...);
            }
        }
        CPRIM_UNROLL
        for (unsigned i = 0; i < Shifts; ++i) {
            ((hash[Hash::number][i] =
                  shuffle_word(join_lanes<Hash>(hash[Hash::number][i]), wave_size() - 1)),
             ...);
        }
    }

    uint32_t hash[sizeof...(Hash)][Shifts] = {};

private:
    // A lane's words lie a tile apart.
    template <class One>
    static CPRIM_DEVICE void append(uint32_t &sum, const LaneWords &words) {
        const uint32_t weight =
            wave_size() == 32 ? power_of<One, 32 * lane_words> : power_of<One, 64 * lane_words>;
        sum = One::multiply_add(sum, weight, hash_lane<One>(words));
    }
};

using Hashes = Words<lane_words + 1>; // from each of a lane's words on, and from the next

// The hash of a fixed number of words, as it rolls through the input a tile at a time.
template <class Hash>
class RollingHash {
public:
    // The factor that takes a word out of a hash of `count`.
    static CPRIM_DEVICE uint32_t removal(uint64_t count) {
        return static_cast<uint32_t>(Hash::modulus - power<Hash>(count));
    }

    // `first` is the hash from the first tile's start on.
    CPRIM_DEVICE RollingHash(uint32_t factor, uint32_t first) : removal_(factor), carried_(first) {}

    // Takes the lane's words of a tile, and those that enter as they leave. By a whole wave.
    template <class Entering>
    CPRIM_DEVICE void roll(const LaneWords &leaving, const Entering &entering) {
        const bool is_first = lane_number() == 0;
        const uint32_t change =
            Hash::multiply_add(hash_lane<Hash>(leaving), removal_, hash_lane<Hash>(entering));
        const uint32_t after = join_lanes<Hash>(
            Hash::multiply_add(is_first ? carried_ : 0, power_of<Hash, lane_words>, change));
        const uint32_t lower = shuffle_word(after, lane_number() - 1);
        mine_ = is_first ? carried_ : lower;
        carried_ = lower; // the first lane gets the last one's
    }

    // After roll(), with the same words.
    template <class Entering>
    CPRIM_DEVICE Hashes each(const LaneWords &leaving, const Entering &entering) const {
        Hashes hashes{{mine_}};
        CPRIM_UNROLL
        for (unsigned i = 0; i < lane_words; ++i) {
            hashes.word[i + 1] =
                Hash::multiply_add(hashes.word[i], Hash::base,
                                   Hash::multiply_add(Hash::digit(leaving.word[i]), removal_,
                                                      Hash::digit(entering.word[i])));
        }
        return hashes;
    }

private:
    uint32_t removal_, carried_, mine_ = 0;
};

} // namespace cprim::search
