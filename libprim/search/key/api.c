/* The public calls that search for a key: each checks its arguments, and hands a request to plan.c
 * through stream.c. */
#include "runtime/predicate.h"
#include "search/common/operands.h"
#include "search/key/plan.h"

static cprim_status check_comparison(const cprim_call *call, const cprim_view *input,
                                     const cprim_view *key, cprim_comparison *comparison) {
    if (call->options.predicate != NULL) {
        return cprim_check_predicate(call, input, "input", key, "key");
    }
    CPRIM_TRY(cprim_check_comparable(input, "input", key, "key"));
    return cprim_describe_comparison(&call->options, input->type, comparison);
}

/* `positions` is NULL for the calls that have none. */
static cprim_status run(const char *function, cprim_queue *queue, cprim_goal goal, cprim_view input,
                        cprim_view key, cprim_out result, const cprim_out *positions,
                        const cprim_options *options) {
    cprim_search_request request = {.search = {goal, input, result, key.count, key.count,
                                               cprim_search_for_key, &request, false},
                                    .key = key};
    cprim_pattern_search *const search = &request.search;
    const bool counts = goal == CPRIM_GOAL_COUNT;
    const size_t n = input.count;
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, function, queue, options,
                              CPRIM_TAKES_COMPARISON | CPRIM_TAKES_PREDICATE |
                                  (counts ? CPRIM_NON_OVERLAPPING : CPRIM_MINUS_ONE)));
    CPRIM_TRY(cprim_call_streamable_input(&call, search));
    CPRIM_TRY(cprim_call_input(&call, "key", &request.key));
    CPRIM_TRY(check_comparison(&call, &search->input, &request.key, &request.how));
    if (counts && key.count == 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "key.count is 0, which would match everywhere; pass at least one item");
    }
    if (positions != NULL && cprim_is_wanted(positions)) {
        request.positions = *positions;
        const size_t most = key.count <= n ? n - key.count + 1 : 0;
        CPRIM_TRY(cprim_call_match_positions(&call, &request.positions, n, most));
    }
    if (positions == NULL || cprim_is_wanted(&search->result)) {
        CPRIM_TRY(
            cprim_call_positions(&call, counts ? "total" : "position", &search->result, 1, n));
    }
    call.wants_zeroed = true;
    call.scratch_bytes = cprim_search_scratch_bytes(&call, &request);
    return cprim_call_run(&call, cprim_enqueue_pattern_search, search);
}

cprim_status cprim_search(cprim_queue *queue, cprim_view input, cprim_view key, cprim_out position,
                          const cprim_options *options) {
    return run(__func__, queue, CPRIM_GOAL_FIRST, input, key, position, NULL, options);
}

cprim_status cprim_find_end(cprim_queue *queue, cprim_view input, cprim_view key,
                            cprim_out position, const cprim_options *options) {
    return run(__func__, queue, CPRIM_GOAL_LAST, input, key, position, NULL, options);
}

cprim_status cprim_count(cprim_queue *queue, cprim_view input, cprim_view key, cprim_out total,
                         const cprim_options *options) {
    return run(__func__, queue, CPRIM_GOAL_COUNT, input, key, total, NULL, options);
}

cprim_status cprim_find_all(cprim_queue *queue, cprim_view input, cprim_view key,
                            cprim_out positions, cprim_out total, const cprim_options *options) {
    return run(__func__, queue, CPRIM_GOAL_COUNT, input, key, total, &positions, options);
}
