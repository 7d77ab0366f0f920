// Classifiers that compare packed items with a value held in registers.
#include "search/items/packed.hpp"

namespace cprim::search {
namespace {

// For any comparison but equality, a set of scalars is one range of ranks.
template <unsigned ItemBytes>
class RangeClassifier : public PackedClassifier<ItemBytes> {
    using Base = PackedClassifier<ItemBytes>;
    using Word = typename Base::Word;

public:
    CPRIM_DEVICE explicit RangeClassifier(const cprim_item_job &job) : Base(job) {
        struct Ranks {
            unsigned long long least, most;
        } own{static_cast<Word>(~Word{0}), 0};
        CPRIM_SHARED(Ranks, all);
        if (threadIdx.x == 0) {
            all = own;
        }
        __syncthreads();
        bool has_nan = false;
        for (uint64_t i = threadIdx.x; i < job.sweep.key.count; i += blockDim.x) {
            const Word member = load<Word>(item_address(job.sweep.key, i));
            const Word rank = rank_of(member, job.how);
            const bool is_number = !is_nan(member, job.how.format);
            own = is_number ? Ranks{smaller(own.least, rank), larger(own.most, rank)} : own;
            has_nan = has_nan || !is_number;
        }
        if (own.least <= own.most) {
            atomicMin(&all.least, own.least);
            atomicMax(&all.most, own.most);
        }
        has_nan = __syncthreads_or(has_nan) != 0;
        range_ = accepted_ranks(job.how.format, job.how.accepted, static_cast<Word>(all.least),
                                static_cast<Word>(all.most), has_nan);
    }

    CPRIM_DEVICE uint32_t passing(const LaneWords &fetched, uint64_t /*item*/) const {
        const LaneWords words = ItemBytes == 1 ? this->input_.canonical(fetched) : fetched;
        return range_.is_empty ? 0 : mask_of<Base::items>([&](unsigned i) {
            return quick_rank<Word>(Base::top(words, i), this->job_.how.format) - range_.low <=
                   range_.span;
        });
    }

private:
    RankRange<Word> range_;
};

template <unsigned ItemBytes>
class EqualClassifier : public PackedClassifier<ItemBytes> {
    using Base = PackedClassifier<ItemBytes>;

public:
    CPRIM_DEVICE explicit EqualClassifier(const cprim_item_job &job)
        : Base(job), value_(Base::member(0)),
          negation_(job.how.accepted == CPRIM_EQUAL ? low_bits(Base::items) : 0) {
        value_.word[0] *= ~0U / low_bits(8 * ItemBytes); // zeros follow the key's one item
        // A mask is cheaper than making the input canonical: a bit is ignored if flipping it
        // changes nothing.
        const uint64_t flips = job.how.fold_case ? 0x2020202020202020 : job.how.each.sign;
        ignored_.set_pair(0, flips);
        ignored_.set_pair(2, flips);
        ignored_ = ignored_ ^ value_ ^ this->input_.canonical(value_ ^ ignored_);
        has_nan_ = leading_zero_bytes(this->input_.canonical(value_) ^ value_) < vector_bytes;
    }

    CPRIM_DEVICE uint32_t passing(const LaneWords &fetched, uint64_t /*item*/) const {
        const auto words = LaneWords::of([&](unsigned i) {
            return (fetched.word[i] ^ value_.word[i % Base::item_words]) &
                   ~ignored_.word[i % Base::item_words];
        });
        return (nonzero_units<ItemBytes, 1>(words) | (has_nan_ ? low_bits(Base::items) : 0)) ^
               negation_;
    }

private:
    Vector value_, ignored_;
    uint32_t negation_;
    bool has_nan_;
};

} // namespace

extern "C" hipError_t cprim_sweep_range(const cprim_item_job *job, hipStream_t stream) {
    return launch_packed<RangeClassifier, 8>(job, stream);
}

extern "C" hipError_t cprim_sweep_equal(const cprim_item_job *job, hipStream_t stream) {
    return launch_packed<EqualClassifier>(job, stream);
}

} // namespace cprim::search
