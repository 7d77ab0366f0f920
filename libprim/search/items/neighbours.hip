// The classifier that compares each packed item with the next.
#include "search/items/packed.hpp"

namespace cprim::search {
namespace {

// A tuple comes here only for CPRIM_EQ and CPRIM_NE.
template <class Word, unsigned ItemBytes = sizeof(Word)>
class NeighbourClassifier : public PackedClassifier<ItemBytes, true> {
    using Base = PackedClassifier<ItemBytes, true>;
    using Fetched = typename Base::Fetched;

public:
    static constexpr bool finds_runs = false;
    using Storage = NoStorage;

    CPRIM_DEVICE NeighbourClassifier(const cprim_item_job &job, Storage & /*none*/) : Base(job) {}

    CPRIM_DEVICE uint32_t passing(const Fetched &fetched, Places /*any*/) const {
        const cprim_comparison &how = this->job_.how;
        const bool is_negated = (how.accepted & CPRIM_UNORDERED) != 0;
        if (ItemBytes == sizeof(Word) && how.accepted != CPRIM_EQUAL && !is_negated) {
            return how.format.infinity != 0 ? in_order<(sizeof(Word) > 1)>(fetched)
                                            : in_order<false>(fetched);
        }
        const Fetched words = this->input_.canonical(fetched);
        Words<lane_words> wrong;
        CPRIM_UNROLL
        for (unsigned i = 0; i < lane_words; ++i) {
            wrong.word[i] = words.word[i] ^ words.at(4 * i + ItemBytes);
        }
        if (how.each.sign != 0) {
            CPRIM_UNROLL
            for (unsigned i = 0; i < lane_words; i += 2) {
                wrong.set_pair(i, wrong.pair(i) | nan_signs(fetched.pair(i), how.each));
            }
        }
        return nonzero_items<ItemBytes>([&](unsigned i) { return wrong.word[i]; }) ^
               (is_negated ? 0 : low_bits(Base::items));
    }

private:
    // Every order is "less" or its negation, on ranks that may be turned upside down.
    template <bool Float>
    CPRIM_DEVICE uint32_t in_order(const Fetched &fetched) const {
        using Wide = decltype(top_aligned<Word>(fetched, 0));
        const uint32_t accepted = this->job_.how.accepted;
        constexpr unsigned shift = 8 * (sizeof(Wide) - sizeof(Word));
        const cprim_number_format format{this->job_.how.format.sign << shift,
                                         this->job_.how.format.infinity << shift};
        const bool is_strict = (accepted & CPRIM_EQUAL) == 0;
        const Wide turn = ((accepted & CPRIM_GREATER) != 0) == is_strict ? ~Wide{0} : 0;
        const Wide flip = Float ? turn : turn ^ static_cast<Wide>(format.sign);
        uint32_t less = 0;
        uint32_t nans = 0;
        Wide previous = 0;
        CPRIM_UNROLL
        for (unsigned i = 0; i <= Base::items; ++i) {
            const Wide bits = top_aligned<Word>(fetched, i);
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
};

} // namespace
} // namespace cprim::search

hipError_t cprim_sweep_neighbours(const cprim_item_job *job, hipStream_t stream) {
    using namespace cprim::search;
    const cprim_comparison &how = job->how;
    if (how.item_bytes == 16) {
        return launch_sweep<NeighbourClassifier<uint64_t, 16>>(job, stream);
    }
    return cprim::with_word(how.item_bytes, [&](auto word) {
        return launch_sweep<NeighbourClassifier<decltype(word)>>(job, stream);
    });
}
