/* The structs here are those of tests/released/0.1.0, and must never change. Its goals, its bitmap
 * and its sorted kernels are still today's. */
#include "compat/predicate_v1.h"

#include "runtime/device.h"
#include "search/sink/sink.h"

#include <cprim/detail/predicate.h>

typedef struct job_v1 {
    cprim_view input, key;
    cprim_out result;
    cprim_bitmap bitmap;
    void *state;    /* 40 bytes */
    void *counters; /* 40 bytes, all zeros before and after */
    cprim_goal goal;
    bool key_is_row;
} job_v1;

typedef struct stage_v1 {
    uint32_t method;
    bool is_first;
    uint32_t blocks, block_groups, group_threads;
    uint32_t probe_stride, factor_slices;
} stage_v1;

typedef int launcher_v1(const job_v1 *job, const stage_v1 *stage, const void *data, void *stream);

enum { GENERAL_METHOD = 2 };
/* Above this, a whole block verifies a candidate faster than a wave does. */
enum { WAVE_KEY_ITEMS = 8192 };

cprim_status cprim_run_predicate_v1(const cprim_call *call, const cprim_search_job *job) {
    const cprim_sweep *const sweep = &job->sweep;
    cprim_search_state *const state = job->state;
    /* The kernel knows only one way to say "not found", and always writes a result. */
    const bool translates = sweep->not_found != sweep->input.count ||
                            (sweep->goal == CPRIM_GOAL_COUNT && sweep->result.data == NULL);
    const cprim_out result = translates ? CPRIM_OUT(&state->position, 1) : sweep->result;
    const job_v1 old = {sweep->input,        sweep->key,   result,      sweep->bitmap,
                        state->predicate_v1, call->zeroed, sweep->goal, false};
    const uint32_t threads =
        sweep->key.count > WAVE_KEY_ITEMS ? CPRIM_SWEEP_THREADS : call->traits->wave_width;
    const stage_v1 stage = {
        GENERAL_METHOD, true, sweep->blocks, CPRIM_SWEEP_THREADS / threads, threads, 0, 0};
    launcher_v1 *const launch = (launcher_v1 *)(void (*)(void))call->options.predicate->search;
    const int error = launch(&old, &stage, call->options.predicate_data, call->stream);
    CPRIM_TRY(cprim_call_launched(call, (hipError_t)error, "run the predicate's kernel"));
    return translates ? cprim_copy_answer(call, &sweep->result, &state->position,
                                          sweep->input.count, sweep->not_found)
                      : CPRIM_SUCCESS;
}
