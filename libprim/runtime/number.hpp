// Scalars of any type as unsigned words, so that kernels are instantiated by width alone.
#pragma once

#include "runtime/view.h"

#include <cprim/detail/wave.hpp>

namespace cprim {

template <class Word>
CPRIM_DEVICE Word magnitude_of(Word bits, const cprim_number_format &format) {
    return static_cast<Word>(bits & ~static_cast<Word>(format.sign));
}

template <class Word>
CPRIM_DEVICE bool is_nan(Word bits, const cprim_number_format &format) {
    return format.infinity != 0 && magnitude_of(bits, format) > static_cast<Word>(format.infinity);
}

// An ASCII letter in lower case; any other byte as it is.
template <class Word>
CPRIM_DEVICE Word fold_letter(Word byte) {
    return static_cast<Word>(byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte);
}

// Maps numbers to words whose unsigned order is theirs. Both zeros map to the same word, and NaNs
// map outside the infinities, on the side of their sign.
template <class Word>
CPRIM_DEVICE Word order_key(Word bits, const cprim_number_format &format) {
    const auto sign = static_cast<Word>(format.sign);
    return static_cast<Word>(format.infinity != 0 && (bits & sign) != 0 ? 0 - bits : bits ^ sign);
}

} // namespace cprim
