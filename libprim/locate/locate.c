#include "locate/job.h"
#include "runtime/call.h"
#include "search/marks.h"

static cprim_status enqueue_locate(cprim_call *call, void *argument) {
    static cprim_sieve_launcher *const launchers[] = {
        [CPRIM_SIEVE_BYTE_TABLE] = cprim_sweep_byte_table,
        [CPRIM_SIEVE_HASHED_SET] = cprim_sweep_hashed_set,
        [CPRIM_SIEVE_RANGE] = cprim_sweep_range,
        [CPRIM_SIEVE_EQUAL] = cprim_sweep_equal,
        [CPRIM_SIEVE_NEIGHBOURS] = cprim_sweep_neighbours,
        [CPRIM_SIEVE_GENERAL] = cprim_sweep_general};
    cprim_locate_job *const job = argument;
    if (job->run == 0 || job->run > job->tested) {
        const uint64_t answer = job->run == 0 ? 0 : job->input.count;
        return cprim_call_launched(
            call, cprim_launch_answer(&job->position, answer, call->scratch, call->stream),
            "run the answer kernel");
    }
    job->tally = call->zeroed;
    cprim_plan_locate(job, call->traits, call->scratch);
    for (uint64_t begin = 0; begin < job->skew + job->tested;) {
        const cprim_locate_sweep sweep = cprim_plan_sweep(job, call->traits, begin);
        CPRIM_TRY(cprim_call_launched(call, launchers[job->sieve](job, &sweep, call->stream),
                                      "run the sweep kernel"));
        begin = sweep.end;
    }
    return CPRIM_SUCCESS;
}

/* `key_name` is NULL if the call has no key. */
static cprim_status locate(cprim_call *call, cprim_locate_job *job, const char *key_name) {
    CPRIM_TRY(cprim_call_input(call, "input", &job->input));
    if (key_name != NULL) {
        CPRIM_TRY(cprim_call_input(call, key_name, &job->key));
    }
    CPRIM_TRY(cprim_check_comparable(&job->input, "input",
                                     key_name != NULL ? &job->key : &job->input, key_name));
    CPRIM_TRY(cprim_describe_comparison(&call->options, job->input.type, &job->how));
    CPRIM_TRY(cprim_call_positions(call, "position", &job->position, 1, job->input.count));
    call->scratch_bytes = cprim_locate_scratch_bytes(job, call->traits);
    call->wants_zeroed = true;
    return cprim_call_run(call, enqueue_locate, job);
}

cprim_status cprim_search_n(cprim_queue *queue, cprim_view input, cprim_view value, size_t run,
                            cprim_out position, const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_TAKES_COMPARISON));
    if (value.count != 1) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "value.count is %zu; pass one item, and the run's length in `run`",
                          value.count);
    }
    cprim_locate_job job = {
        .input = input, .key = value, .position = position, .tested = input.count, .run = run};
    return locate(&call, &job, "value");
}

cprim_status cprim_find_first_of(cprim_queue *queue, cprim_view input, cprim_view set,
                                 cprim_out position, const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_TAKES_COMPARISON));
    cprim_locate_job job = {.input = input,
                            .key = set,
                            .position = position,
                            .tested = set.count > 0 ? input.count : 0,
                            .run = 1};
    return locate(&call, &job, "set");
}

cprim_status cprim_adjacent_find(cprim_queue *queue, cprim_view input, cprim_out position,
                                 const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_TAKES_COMPARISON));
    cprim_locate_job job = {.input = input,
                            .position = position,
                            .adjacent = true,
                            .tested = input.count > 0 ? input.count - 1 : 0,
                            .run = 1};
    return locate(&call, &job, NULL);
}
