// Classifiers that compare packed items with a value held in registers.
#include "search/items/packed.hpp"
#include "search/items/range.hpp"

namespace cprim::search {
namespace {

template <class Word>
class RangeClassifier : public PackedClassifier<sizeof(Word)> {
    using Base = PackedClassifier<sizeof(Word)>;
    using Wide = std::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;

public:
    static constexpr bool finds_runs = true;
    using Storage = RangeStorage;

    CPRIM_DEVICE RangeClassifier(const cprim_item_job &job, Storage &storage) : Base(job) {
        const RankRange<Word> range = accepted_range<Word>(job, storage);
        // An integer's rank is its bits plus a constant, which the range can absorb.
        const auto bias = static_cast<Word>(is_float() ? 0 : job.how.format.sign);
        constexpr unsigned shift = 8 * (sizeof(Wide) - sizeof(Word));
        low_ = static_cast<Wide>(range.low ^ bias) << shift;
        span_ = Wide{range.span} << shift;
        possible_ = range.is_empty ? 0 : ~0U;
    }

    CPRIM_DEVICE uint32_t passing(const typename Base::Fetched &fetched, Places /*any*/) const {
        return (is_float() ? in_range<true>(fetched) : in_range<false>(fetched)) & possible_;
    }

private:
    CPRIM_DEVICE bool is_float() const { return this->job_.how.format.infinity != 0; }

    template <bool Float>
    CPRIM_DEVICE uint32_t in_range(const typename Base::Fetched &fetched) const {
        uint32_t passed = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i < Base::items; ++i) {
            const Wide bits = fetched.template scalar<Word>(i);
            if ((Float ? float_order_key(bits) : bits) - low_ <= span_) {
                passed |= 1U << i;
            }
        }
        return passed;
    }

    Wide low_, span_;
    uint32_t possible_;
};

// Equality is equality of bytes, but for the sign of a zero and the case of a letter.
template <unsigned ItemBytes>
class EqualClassifier : public PackedClassifier<ItemBytes> {
    using Base = PackedClassifier<ItemBytes>;

public:
    static constexpr bool finds_runs = true;
    using Storage = NoStorage;

    CPRIM_DEVICE EqualClassifier(const cprim_item_job &job, Storage & /*none*/)
        : Base(job),
          value_(pack_fields(job.how, [&](uint32_t field) { return key_field(job, 0, field); })),
          ignored_(pack_fields(job.how, [&](uint32_t field) { return free_bit(job, 0, field); })),
          certain_(has_nan(job, 0) ? low_bits(Base::items) : 0),
          negation_(job.how.accepted == CPRIM_EQUAL ? low_bits(Base::items) : 0) {
        if constexpr (ItemBytes < 4) {
            constexpr uint32_t each = top_bits<ItemBytes> >> (8 * ItemBytes - 1);
            value_.word[0] *= each;
            ignored_.word[0] *= each;
        }
    }

    CPRIM_DEVICE uint32_t passing(const typename Base::Fetched &fetched, Places /*any*/) const {
        uint32_t differing = 0;
        if constexpr (ItemBytes < 4) {
            CPRIM_UNROLL
            for (unsigned i = 1; i <= lane_words; ++i) {
                const uint32_t wrong = wrong_bits(fetched.word[lane_words - i], 0);
                differing =
                    push_top_bits<ItemBytes>(differing, low_bits_carried<ItemBytes>(wrong) | wrong);
            }
        } else {
            CPRIM_UNROLL
            for (unsigned i = 0; i < Base::items; ++i) {
                uint32_t wrong = 0;
                CPRIM_UNROLL
                for (unsigned j = 0; j < Base::item_words; ++j) {
                    wrong |= wrong_bits(fetched.word[i * Base::item_words + j], j);
                }
                differing |= wrong != 0 ? 1U << i : 0;
            }
        }
        return (differing | certain_) ^ negation_;
    }

private:
    CPRIM_DEVICE uint32_t wrong_bits(uint32_t bits, unsigned word) const {
        return (bits ^ value_.word[word]) & ~ignored_.word[word];
    }

    Vector value_, ignored_;
    uint32_t certain_; // these items differ, whatever their bits
    uint32_t negation_;
};

} // namespace
} // namespace cprim::search

using namespace cprim::search;

hipError_t cprim_sweep_range(const cprim_item_job *job, hipStream_t stream) {
    const uint32_t bytes = job->how.item_bytes;
    return (bytes == 2   ? launch_sweep<RangeClassifier<uint16_t>>
            : bytes == 4 ? launch_sweep<RangeClassifier<uint32_t>>
                         : launch_sweep<RangeClassifier<uint64_t>>)(job, stream);
}

hipError_t cprim_sweep_equal(const cprim_item_job *job, hipStream_t stream) {
    const uint32_t bytes = job->how.item_bytes;
    return (bytes == 1   ? launch_sweep<EqualClassifier<1>>
            : bytes == 2 ? launch_sweep<EqualClassifier<2>>
            : bytes == 4 ? launch_sweep<EqualClassifier<4>>
            : bytes == 8 ? launch_sweep<EqualClassifier<8>>
                         : launch_sweep<EqualClassifier<16>>)(job, stream);
}
