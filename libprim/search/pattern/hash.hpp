// A polynomial hash of words, modulo the prime 2^31 - 1. Modulo 2^32 it would cost less, but then
// Thue-Morse blocks collide whatever the base.
//
// A word is first stirred into a digit of 30 bits, so that words with a plain relation, such as 1
// and -1, do not become equal. `Which` picks one of two independent hashes.
#pragma once

#include "search/pattern/key.hpp"

namespace cprim::search {

constexpr uint32_t modulus = 0x7fffffff;

// The same modulo the prime, and below 2^32 if `value` is below 2^62.
CPRIM_DEVICE uint32_t reduce(uint64_t value) {
    return static_cast<uint32_t>(value >> 31) + (static_cast<uint32_t>(value) & modulus);
}

// a and b are below the prime, and so is the result.
CPRIM_DEVICE uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t sum = reduce(uint64_t{a} * b + c);
    return smaller(sum, sum - modulus);
}

__host__ CPRIM_DEVICE constexpr uint32_t power(uint64_t base, uint64_t exponent) {
    uint64_t result = 1;
    for (; exponent != 0; exponent /= 2, base = base * base % modulus) {
        result = exponent % 2 != 0 ? result * base % modulus : result;
    }
    return static_cast<uint32_t>(result);
}

template <unsigned Which>
struct Hash {
    // Primitive roots, below 2^28 so that a roll's sum stays below 2^62.
    static constexpr uint32_t base = Which == 0 ? 230470943 : 176235014;

    template <uint64_t Exponent>
    static constexpr uint32_t base_to = power(base, Exponent);

    static CPRIM_DEVICE uint32_t digit(uint32_t word) {
        return word * (Which == 0 ? 0x9e3779b1 : 0x85ebca6b) >> 2;
    }

    // Each lane has the hash of its own words. Gives it the hash of those and the lower lanes'.
    template <unsigned Gap = 1>
    static CPRIM_DEVICE uint32_t join_lanes(uint32_t hash) {
        if constexpr (Gap < max_wave_size) {
            if (Gap < wave_size()) {
                const uint32_t lower = shuffle_word(hash, lane_number() - Gap);
                return join_lanes<2 * Gap>(multiply_add(lane_number() >= Gap ? lower : 0,
                                                        base_to<lane_words * Gap>, hash));
            }
        }
        return hash;
    }
};

// The hashes of `count` words from `offset` on, and from each `Step` bytes further for `Shifts` in
// all. By a whole wave.
template <unsigned Step, unsigned Shifts, unsigned Hashes>
class WordHasher {
public:
    template <class Text>
    CPRIM_DEVICE WordHasher(const Text &text, uint64_t offset, uint64_t count) {
        // Leading zeros leave a hash as it is, so the words are padded in front to whole tiles.
        const uint32_t tile_words = tile_bytes() / 4;
        const uint64_t padding = (0 - count) % tile_words;
        const uint64_t end = count + padding;
        for (uint64_t word = lane_number() * lane_words; word < end; word += tile_words) {
            const uint64_t mine = offset + 4 * (word - padding);
            if (word + 2 * tile_words < end) {
                text.prefetch(mine + 2 * tile_bytes());
            }
            if (word + lane_words > padding) {
                const auto words = text.template read<lane_words + (Shifts > 1 ? 2 : 0)>(mine);
                const auto absent = static_cast<uint32_t>(larger(padding, word) - word);
                add<0>(words, absent);
                if constexpr (Hashes > 1) {
                    add<1>(words, absent);
                }
            }
        }
        CPRIM_UNROLL
        for (unsigned shift = 0; shift < Shifts; ++shift) {
            hash[0][shift] = shuffle_word(Hash<0>::join_lanes(hash[0][shift]), wave_size() - 1);
            if constexpr (Hashes > 1) {
                hash[1][shift] = shuffle_word(Hash<1>::join_lanes(hash[1][shift]), wave_size() - 1);
            }
        }
    }

    uint32_t hash[Hashes][Shifts] = {};

private:
    template <unsigned Which, class Loaded>
    CPRIM_DEVICE void add(const Loaded &words, uint32_t absent) {
        using H = Hash<Which>;
        const uint32_t tile_power = wave_size() == 32 ? H::template base_to<32 * lane_words>
                                                      : H::template base_to<64 * lane_words>;
        CPRIM_UNROLL
        for (unsigned shift = 0; shift < Shifts; ++shift) {
            uint32_t own = 0;
            CPRIM_UNROLL
            for (unsigned i = 0; i < lane_words; ++i) {
                const uint32_t digit = i < absent ? 0 : H::digit(words.at(4 * i + shift * Step));
                own = reduce(uint64_t{own} * H::base + digit);
            }
            hash[Which][shift] = multiply_add(hash[Which][shift], tile_power, own);
        }
    }
};

} // namespace cprim::search
