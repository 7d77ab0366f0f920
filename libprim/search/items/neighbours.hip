// The classifier that compares each packed item with the next.
#include "search/items/packed.hpp"

namespace cprim::search {
namespace {

// A tuple comes here only for CPRIM_EQ and CPRIM_NE, and one of integers may be cut into any
// fields.
template <class Word, unsigned Fields>
class NeighbourClassifier : public PackedClassifier<sizeof(Word) * Fields, true> {
    using Base = PackedClassifier<sizeof(Word) * Fields, true>;
    using Fetched = typename Base::Fetched;

public:
    static constexpr bool finds_runs = false;
    using Storage = NoStorage;

    CPRIM_DEVICE NeighbourClassifier(const cprim_item_job &job, Storage & /*none*/) : Base(job) {}

    CPRIM_DEVICE uint32_t passing(const Fetched &fetched, Places /*any*/) const {
        const cprim_item_job &job = this->job_;
        const bool is_negated = (job.how.accepted & CPRIM_UNORDERED) != 0;
        if constexpr (Fields == 1) {
            if (job.how.accepted != CPRIM_EQUAL && !is_negated) {
                return job.how.format.infinity != 0 ? in_order<(sizeof(Word) > 1)>(fetched)
                                                    : in_order<false>(fetched);
            }
        }
        const uint32_t differing = job.how.format.infinity != 0 ? differ(fetched, job.how.format)
                                                                : differ(fetched, {0, 0});
        return is_negated ? differing : differing ^ low_bits(Base::items);
    }

private:
    // Every order is "less" or its negation, on ranks that may be turned upside down.
    template <bool Float>
    CPRIM_DEVICE uint32_t in_order(const Fetched &fetched) const {
        using Wide = decltype(fetched.template scalar<Word>(0));
        const uint32_t accepted = this->job_.how.accepted;
        const cprim_number_format format = top_aligned<Word>(this->job_.how.format);
        const bool is_strict = (accepted & CPRIM_EQUAL) == 0;
        const Wide turn = ((accepted & CPRIM_GREATER) != 0) == is_strict ? ~Wide{0} : 0;
        const Wide flip = Float ? turn : turn ^ static_cast<Wide>(format.sign);
        uint32_t less = 0;
        uint32_t nans = 0;
        Wide previous = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i <= Base::items; ++i) {
            const Wide bits = fetched.template scalar<Word>(i);
            const Wide rank = (Float ? float_order_key(bits) : bits) ^ flip;
            if (i > 0 && previous < rank) {
                less |= 1U << (i - 1);
            }
            if constexpr (Float) {
                nans |= is_nan(bits, format) ? 1U << i : 0;
            }
            previous = rank;
        }
        return (is_strict ? less : less ^ low_bits(Base::items)) & ~(nans | nans >> 1);
    }

    CPRIM_DEVICE uint32_t differ(const Fetched &fetched, const cprim_number_format &format) const {
        if constexpr (sizeof(Word) == 1) {
            return small_items_differ(this->job_.how.fold_case ? folded(fetched) : fetched, {});
        } else if constexpr (sizeof(Word) == 2) {
            return small_items_differ(fetched, format);
        } else {
            uint32_t differing = 0;
            CPRIM_UNROLL
            for (unsigned i = 0; i < Base::items * Fields; ++i) {
                const bool equal = are_equal(fetched.template scalar<Word>(i),
                                             fetched.template scalar<Word>(i + Fields), format);
                differing |= equal ? 0 : 1U << i / Fields;
            }
            return differing;
        }
    }

    static CPRIM_DEVICE uint32_t small_items_differ(const Fetched &fetched,
                                                    const cprim_number_format &format) {
        const uint32_t infinities = static_cast<uint32_t>(format.infinity) * 0x10001;
        uint32_t differing = 0;
        CPRIM_UNROLL
        for (unsigned i = 1; i <= lane_words; ++i) {
            const uint32_t word = fetched.word[lane_words - i];
            const uint32_t next = fetched.word[lane_words - i + 1];
            const uint32_t wrong = word ^ __funnelshift_r(word, next, 8 * sizeof(Word));
            // A float's sign counts unless it is a zero, and a NaN differs from everything.
            const uint32_t not_zero = low_bits_carried<sizeof(Word)>(word);
            const uint32_t by_top_bit =
                format.infinity != 0 ? (wrong & not_zero) | (not_zero - infinities) : wrong;
            differing = push_top_bits<sizeof(Word)>(
                differing, low_bits_carried<sizeof(Word)>(wrong) | by_top_bit);
        }
        return differing;
    }

    static CPRIM_DEVICE Fetched folded(Fetched fetched) {
        CPRIM_UNROLL
        for (uint32_t &word : fetched.word) {
            word = fold_letters(word);
        }
        return fetched;
    }
};

} // namespace
} // namespace cprim::search

hipError_t cprim_sweep_neighbours(const cprim_item_job *job, hipStream_t stream) {
    using namespace cprim::search;
    const cprim_comparison &how = job->how;
    if (how.item_bytes == 16) {
        return launch_sweep<NeighbourClassifier<uint64_t, 2>>(job, stream);
    }
    if (how.fields == 2 && how.format.infinity != 0) {
        return launch_sweep<NeighbourClassifier<uint32_t, 2>>(job, stream);
    }
    return cprim::with_word(how.item_bytes, [&](auto word) {
        return launch_sweep<NeighbourClassifier<decltype(word), 1>>(job, stream);
    });
}
