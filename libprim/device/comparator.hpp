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

template <class Word>
CPRIM_DEVICE Word rank_of(Word scalar, const cprim_comparison &how) {
    const auto folded = static_cast<Word>(fold_letters(static_cast<uint32_t>(scalar)));
    return order_key(how.fold_case ? folded : scalar, how.format);
}

// The same for a scalar of any width.
CPRIM_DEVICE uint64_t rank_at(const unsigned char *address, const cprim_comparison &how) {
    return rank_of(load_scalar(address, how.scalar_bytes), how) &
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

// A narrow scalar moves to the top of a word, where sums wrap round by themselves.
template <class Word>
using Wide = std::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;
template <class Word>
constexpr unsigned top_shift = 8 * (sizeof(Wide<Word>) - sizeof(Word));

// A quick form of such a scalar's rank. It leaves the sign's bit to be flipped, and puts -0 below
// +0, and so each negative float one lower.
template <class Word>
CPRIM_DEVICE Wide<Word> quick_rank(Wide<Word> top, const cprim_number_format &format) {
    const uint64_t magnitude = sizeof(Word) > 1 && format.infinity != 0 ? format.sign - 1 : 0;
    const auto negative = static_cast<std::make_signed_t<Wide<Word>>>(top) >> (8 * sizeof top - 1);
    return top ^
           static_cast<Wide<Word>>(static_cast<uint64_t>(negative) & magnitude << top_shift<Word>);
}

// The quick ranks from `low` to low + span, wrapping round.
template <class Word>
struct RankRange {
    Wide<Word> low, span;
    bool is_empty;
};

// For a set whose numbers rank from `least` to `most`; if it has none, least > most.
template <class Word>
CPRIM_DEVICE RankRange<Word> accepted_ranks(const cprim_number_format &format, uint32_t accepted,
                                            Word least, Word most, bool has_nan) {
    const auto sign = static_cast<Word>(format.sign);
    const bool is_float = format.infinity != 0;
    const auto lowest = [&](Word rank) { return rank - (is_float && rank <= sign ? 1U : 0U); };
    const auto highest = [&](Word rank) { return rank - (is_float && rank < sign ? 1U : 0U); };
    const auto between = [&](uint64_t low, uint64_t high, bool is_empty) {
        return RankRange<Word>{static_cast<Wide<Word>>((low ^ sign) << top_shift<Word>),
                               static_cast<Wide<Word>>((high - low) << top_shift<Word>), is_empty};
    };
    const bool is_strict = (accepted & CPRIM_EQUAL) == 0;
    if ((accepted & CPRIM_UNORDERED) != 0) {
        return is_strict && !has_nan && least == most
                   ? between(highest(most) + 1, lowest(most) - 1, false)
                   : between(1, 0, false);
    }
    // NaNs rank outside the infinities.
    const auto top = static_cast<Word>(is_float ? format.infinity | format.sign : ~0ULL);
    const auto bottom = static_cast<Word>(is_float ? 0 - top : 0);
    const bool takes_less = (accepted & CPRIM_LESS) != 0;
    const uint64_t from = is_strict ? highest(least) + 1 : lowest(least);
    const uint64_t to = is_strict ? lowest(most) - 1 : highest(most);
    return between(takes_less ? lowest(bottom) : from, (accepted & CPRIM_GREATER) != 0 ? top : to,
                   least > most || (is_strict && (takes_less ? most == bottom : least == top)));
}

// A comparator, as <cprim/detail/search/generic.hpp> has it. A range decides for a scalar, and
// rules out most tuples by their first field.
template <class Word, bool MayFold = sizeof(Word) == 1>
class FieldComparator {
public:
    static constexpr uint32_t packed_stride = sizeof(Word);

    struct Item {
        const unsigned char *address;
        Word first;
    };
    struct Condition {
        const unsigned char *key_item; // null if nothing satisfies it
        Wide<Word> low, span;
    };

    CPRIM_DEVICE explicit FieldComparator(const cprim_comparison &how) : how_(how) {}

    static CPRIM_DEVICE Item read(const unsigned char *address) {
        return {address, load<Word>(address)};
    }

    // In a tuple, equal first fields leave the decision to the later ones.
    CPRIM_DEVICE Condition condition(const unsigned char *key_item) const {
        const Word first = load<Word>(key_item);
        const bool has_nan = is_nan(first, how_.format);
        const Word rank = rank_of(first, how_);
        const RankRange<Word> range =
            accepted_ranks<Word>(how_.format, how_.accepted | (is_exact() ? 0 : CPRIM_EQUAL),
                                 has_nan ? 1 : rank, has_nan ? 0 : rank, has_nan);
        return {range.is_empty ? nullptr : key_item, range.low, range.span};
    }

    CPRIM_DEVICE bool may_hold(const Condition &condition, const Item &item) const {
        const Wide<Word> bits = MayFold && how_.fold_case ? rank_of(item.first, how_) : item.first;
        const Wide<Word> rank = quick_rank<Word>(bits << top_shift<Word>, how_.format);
        return condition.key_item != nullptr && rank - condition.low <= condition.span;
    }

    CPRIM_DEVICE bool holds(const Condition &condition, const Item &item) const {
        return may_hold(condition, item) &&
               (is_exact() ||
                (relation(item.address, condition.key_item, how_) & how_.accepted) != 0);
    }

    CPRIM_DEVICE bool is_exact() const { return how_.fields == 1; }
    CPRIM_DEVICE bool is_order() const { return how_.is_order; }
    static CPRIM_DEVICE uint64_t accepted_values(const Condition &condition) {
        return condition.key_item != nullptr ? condition.span : 0;
    }

private:
    const cprim_comparison &how_;
};

} // namespace cprim::detail
