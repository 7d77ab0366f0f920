// The rows of a batch, and their keys.
#pragma once

#include "search/common/launch.hpp"
#include "search/common/row_list.hpp"
#include "search/key/job.h"

namespace cprim::search {

CPRIM_DEVICE Range key_of_row(const cprim_row_batch &rows, uint64_t row) {
    return row_of(rows.keys, rows.keys.begins.count == 1 ? 0 : row);
}

// How many rows there are now, from the batch's first on. One key serves for all, or for none.
CPRIM_DEVICE uint64_t rows_left(const cprim_row_batch &rows) {
    const uint64_t keys = actual_rows(rows.keys);
    const bool serves_all = rows.keys.begins.count == 1 && keys != 0;
    const uint64_t all = smaller(actual_rows(rows.input), serves_all ? UINT64_MAX : keys);
    return all - smaller<uint64_t>(all, rows.first);
}

// An empty key needs no search.
CPRIM_DEVICE Range starts_in(const Range &row, const Range &key) {
    return {row.begin,
            key.size() == 0 || key.size() > row.size() ? row.begin : row.end - key.size() + 1};
}

// `match` is a position among the items, or the row's end if there is none.
CPRIM_DEVICE void store_row_answer(const cprim_search_job &job, uint64_t number, const Range &row,
                                   const Range &key, uint64_t match) {
    const bool gives_all_ones = match == row.end && job.sweep.not_found == nowhere;
    store_position(job.rows.positions, number,
                   key.size() == 0  ? 0
                   : gives_all_ones ? job.sweep.not_found
                                    : match - row.begin);
}

// The cap keeps a batch's count of segments within its bits.
CPRIM_DEVICE uint64_t row_segment_starts(const cprim_sweep &sweep, const Range &starts,
                                         const Range &key) {
    return larger(larger(sweep.segment_starts, key.size()), (starts.size() >> 15) + 1);
}

CPRIM_DEVICE bool searches_all_items(const cprim_search_job &job) {
    return job.rows.keys.begins.count == 1 && job.state->rows_overlap != 0;
}

} // namespace cprim::search
