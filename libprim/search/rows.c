#include "search/rows.h"

#include "runtime/device.h"
#include "search/search.h"

typedef struct request {
    cprim_rows_job rows;
    cprim_comparison comparison;
    cprim_ranked_marks ranked;
} request;

static bool shares_a_key(const cprim_rows_job *rows) {
    return rows->keys.begins.count == 1;
}

/* Returns the bytes. */
static size_t lay_out(const cprim_call *call, request *self) {
    cprim_rows_job *const rows = &self->rows;
    cprim_carver carver = {call->scratch, cprim_align_scratch(sizeof(cprim_search_scratch))};
    if (shares_a_key(rows)) {
        self->ranked = cprim_carve_marks(&carver, rows->input.items.count);
    } else {
        rows->tiles = cprim_carve_sums(&carver, rows->positions.count);
        rows->best = cprim_carve(&carver, rows->positions.count * sizeof *rows->best);
    }
    return carver.used;
}

static cprim_status enqueue_one_key(const cprim_call *call, request *self, cprim_sweep *sweep) {
    const cprim_rows_job *const rows = &self->rows;
    sweep->job.key_is_row = true;
    self->ranked.state = sweep->job.state;
    CPRIM_TRY(cprim_call_launched(call,
                                  cprim_launch_locate_key(rows, sweep->job.state, call->stream),
                                  "read the key's bounds"));
    if (rows->input.items.count > 0 && rows->keys.items.count > 0) {
        CPRIM_TRY(cprim_enqueue_marking(call, sweep, &self->ranked));
    }
    return cprim_call_launched(call, cprim_launch_first_marks(rows, &self->ranked, call->stream),
                               "find each row's match");
}

static cprim_status enqueue_many_keys(const cprim_call *call, const cprim_rows_job *rows,
                                      const cprim_sweep *sweep) {
    const uint32_t wave = call->traits->wave_width;
    const cprim_search_stage stage = {.blocks = call->traits->compute_units *
                                                (CPRIM_RESIDENT_THREADS / wave / CPRIM_BLOCK_TEAMS),
                                      .block_teams = CPRIM_BLOCK_TEAMS,
                                      .threads = wave};
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_row_tiles(rows, sweep, &stage, call->stream),
                                  "share out the rows"));
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_row_search(rows, sweep, &stage, call->stream),
                                  "search the rows"));
    return cprim_call_launched(call, cprim_launch_row_answers(rows, call->stream),
                               "write the positions");
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    request *const self = argument;
    const cprim_rows_job *const rows = &self->rows;
    if (rows->positions.count == 0) {
        return CPRIM_SUCCESS;
    }
    lay_out(call, self);
    cprim_sweep sweep =
        cprim_make_sweep(call, &rows->input.items, &rows->keys.items, &self->comparison);
    return shares_a_key(rows) ? enqueue_one_key(call, self, &sweep)
                              : enqueue_many_keys(call, rows, &sweep);
}

typedef struct row_names {
    const char *items, *begins, *ends;
} row_names;

static cprim_status take_rows(cprim_call *call, cprim_rows *rows, row_names names) {
    CPRIM_TRY(cprim_call_input(call, names.items, &rows->items));
    CPRIM_TRY(cprim_call_input(call, names.begins, &rows->begins));
    CPRIM_TRY(cprim_call_input(call, names.ends, &rows->ends));
    CPRIM_TRY(cprim_check_count_type(rows->begins.type, names.begins));
    CPRIM_TRY(cprim_check_count_type(rows->ends.type, names.ends));
    if (rows->begins.count != rows->ends.count) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "%s.count is %zu but %s.count is %zu; pass one of each for every row",
                          names.begins, rows->begins.count, names.ends, rows->ends.count);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_search_rows(cprim_queue *queue, cprim_rows input, cprim_rows keys,
                               cprim_out positions, const cprim_options *options) {
    cprim_call call;
    request self = {.rows = {.input = input, .keys = keys, .positions = positions}};
    cprim_rows_job *const rows = &self.rows;
    const size_t count = input.begins.count;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_TAKES_COMPARISON));
    CPRIM_TRY(
        take_rows(&call, &rows->input, (row_names){"input.items", "input.begins", "input.ends"}));
    CPRIM_TRY(take_rows(&call, &rows->keys, (row_names){"keys.items", "keys.begins", "keys.ends"}));
    CPRIM_TRY(cprim_check_comparable(&input.items, "input.items", &keys.items, "keys.items"));
    CPRIM_TRY(cprim_describe_comparison(&call.options, input.items.type, &self.comparison));
    if (keys.begins.count != 1 && keys.begins.count != count) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "keys has %zu rows and input %zu; pass one key, or one for each row",
                          keys.begins.count, count);
    }
    CPRIM_TRY(cprim_call_positions(&call, "positions", &rows->positions, count, input.items.count));
    rows->positions.count = count;
    call.scratch_bytes = lay_out(&call, &self);
    call.wants_zeroed = true;
    return cprim_call_run(&call, enqueue, &self);
}
