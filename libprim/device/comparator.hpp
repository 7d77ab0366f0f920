// The built-in comparisons, on items of any view. `Word` is the unsigned type as wide as the
// scalar.
//
// A scalar's rank is a word whose unsigned order is the scalar's. The scalars that stand in a
// relation to a given one are then one range of ranks, and so are those that stand in it to some
// member of a set: x is less than some member just when it is less than the greatest.
#pragma once

#include "device/number.hpp"
#include "runtime/comparison.h"

#include <type_traits>

namespace cprim::detail {

// The ranks from `low` to low + span, wrapping round.
template <class Word>
struct RankRange {
    Word low, span;
    bool is_empty;

    CPRIM_DEVICE bool contains(Word rank) const {
        return !is_empty && static_cast<Word>(rank - low) <= span;
    }
};

template <class Word>
CPRIM_DEVICE Word rank_of(Word scalar, const cprim_comparison &how) {
    if constexpr (sizeof(Word) == 1) {
        scalar = how.fold_case ? fold_letter(scalar) : scalar;
    }
    return order_key(scalar, how.format);
}

// The same for a scalar of any width.
CPRIM_DEVICE uint64_t rank_at(const unsigned char *address, const cprim_comparison &how) {
    const uint64_t bits = load_scalar(address, how.scalar_bytes);
    return order_key(how.fold_case ? fold_letter(bits) : bits, how.format) &
           ~uint64_t{0} >> (64 - 8 * how.scalar_bytes);
}

// How one item stands to another. The first fields that are not equal decide.
CPRIM_DEVICE uint32_t relation(const unsigned char *left, const unsigned char *right,
                               const cprim_comparison &how) {
    CPRIM_NO_UNROLL
    for (uint32_t at = 0; at < how.item_bytes; at += how.scalar_bytes) {
        if (is_nan(load_scalar(left + at, how.scalar_bytes), how.format) ||
            is_nan(load_scalar(right + at, how.scalar_bytes), how.format)) {
            return CPRIM_UNORDERED;
        }
        const uint64_t a = rank_at(left + at, how);
        if (const uint64_t b = rank_at(right + at, how); a != b) {
            return a < b ? CPRIM_LESS : CPRIM_GREATER;
        }
    }
    return CPRIM_EQUAL;
}

// For a set whose numbers rank from `least` to `most`; if it has none, least > most.
template <class Word>
CPRIM_DEVICE RankRange<Word> accepted_ranks(const cprim_comparison &how, uint32_t accepted,
                                            Word least, Word most, bool has_nan) {
    constexpr auto all = static_cast<Word>(~Word{0});
    const bool is_strict = (accepted & CPRIM_EQUAL) == 0;
    if ((accepted & CPRIM_UNORDERED) != 0) {
        const bool excepts_one = is_strict && !has_nan && least == most;
        return {static_cast<Word>(most + 1), static_cast<Word>(excepts_one ? all - 1 : all), false};
    }
    // NaNs rank outside the infinities.
    const bool is_float = how.format.infinity != 0;
    const Word top = is_float ? order_key(static_cast<Word>(how.format.infinity), how.format) : all;
    const bool takes_less = (accepted & CPRIM_LESS) != 0;
    const Word low = takes_less ? static_cast<Word>(is_float ? 0 - top : 0) : least;
    const Word high = (accepted & CPRIM_GREATER) != 0 ? top : most;
    return {static_cast<Word>(is_strict && !takes_less ? low + 1 : low),
            static_cast<Word>(high - low - (is_strict ? 1 : 0)),
            least > most || (is_strict && low == high)};
}

// A comparator, as <cprim/detail/search/generic.hpp> has it. A range decides for a scalar, and
// rules out most tuples by their first field.
template <class Word, bool MayFold = sizeof(Word) == 1>
class FieldComparator {
    // A narrow scalar moves to the top of a word, where sums wrap round by themselves.
    using Wide = std::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;
    static constexpr unsigned shift = 8 * (sizeof(Wide) - sizeof(Word));

public:
    static constexpr uint32_t packed_stride = sizeof(Word);

    struct Item {
        const unsigned char *address;
        Word first;
    };
    struct Condition {
        const unsigned char *key_item; // null if nothing satisfies it
        Wide low, span;
    };

    CPRIM_DEVICE explicit FieldComparator(const cprim_comparison &how) : how_(how) {}

    static CPRIM_DEVICE Item read(const unsigned char *address) {
        return {address, load<Word>(address)};
    }

    CPRIM_DEVICE Condition condition(const unsigned char *key_item) const {
        const Word first = load<Word>(key_item);
        const bool has_nan = is_nan(first, how_.format);
        const Word rank = rank_of(first, how_);
        // In a tuple, equal first fields leave the decision to the later ones.
        const RankRange<Word> range =
            accepted_ranks<Word>(how_, how_.accepted | (how_.fields > 1 ? CPRIM_EQUAL : 0),
                                 has_nan ? 1 : rank, has_nan ? 0 : rank, has_nan);
        const auto sign = static_cast<Word>(how_.format.sign);
        Word low = range.low;
        Word span = range.span;
        // may_hold() ranks -0 below +0, and so each negative float one lower than order_key does.
        if (how_.format.infinity != 0 && static_cast<Word>(span + 1) != 0) {
            const auto high = static_cast<Word>(low + span);
            low = static_cast<Word>(low - (low <= sign ? 1 : 0));
            span = static_cast<Word>(high - (high < sign ? 1 : 0) - low);
        }
        return {range.is_empty ? nullptr : key_item, static_cast<Wide>(low ^ sign) << shift,
                Wide{span} << shift};
    }

    CPRIM_DEVICE bool may_hold(const Condition &condition, const Item &item) const {
        Word bits = item.first;
        if constexpr (MayFold) {
            bits = how_.fold_case ? fold_letter(bits) : bits;
        }
        Wide rank = Wide{bits} << shift;
        if constexpr (sizeof(Word) > 1) {
            const Wide magnitude =
                how_.format.infinity != 0 ? static_cast<Wide>(how_.format.sign - 1) << shift : 0;
            const auto negative =
                static_cast<std::make_signed_t<Wide>>(rank) >> (8 * sizeof rank - 1);
            rank ^= static_cast<Wide>(negative) & magnitude;
        }
        return condition.key_item != nullptr && rank - condition.low <= condition.span;
    }

    CPRIM_DEVICE bool holds(const Condition &condition, const Item &item) const {
        return may_hold(condition, item) &&
               (is_exact() ||
                (relation(item.address, condition.key_item, how_) & how_.accepted) != 0);
    }

    CPRIM_DEVICE bool is_exact() const { return how_.fields == 1; }
    CPRIM_DEVICE bool is_order() const {
        return how_.accepted != CPRIM_EQUAL && (how_.accepted & CPRIM_UNORDERED) == 0;
    }
    static CPRIM_DEVICE uint64_t breadth(const Condition &condition) {
        return condition.key_item != nullptr ? condition.span : 0;
    }

private:
    const cprim_comparison &how_;
};

} // namespace cprim::detail
