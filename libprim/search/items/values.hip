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
            const Wide bits = top_aligned<Word>(fetched, i);
            if ((Float ? float_order_key(bits) : bits) - low_ <= span_) {
                passed |= 1U << i;
            }
        }
        return passed;
    }

    Wide low_, span_;
    uint32_t possible_;
};

template <unsigned ItemBytes>
class EqualClassifier : public PackedClassifier<ItemBytes> {
    using Base = PackedClassifier<ItemBytes>;

public:
    static constexpr bool finds_runs = true;
    using Storage = NoStorage;

    CPRIM_DEVICE EqualClassifier(const cprim_item_job &job, Storage & /*none*/)
        : Base(job), value_(Base::member(0)),
          negation_(job.how.accepted == CPRIM_EQUAL ? low_bits(Base::items) : 0) {
        value_.word[0] *= ~0U / low_bits(8 * ItemBytes);
        // A mask is cheaper than making the input canonical: a bit is ignored if flipping it
        // changes nothing.
        const uint64_t flips = job.how.fold_case ? 0x2020202020202020 : job.how.each.sign;
        ignored_.set_pair(0, flips);
        ignored_.set_pair(2, flips);
        ignored_ = ignored_ ^ value_ ^ this->input_.canonical(value_ ^ ignored_);
        has_nan_ = leading_zero_bytes(this->input_.canonical(value_) ^ value_) < vector_bytes;
    }

    CPRIM_DEVICE uint32_t passing(const typename Base::Fetched &fetched, Places /*any*/) const {
        const uint32_t differing = nonzero_items<ItemBytes>([&](unsigned i) {
            return (fetched.word[i] ^ value_.word[i % Base::item_words]) &
                   ~ignored_.word[i % Base::item_words];
        });
        return (differing | (has_nan_ ? low_bits(Base::items) : 0)) ^ negation_;
    }

private:
    Vector value_, ignored_;
    uint32_t negation_;
    bool has_nan_;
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
