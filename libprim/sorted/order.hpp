// Every order that the sorted searches know is the unsigned order of keys, so their kernels are
// instantiated by the scalar's width alone.
#pragma once

#include "device/number.hpp"
#include "sorted/kernels.h"

#include <cprim/detail/view.hpp>
#include <type_traits>

namespace cprim::sorted {

using namespace detail;

// GPUs have no narrower registers.
template <class Word>
using Key = std::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;

// NumPy's order, or its reverse: the zeros share a key, and every NaN has the last.
template <class Word>
CPRIM_DEVICE Key<Word> key_of(Word bits, const cprim_order &order) {
    const auto last = static_cast<Word>(UINT64_MAX);
    const Word ascending = is_nan(bits, order.format) ? last : order_key(bits, order.format);
    return static_cast<Word>(ascending ^ static_cast<Word>(order.reversal));
}

// Whether the item at `a` comes before the one at `b`. The first fields that differ decide.
template <class Word>
struct FieldOrder {
    cprim_order order;

    CPRIM_DEVICE bool operator()(const unsigned char *a, const unsigned char *b) const {
        CPRIM_NO_UNROLL
        for (uint32_t at = 0; at < order.fields * sizeof(Word); at += sizeof(Word)) {
            const auto left = key_of(load<Word>(a + at), order);
            const auto right = key_of(load<Word>(b + at), order);
            if (left != right) {
                return left < right;
            }
        }
        return false;
    }
};

} // namespace cprim::sorted
