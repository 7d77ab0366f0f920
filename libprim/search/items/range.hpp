// A set as one range of ranks, for any comparison but equality.
#pragma once

#include "device/comparator.hpp"
#include "search/items/job.h"

#include <cprim/detail/view.hpp>

namespace cprim::search {

using namespace detail;

struct RangeStorage {
    unsigned long long least, most;
};

// The whole block calls it.
template <class Word>
CPRIM_DEVICE RankRange<Word> accepted_range(const cprim_item_job &job, RangeStorage &storage) {
    RangeStorage own{static_cast<Word>(~Word{0}), 0};
    if (threadIdx.x == 0) {
        storage = own;
    }
    __syncthreads();
    bool has_nan = false;
    for (uint64_t i = threadIdx.x; i < job.sweep.key.count; i += blockDim.x) {
        const Word member = load<Word>(item_address(job.sweep.key, i));
        if (is_nan(member, job.how.format)) {
            has_nan = true;
        } else {
            const Word rank = rank_of(member, job.how);
            own = {smaller(own.least, rank), larger(own.most, rank)};
        }
    }
    if (own.least <= own.most) {
        atomicMin(&storage.least, own.least);
        atomicMax(&storage.most, own.most);
    }
    has_nan = __syncthreads_or(has_nan) != 0;
    return accepted_ranks(job.how, job.how.accepted, static_cast<Word>(storage.least),
                          static_cast<Word>(storage.most), has_nan);
}

} // namespace cprim::search
