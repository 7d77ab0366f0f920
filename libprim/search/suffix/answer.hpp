// From the threads' best repeats to a row's outputs. Each of these is called by the whole block.
#pragma once

#include "search/suffix/row.hpp"

namespace cprim::search {

CPRIM_DEVICE cprim_repeat best_of_block(const BestRepeat &best) {
    return block_reduce<CPRIM_SUFFIX_THREADS>(
        best.repeat, [&](cprim_repeat a, cprim_repeat b) { return best.better(a, b); });
}

CPRIM_DEVICE cprim_repeat best_of_parts(const cprim_suffix_job &job, uint64_t number) {
    BestRepeat best{job.takes_latest};
    for (uint32_t part = threadIdx.x; part < job.parts; part += blockDim.x) {
        const cprim_repeat repeat = job.best[number * job.parts + part];
        best.offer(repeat.length, repeat.shift);
    }
    return best_of_block(best);
}

template <class T>
CPRIM_DEVICE void write_answer(const cprim_suffix_job &job, uint64_t number, const Range &row,
                               cprim_repeat repeat) {
    const bool is_found = repeat.length >= job.shortest;
    const T *const following = static_cast<const T *>(job.input.items.data) + row.end;
    for (uint64_t i = threadIdx.x; i < job.draft_items; i += blockDim.x) {
        static_cast<T *>(job.drafts.data)[number * job.draft_items + i] =
            is_found && i < repeat.shift ? load<T>(following - repeat.shift + i)
                                         : static_cast<T>(-1);
    }
    if (threadIdx.x == 0 && job.positions.data != nullptr) {
        store_position(job.positions, number,
                       is_found             ? row.size() - repeat.shift - repeat.length
                       : job.gives_all_ones ? nowhere
                                            : row.size());
    }
    if (threadIdx.x == 0 && job.lengths.data != nullptr) {
        store_position(job.lengths, number, is_found ? repeat.length : 0);
    }
}

} // namespace cprim::search
