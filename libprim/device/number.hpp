// Scalars of any type as unsigned words, so that kernels are instantiated by width alone.
#pragma once

#include "runtime/view.h"

#include <cprim/detail/wave.hpp>

namespace cprim {

CPRIM_DEVICE uint64_t load_scalar(const unsigned char *address, uint32_t bytes) {
    return bytes == 1   ? detail::load<uint8_t>(address)
           : bytes == 2 ? detail::load<uint16_t>(address)
           : bytes == 4 ? detail::load<uint32_t>(address)
                        : detail::load<uint64_t>(address);
}

// Calls `body` with a zero of the unsigned type that has `bytes` bytes.
template <class Body>
CPRIM_FLATTEN CPRIM_DEVICE void with_width(uint32_t bytes, Body body) {
    if (bytes == 4) {
        body(uint32_t{});
    } else if (bytes == 8) {
        body(uint64_t{});
    } else if (bytes == 1) {
        body(uint8_t{});
    } else {
        body(uint16_t{});
    }
}

CPRIM_DEVICE void store_scalar(unsigned char *address, uint32_t bytes, uint64_t bits) {
    with_width(bytes,
               [&](auto zero) { detail::store(address, static_cast<decltype(zero)>(bits)); });
}

template <class To, class From>
CPRIM_DEVICE To bit_cast(const From &from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

// A GPU has no instruction for division, and most items' sizes are powers of two.
CPRIM_DEVICE uint64_t divide(uint64_t amount, uint32_t part) {
    return (part & (part - 1)) == 0 ? amount >> detail::lowest_bit(part) : amount / part;
}

// Within two units in the last place. `value` is far from both ends of a float's range.
CPRIM_DEVICE float rough_reciprocal(float value) {
#ifdef __NVCC__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return 1 / value;
#endif
}

template <class Word>
CPRIM_DEVICE bool is_nan(Word bits, const cprim_number_format &format) {
    return format.infinity != 0 &&
           static_cast<Word>(bits & ~format.sign) > static_cast<Word>(format.infinity);
}

// For each NaN among the floats in `bits`, its sign's place. `each` is their format, repeated.
CPRIM_DEVICE uint64_t nan_signs(uint64_t bits, const cprim_number_format &each) {
    return ((bits & ~each.sign) + (~each.sign - each.infinity)) & each.sign;
}

// Puts the ASCII letters among a word's bytes in lower case.
CPRIM_DEVICE uint32_t fold_letters(uint32_t word) {
    constexpr uint32_t each = 0x01010101;
    const uint32_t ascii = word & 0x7f * each;
    const uint32_t capitals =
        (ascii + (0x80 - 'A') * each) & ~(ascii + (0x7f - 'Z') * each) & ~word;
    return word | (capitals & 0x80 * each) >> 2;
}

// Maps numbers to words whose unsigned order is theirs. Both zeros map to the same word, and NaNs
// map outside the infinities, on the side of their sign.
template <class Word>
CPRIM_DEVICE Word order_key(Word bits, const cprim_number_format &format) {
    const auto sign = static_cast<Word>(format.sign);
    return static_cast<Word>(format.infinity != 0 && (bits & sign) != 0 ? 0 - bits : bits ^ sign);
}

} // namespace cprim
