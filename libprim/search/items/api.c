/* search_n, find_first_of and adjacent_find. */
#include "search/items/job.h"

enum { TAKES = CPRIM_TAKES_COMPARISON | CPRIM_MINUS_ONE };

/* `key_name` is NULL if the call has no key. */
static cprim_status run_job(cprim_call *call, cprim_item_job *job, const char *key_name) {
    cprim_sweep *const sweep = &job->sweep;
    CPRIM_TRY(cprim_call_input(call, "input", &sweep->input));
    if (key_name != NULL) {
        CPRIM_TRY(cprim_call_input(call, key_name, &sweep->key));
    }
    CPRIM_TRY(cprim_check_comparable(&sweep->input, "input",
                                     key_name != NULL ? &sweep->key : &sweep->input, key_name));
    CPRIM_TRY(cprim_describe_comparison(&call->options, sweep->input.type, &job->how));
    CPRIM_TRY(cprim_call_positions(call, "position", &sweep->result, 1, sweep->input.count));
    sweep->not_found = cprim_not_found(&call->options, sweep->input.count);
    call->scratch_bytes = cprim_lay_out_item_job(call, job);
    call->wants_zeroed = true;
    return cprim_call_run(call, cprim_enqueue_item_job, job);
}

cprim_status cprim_search_n(cprim_queue *queue, cprim_view input, cprim_view value, size_t run,
                            cprim_out position, const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, TAKES));
    if (value.count != 1) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "value.count is %zu; pass one item, and the run's length in `run`",
                          value.count);
    }
    cprim_item_job job = {.sweep = {.input = input, .key = value, .result = position},
                          .tested = input.count,
                          .run = run};
    return run_job(&call, &job, "value");
}

cprim_status cprim_find_first_of(cprim_queue *queue, cprim_view input, cprim_view set,
                                 cprim_out position, const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, TAKES));
    cprim_item_job job = {.sweep = {.input = input, .key = set, .result = position},
                          .tested = set.count > 0 ? input.count : 0,
                          .run = 1};
    return run_job(&call, &job, "set");
}

cprim_status cprim_adjacent_find(cprim_queue *queue, cprim_view input, cprim_out position,
                                 const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, TAKES));
    cprim_item_job job = {.sweep = {.input = input, .result = position},
                          .adjacent = true,
                          .tested = input.count > 0 ? input.count - 1 : 0,
                          .run = 1};
    return run_job(&call, &job, NULL);
}
