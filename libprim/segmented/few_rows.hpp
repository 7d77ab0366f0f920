// Where a block has only a few short rows, waiting for memory is all the work. A logical wave then
// reduces each, where it is, with all its loads on their way at once.
#pragma once

#include "device/rows.hpp"
#include "segmented/segments.hpp"

namespace cprim::segmented {

// By the whole block. False if the rows do not suit it, or their items need converting.
template <class Word>
CPRIM_DEVICE bool reduce_few_rows(const cprim_row_job &job, const Range &rows) {
    constexpr uint32_t loads = 8;
    const cprim_arithmetic &how = job.segments.how;
    const cprim_view &view = job.work.rows.items;
    if (how.input.bytes != sizeof(Word) || rows.size() > tile_threads / logical_lanes) {
        return false;
    }
    const uint64_t row = rows.begin + threadIdx.x / logical_lanes;
    const uint32_t lane = threadIdx.x % logical_lanes;
    const Range items = row < rows.end ? row_of(job.work.rows, row) : Range{};
    if (__syncthreads_or(items.size() > loads * logical_lanes ? 1 : 0) != 0) {
        return false;
    }
    const auto length = static_cast<uint32_t>(items.size());
    Word result = from_carry<Word>(how.identity, how);
    Batch<Word, loads> batch;
    const auto load_each = [&](auto address_of) {
        CPRIM_UNROLL
        for (uint32_t i = 0; i < loads; ++i) {
            const uint32_t j = lane + i * logical_lanes;
            batch.at[i] = j < length ? load<Word>(address_of(items.begin + j)) : result;
        }
    };
    if (view.indices == nullptr && view.stride == sizeof(Word)) {
        load_each([&](uint64_t i) { return static_cast<const Word *>(view.data) + i; });
    } else {
        load_each([&](uint64_t i) { return item_address(view, i); });
    }
    with_operator(how, [&](auto op) {
        CPRIM_UNROLL
        for (const Word word : batch.at) {
            result = op(result, word);
        }
        result = wave_reduce(result, op, logical_lanes);
    });
    if (row < rows.end && lane == 0) {
        store_result(output_address(job.segments.output, sizeof(Word), row),
                     {0, how.output.kind, sizeof(Word)}, result);
    }
    return true;
}

} // namespace cprim::segmented
