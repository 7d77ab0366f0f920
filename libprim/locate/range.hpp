// The scalars that stand in a relation to some member of a set are one range of ranks: x is less
// than some member just when it is less than the greatest. Only equality with several is not.
#pragma once

#include "locate/runs.hpp"
#include "runtime/number.hpp"

#include <cprim/detail/view.hpp>

namespace cprim::locate {

template <class Word>
CPRIM_DEVICE Word rank_of(Word scalar, const cprim_comparison &how) {
    return order_key(how.fold_case ? fold_letter(scalar) : scalar, how.format);
}

struct RangeStorage {
    unsigned long long least, most;
    uint32_t has_nan;
};

// The ranks from `low` to low + span, wrapping round.
template <class Word>
struct RankRange {
    Word low, span;
    bool is_empty;

    CPRIM_DEVICE bool contains(Word rank) const {
        return !is_empty && static_cast<Word>(rank - low) <= span;
    }
};

// For any comparison but equality. The whole block calls it.
template <class Word>
CPRIM_DEVICE RankRange<Word> accepted_range(const cprim_locate_job &job, RangeStorage &storage) {
    if (threadIdx.x == 0) {
        storage = {nowhere, 0, 0};
    }
    __syncthreads();
    for (uint64_t i = threadIdx.x; i < job.key.count; i += blockDim.x) {
        const Word member = load<Word>(item_address(job.key, i));
        if (is_nan(member, job.how.format)) {
            atomicOr(&storage.has_nan, 1U);
        } else {
            const unsigned long long rank = rank_of(member, job.how);
            atomicMin(&storage.least, rank);
            atomicMax(&storage.most, rank);
        }
    }
    __syncthreads();

    constexpr auto all = static_cast<Word>(~Word{0});
    const auto least = static_cast<Word>(storage.least);
    const auto most = static_cast<Word>(storage.most);
    if ((job.how.accepted & CPRIM_UNORDERED) != 0) {
        const bool excepts_one = storage.has_nan == 0 && least == most;
        return {static_cast<Word>(most + 1), static_cast<Word>(excepts_one ? all - 1 : all), false};
    }
    // NaNs rank outside the infinities.
    const auto top = job.how.format.infinity != 0
                         ? order_key(static_cast<Word>(job.how.format.infinity), job.how.format)
                         : all;
    const auto bottom = static_cast<Word>(job.how.format.infinity != 0 ? 0 - top : 0);
    const bool is_strict = (job.how.accepted & CPRIM_EQUAL) == 0;
    const bool takes_less = (job.how.accepted & CPRIM_LESS) != 0;
    const Word low = takes_less ? bottom : least;
    const Word high = takes_less ? most : top;
    return {static_cast<Word>(is_strict && !takes_less ? low + 1 : low),
            static_cast<Word>(high - low - (is_strict ? 1 : 0)),
            storage.least > storage.most || (is_strict && low == high)};
}

} // namespace cprim::locate
