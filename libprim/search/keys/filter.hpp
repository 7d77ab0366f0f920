// A Bloom filter of grams: runs of up to 16 bytes from the keys' ends.
//
// The input's grams that end at every `stride` bytes are looked up. Wherever a key lies, one of
// those ends less than a stride before the key does, so the key enters the gram that ends at each
// such distance. Long keys can spare the bytes for a wide stride. Short ones cannot, so each class
// of keys has its own stride and size of gram, and one short key does not blunt the others' filter.
//
// A gram sets four bits of one word in each of two tables. The small one is read from shared
// memory, and the other only where that one says yes.
#pragma once

#include "device/select_bytes.hpp"
#include "search/keys/set.h"

#include <cprim/detail/wave.hpp>
#include <type_traits>

namespace cprim::keys {

using namespace detail;

constexpr uint32_t word_bytes = 4;

// A long key has a gram of 8 bytes at every distance within a word.
CPRIM_DEVICE uint32_t class_of(uint32_t key_bytes, uint32_t item_bytes) {
    return key_bytes + smaller(item_bytes, word_bytes) >= 8 + word_bytes
               ? uint32_t{CPRIM_LONG_KEY_CLASS}
               : smaller(key_bytes, word_bytes) - 1;
}

// What each table knows of a gram.
struct Gram {
    uint32_t sum, shared_sum;
};

// The gram that touches N words, and ends `end` bytes into words[N].
template <unsigned N>
CPRIM_DEVICE Gram gram_in(const uint32_t *words, uint32_t end, const cprim_key_class &of_class) {
    // The bytes of the first word that lie before the gram give way to its first byte.
    const uint32_t before = word_bytes * N - of_class.gram_bytes;
    const auto first_bytes = static_cast<uint32_t>(0x3333'3222'3211'3210 >> 16 * before & 0xffff);
    uint32_t word = select_bytes(words[0], words[1], first_bytes + 0x1111 * end);
    uint32_t sum = word;
    CPRIM_UNROLL
    for (unsigned i = 1; i < N; ++i) {
        word = select_bytes(words[i], words[i + 1], 0x3210 + 0x1111 * end);
        sum += word * (i == 1 ? 0x85ebca6b : i == 2 ? 0xc2b2ae35 : 0x27d4eb2f);
    }
    // A crowded table would pass every gram. So it gets only their last three bytes, which at least
    // tell input that has other letters than the keys.
    return {sum, N == 1 ? sum : select_bytes(sum, word, of_class.is_crowded ? 0x7765 : 0x3210)};
}

class GramHash {
public:
    CPRIM_DEVICE explicit GramHash(uint32_t sum) : product_(uint64_t{sum} * 0x9e3779b1) {}

    CPRIM_DEVICE uint32_t word_among(uint32_t words) const {
        return __umulhi(static_cast<uint32_t>(product_), words);
    }
    CPRIM_DEVICE uint32_t shared_bits() const { return bits_for(product_ >> 32); }
    CPRIM_DEVICE uint32_t global_bits() const { return bits_for(product_ >> 45); }

private:
    // A bit in each byte.
    static CPRIM_DEVICE uint32_t bits_for(uint64_t choice) {
        return select_bytes(0x08040201, 0x80402010, static_cast<uint32_t>(choice));
    }

    uint64_t product_;
};

// Calls `body` with the number of words that such a gram touches, as a constant.
template <class Body>
CPRIM_FLATTEN CPRIM_DEVICE auto with_gram_words(uint32_t gram_bytes, Body body) {
    return gram_bytes <= 4    ? body(std::integral_constant<unsigned, 1>{})
           : gram_bytes <= 8  ? body(std::integral_constant<unsigned, 2>{})
           : gram_bytes <= 12 ? body(std::integral_constant<unsigned, 3>{})
                              : body(std::integral_constant<unsigned, 4>{});
}

} // namespace cprim::keys
