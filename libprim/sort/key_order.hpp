#pragma once

#include "device/number.hpp"
#include "sort/key_order.h"

#include <type_traits>

namespace cprim::sort {

using namespace detail;

// GPUs have no narrower registers.
template <class Scalar>
using WordOf = std::conditional_t<sizeof(Scalar) == 8, uint64_t, uint32_t>;

template <class Word>
CPRIM_DEVICE Word integer_key(Word bits, const cprim_key_order &order) {
    return bits ^ static_cast<Word>(order.flip);
}

// With IsFull, the float is known to fill the word.
template <class Word, bool IsFull = false>
CPRIM_DEVICE Word float_key(Word bits, const cprim_key_order &order) {
    const bool is_negative = IsFull ? static_cast<std::make_signed_t<Word>>(bits) < 0
                                    : bits >= static_cast<Word>(order.sign);
    Word key = is_negative ? static_cast<Word>(order.negative_base) - bits
                           : static_cast<Word>(order.positive_base) + bits;
    if (!IsFull) {
        key &= static_cast<Word>(order.mask);
    }
    return integer_key(smaller(key, static_cast<Word>(order.highest)), order);
}

template <class Word>
CPRIM_DEVICE Word key_of(Word bits, const cprim_key_order &order) {
    return order.is_float ? float_key(bits, order) : integer_key(bits, order);
}

// Bits that have that key. In an order without ties, no others do.
template <class Word>
CPRIM_DEVICE Word bits_of(Word key, const cprim_key_order &order) {
    const Word ascending = integer_key(key, order);
    const Word of_float = ascending >= static_cast<Word>(order.positive_base)
                              ? ascending - static_cast<Word>(order.positive_base)
                              : ~Word{0};
    // Past the positive NaNs come the negative ones.
    const bool is_negative = of_float >= static_cast<Word>(order.sign);
    const Word negative =
        (static_cast<Word>(order.negative_base) - ascending) & static_cast<Word>(order.mask);
    return !order.is_float ? ascending : is_negative ? negative : of_float;
}

// Calls `body` with a function from bits to keys. A loop in it then pays for floats only if it has
// them.
template <class Scalar, bool IsFull = sizeof(Scalar) >= 4, class Body>
CPRIM_FLATTEN CPRIM_DEVICE void with_key_function(const cprim_key_order &order, Body body) {
    using Word = WordOf<Scalar>;
    if (order.is_float && sizeof(Scalar) > 1) {
        body([&](Word bits) { return float_key<Word, IsFull>(bits, order); });
    } else {
        body([&](Word bits) { return integer_key(bits, order); });
    }
}

CPRIM_DEVICE uint64_t field_key(const unsigned char *item, uint32_t field,
                                const cprim_key_order &order) {
    return key_of(load_scalar(item + field * order.bytes, order.bytes), order);
}

// Negative if `a` comes first, and 0 if the two are equal in the fields from `first` up to `end`.
CPRIM_DEVICE int compare_fields(const unsigned char *a, const unsigned char *b, uint32_t first,
                                uint32_t end, const cprim_key_order &order) {
    CPRIM_NO_UNROLL
    for (uint32_t field = first; field < end; ++field) {
        const uint64_t left = field_key(a, field, order);
        const uint64_t right = field_key(b, field, order);
        if (left != right) {
            return left < right ? -1 : 1;
        }
    }
    return 0;
}

// Copies an item, scalar by scalar.
CPRIM_DEVICE void copy_fields(const cprim_out &out, uint64_t i, const unsigned char *from,
                              const cprim_key_order &order) {
    const uint32_t bytes = order.fields * order.bytes;
    unsigned char *const to = static_cast<unsigned char *>(out.data) + i * bytes;
    CPRIM_NO_UNROLL
    for (uint32_t at = 0; at < bytes; at += order.bytes) {
        store_scalar(to + at, order.bytes, load_scalar(from + at, order.bytes));
    }
}

} // namespace cprim::sort
