/* cprim_search_rows. A first pass answers the short rows, and the kernels for one key take the
 * rest. */
#include "runtime/sizes.h"
#include "search/common/grid.h"
#include "search/key/plan.h"
#include "search/rows/kernels.h"

typedef struct rows_request {
    cprim_row_batch rows;
    cprim_scanned_bitmap bitmap; /* if they share a key */
    cprim_comparison how;
} rows_request;

/* Returns the bytes. */
static size_t lay_out(const cprim_call *call, rows_request *request) {
    cprim_row_batch *const rows = &request->rows;
    cprim_carver carver = cprim_open_search_scratch(call).rest;
    const size_t listed = smaller(rows->positions.count, CPRIM_BATCH_ROWS);
    rows->list = cprim_carve(&carver, listed * sizeof *rows->list);
    if (rows->keys.begins.count == 1) {
        request->bitmap = cprim_carve_bitmap(&carver, rows->input.items.count);
    }
    return carver.used;
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    rows_request *const request = argument;
    const cprim_row_batch *const all = &request->rows;
    const cprim_scanned_bitmap *const bitmap = &request->bitmap;
    const size_t rows = all->positions.count;
    const size_t items = all->input.items.count;
    lay_out(call, request);
    cprim_search_job job =
        cprim_make_search_job(call, &all->input.items, &all->keys.items, &request->how);
    job.rows = *all;
    job.sweep.bitmap = bitmap->bits;
    job.sweep.starts = larger(items, 1);
    const bool is_equality = job.how.accepted == CPRIM_EQUAL;
    cprim_launcher *const engine = is_equality ? cprim_launch_equality : cprim_launch_generic;
    const size_t blocks = is_equality ? CPRIM_EQUALITY_BLOCKS : CPRIM_SWEEP_BLOCKS_PER_UNIT;
    cprim_cut_segments(call, &job.sweep, 1, blocks);
    cprim_set_grid(call, &job.sweep, rows + items / job.sweep.segment_starts, blocks);
    if (rows > 0 && bitmap->pages != 0) {
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_measure_rows(&job, bitmap, call->stream),
                                      "measure the rows"));
    }
    for (; job.rows.first < rows; job.rows.first += job.rows.count) {
        job.rows.count = smaller(rows - job.rows.first, CPRIM_BATCH_ROWS);
        cprim_search_job first_pass = job;
        cprim_set_grid(call, &first_pass.sweep, job.rows.count, CPRIM_SWEEP_BLOCKS_PER_UNIT);
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_short_rows(&first_pass, call->stream),
                                      "search the short rows"));
        CPRIM_TRY(cprim_call_launched(call, engine(&job, call->stream), "search the long rows"));
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_row_answers(&job, bitmap, call->stream),
                                      "write the positions"));
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_search_rows(cprim_queue *queue, cprim_rows input, cprim_rows keys,
                               cprim_out positions, const cprim_options *options) {
    cprim_call call;
    rows_request request = {.rows = {.input = input, .keys = keys, .positions = positions}};
    cprim_row_batch *const rows = &request.rows;
    const size_t count = input.begins.count;
    CPRIM_TRY(
        cprim_call_init(&call, __func__, queue, options, CPRIM_TAKES_COMPARISON | CPRIM_MINUS_ONE));
    CPRIM_TRY(cprim_call_counted_rows(&call, &rows->input, CPRIM_ROW_NAMES("input")));
    CPRIM_TRY(cprim_call_counted_rows(&call, &rows->keys, CPRIM_ROW_NAMES("keys")));
    CPRIM_TRY(cprim_check_comparable(&input.items, "input.items", &keys.items, "keys.items"));
    CPRIM_TRY(cprim_describe_comparison(&call.options, input.items.type, &request.how));
    if (keys.begins.count != 1 && keys.begins.count != count) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "keys has %zu rows and input %zu; pass one key, or one for each row",
                          keys.begins.count, count);
    }
    CPRIM_TRY(cprim_call_positions(&call, "positions", &rows->positions, count, input.items.count));
    rows->positions.count = count;
    call.scratch_bytes = lay_out(&call, &request);
    call.wants_zeroed = true;
    return cprim_call_run(&call, enqueue, &request);
}
