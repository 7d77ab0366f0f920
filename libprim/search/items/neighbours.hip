// The classifier that compares each packed item with the next. A tuple comes here only for
// CPRIM_EQ and CPRIM_NE.
#include "search/items/packed.hpp"

namespace cprim::search {
namespace {

template <unsigned ItemBytes>
class NeighbourClassifier : public PackedClassifier<ItemBytes, ItemBytes == 16 ? 4 : 2> {
    using Base = PackedClassifier<ItemBytes, ItemBytes == 16 ? 4 : 2>;
    using Word = typename Base::Word;

public:
    using Base::Base;

    CPRIM_DEVICE uint32_t passing(const typename Base::Fetched &fetched, uint64_t /*item*/) const {
        const cprim_comparison &how = this->job_.how;
        const auto words = this->input_.canonical(fetched);
        if (ItemBytes < 16 && how.is_order) {
            return in_order(words);
        }
        LaneWords wrong =
            words.template from<0, lane_words>() ^ words.template from<ItemBytes, lane_words>();
        if (how.each.sign != 0) {
            CPRIM_UNROLL
            for (unsigned i = 0; i < lane_words; i += 2) {
                wrong.set_pair(i, wrong.pair(i) | nan_signs(fetched.pair(i), how.each));
            }
        }
        return nonzero_units<ItemBytes, 1>(wrong) ^
               (how.accepted == CPRIM_EQUAL ? low_bits(Base::items) : 0);
    }

private:
    // Every order is "less" or its negation, on ranks that may be turned upside down.
    CPRIM_DEVICE uint32_t in_order(const typename Base::Fetched &words) const {
        const cprim_comparison &how = this->job_.how;
        const cprim_number_format format{how.format.sign << top_shift<Word>,
                                         how.format.infinity << top_shift<Word>};
        const bool is_strict = (how.accepted & CPRIM_EQUAL) == 0;
        const uint64_t turn = ((how.accepted & CPRIM_GREATER) != 0) == is_strict ? ~0ULL : 0;
        const auto rank = [&](unsigned i) {
            return quick_rank<Word>(Base::top(words, i), how.format) ^
                   static_cast<Wide<Word>>(turn ^ format.sign);
        };
        const auto has_nan = [&](unsigned i) { return is_nan(Base::top(words, i), format); };
        const uint32_t less =
            mask_of<Base::items>([&](unsigned i) { return rank(i) < rank(i + 1); });
        const uint32_t nans =
            format.infinity != 0 ? mask_of<(ItemBytes > 1 ? Base::items + 1 : 1)>(has_nan) : 0;
        return (is_strict ? less : less ^ low_bits(Base::items)) & ~(nans | nans >> 1);
    }
};

} // namespace

extern "C" hipError_t cprim_sweep_neighbours(const cprim_item_job *job, hipStream_t stream) {
    return launch_packed<NeighbourClassifier>(job, stream);
}

} // namespace cprim::search
