// The built-in comparisons on items of any view, field by field: a Test, as general.hpp has it.
// `Word` is the unsigned type as wide as the scalar.
#pragma once

#include "runtime/number.hpp"
#include "search/comparison.h"

#include <cprim/detail/search/general.hpp>
#include <type_traits>

namespace cprim::search {

// An item, with its first field at hand.
template <class Word>
struct Fields {
    const unsigned char *address;
    Word first;
};

// The ranks from `low` to low + span, wrapping round.
template <class Word>
struct Range {
    Word low, span;
};

// Whether an item's first field has its rank in a range, in four operations. It ranks -0 below +0,
// and so each negative float one lower than order_key does.
template <class Word>
class RangeFilter {
public:
    RangeFilter() = default;

    CPRIM_DEVICE RangeFilter(const cprim_comparison &how, const Range<Word> &range)
        : low_(range.low), span_(range.span), folds_(how.fold_case) {
        const auto sign = static_cast<Word>(how.format.sign);
        if (how.format.infinity != 0) {
            flipped_ = static_cast<Word>(sign - 1);
            if (static_cast<Word>(span_ + 1) != 0) {
                const auto high = static_cast<Word>(low_ + span_);
                low_ = static_cast<Word>(low_ - (low_ <= sign ? 1 : 0));
                span_ = static_cast<Word>(high - (high < sign ? 1 : 0) - low_);
            }
        }
        low_ ^= sign;
    }

    CPRIM_DEVICE bool passes(const Fields<Word> &item) const {
        Word bits = item.first;
        if constexpr (sizeof(Word) == 1) {
            bits = folds_ ? fold_letter(bits) : bits;
        } else {
            const auto negative =
                static_cast<std::make_signed_t<Word>>(bits) >> (8 * sizeof bits - 1);
            bits = static_cast<Word>(bits ^ (static_cast<Word>(negative) & flipped_));
        }
        return static_cast<Word>(bits - low_) <= span_;
    }

private:
    Word low_ = 0, span_ = 0, flipped_ = 0;
    bool folds_ = false;
};

template <class Word>
class FieldTest {
public:
    using Item = Fields<Word>;
    using Key = Item;
    using Filter = RangeFilter<Word>;

    CPRIM_DEVICE FieldTest(const cprim_comparison &how) : how_(how) {}

    static CPRIM_DEVICE Item read(const unsigned char *address) {
        return {address, load<Word>(address)};
    }
    static CPRIM_DEVICE Key read_key(const unsigned char *address) { return read(address); }

    CPRIM_DEVICE bool accepts(const Item &item, const Key &key) const {
        return (relation(item, key) & how_.accepted) != 0;
    }

    CPRIM_DEVICE Filter filter(const Key &key) const { return {how_, accepted_ranks(key.first)}; }

    CPRIM_DEVICE bool is_equality() const { return how_.accepted == CPRIM_EQUAL; }

    // For an order, ranks the key's first items by how few values satisfy them. The hardest is to
    // filter, and the next ones become the lanes' checks. For equality all are equally hard.
    template <class Matcher>
    CPRIM_DEVICE uint32_t choose_filter(Confirmer<Matcher> &confirmer,
                                        const Matcher &matcher) const {
        if (is_equality()) {
            return none;
        }
        const auto items = static_cast<uint32_t>(smaller(matcher.length(), CPRIM_HARDEST_OF_ITEMS));
        const uint32_t mine = threadIdx.x;
        const Word span = accepted_ranks(matcher.cell(smaller(mine, items - 1)).first).span;
        uint32_t harder = 0;
        CPRIM_NO_UNROLL
        for (uint32_t i = 0; i < items; ++i) {
            const Word other = wave_shuffle(span, i);
            harder += other < span || (other == span && i < mine) ? 1U : 0;
        }
        Team::sync();
        // The filter may pass too much, so its item is checked too, but last.
        if (const uint32_t count = confirmer.check_count(); mine < items && harder < count) {
            confirmer.set_check((harder + count - 1) % count, mine);
        }
        confirmer.keep_order();
        return confirmer.team.least(mine < items && harder == 0 ? mine : none);
    }

private:
    // Equal fields have equal ranks, and smaller fields smaller ranks.
    CPRIM_DEVICE Word rank(Word field) const {
        if constexpr (sizeof(Word) == 1) {
            field = how_.fold_case ? fold_letter(field) : field;
        }
        return order_key(field, how_.format);
    }

    // The first fields that are not equal decide.
    CPRIM_DEVICE uint32_t relation(const Item &left, const Item &right) const {
        Word a = left.first;
        Word b = right.first;
        CPRIM_NO_UNROLL
        for (uint32_t field = 1;; ++field) {
            if (is_nan(a, how_.format) || is_nan(b, how_.format)) {
                return CPRIM_UNORDERED;
            }
            if (rank(a) != rank(b)) {
                return rank(a) < rank(b) ? CPRIM_LESS : CPRIM_GREATER;
            }
            if (field == how_.fields) {
                return CPRIM_EQUAL;
            }
            a = load<Word>(left.address + field * sizeof(Word));
            b = load<Word>(right.address + field * sizeof(Word));
        }
    }

    // It may hold too much, but never too little.
    CPRIM_DEVICE Range<Word> accepted_ranks(Word field) const {
        constexpr auto top = static_cast<Word>(~Word{0});
        // In a tuple, equal first fields leave the decision to the later ones.
        const bool strict = (how_.accepted & CPRIM_EQUAL) == 0 && how_.fields == 1;
        const auto above = static_cast<Word>(rank(field) + (strict ? 1 : 0));
        const auto below = static_cast<Word>(rank(field) - (strict ? 1 : 0));
        switch (how_.accepted & (CPRIM_LESS | CPRIM_GREATER)) {
        case CPRIM_LESS:
            return {0, below};
        case CPRIM_GREATER:
            return {above, static_cast<Word>(top - above)};
        case CPRIM_LESS | CPRIM_GREATER:
            return {above,
                    static_cast<Word>(strict && !is_nan(field, how_.format) ? top - 1 : top)};
        default:
            return {rank(field), 0};
        }
    }

    const cprim_comparison &how_;
};

} // namespace cprim::search
