// How a wave finds its next segment of starts, in one input or in the long rows of a batch.
#pragma once

#include "search/key/row_batch.hpp"

namespace cprim::search {

CPRIM_DEVICE cprim_goal goal_of(const cprim_search_job &job) {
    return searches_all_items(job) ? CPRIM_GOAL_BITMAP : job.sweep.goal;
}

// The row that has that segment. This is wave_find_owner with a moving pointer for its index, which
// saves the register that keeps the equality kernels from spilling.
CPRIM_DEVICE cprim_listed_row &find_listed_row(cprim_listed_row *list, uint32_t count,
                                               uint64_t segment) {
    while (count > 1) {
        const uint32_t step = (count + wave_size() - 1) / wave_size();
        const uint32_t tried = lane_number() * step;
        const LaneMask started =
            wave_ballot(tried < count && RowList::units(list[tried].work) <= segment);
        const uint32_t passed = (count_bits(started) - 1) * step;
        list += passed;
        count = smaller(count - passed, step);
    }
    return *list;
}

// Gives the starts and the key of that segment, and opens the sink for it. False if no later one is
// wanted either.
CPRIM_DEVICE bool open_segment(const cprim_search_job &job, Sink &sink, uint64_t number,
                               Range &starts, Range &key) {
    const cprim_row_batch &rows = job.rows;
    if (rows.list == nullptr) {
        key = {0, job.sweep.key.count};
        return sink.open_segment(number, starts);
    }
    if (searches_all_items(job)) {
        key = key_of_row(rows, 0);
        starts = starts_in({0, rows.first == 0 ? rows.input.items.count : 0}, key);
    } else {
        const uint64_t listed = job.counters->listed_rows;
        if (number >= RowList::units(listed)) {
            return false;
        }
        cprim_listed_row &entry = find_listed_row(rows.list, RowList::number(listed), number);
        const uint64_t row = rows.first + RowList::number(entry.work);
        key = key_of_row(rows, row);
        starts = starts_in(row_of(rows.input, row), key);
        number -= RowList::units(entry.work);
        sink.redirect(&entry.best);
    }
    const uint64_t length = row_segment_starts(job.sweep, starts, key);
    starts.begin += number * length;
    starts.end = smaller(starts.begin + length, starts.end);
    sink.open(starts);
    sink.wants_more(number != 0);
    return starts.begin < starts.end;
}

// Calls body(starts, key, rest) for each segment of this wave's. Claiming them as waves become free
// would cost up to a segment's time at the end. `rest` is 0 at first. If the body gives anything
// else, it gets that and the same segment again: a loop of its own would make the equality kernels
// spill.
template <class Body>
CPRIM_FLATTEN CPRIM_DEVICE void for_each_segment(const cprim_search_job &job, Sink &sink,
                                                 Body body) {
    Range starts{};
    Range key{};
    uint64_t rest = 0;
    for (uint64_t i = wave_number(); open_segment(job, sink, i, starts, key);
         i += rest == 0 ? wave_count() : 0) {
        rest = sink.wants_more() ? body(starts, key, rest) : 0;
    }
}

} // namespace cprim::search
