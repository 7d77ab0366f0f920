/* search, find_end, count and find_all. */
#include "search/search.h"

#include "runtime/predicate.h"
#include "search/marks.h"
#include "search/streamed.h"

cprim_sweep cprim_make_sweep(const cprim_call *call, const cprim_view *input, const cprim_view *key,
                             const cprim_comparison *comparison) {
    return (cprim_sweep){
        .job = {.input = *input, .key = *key, .state = call->scratch, .tally = call->zeroed},
        .comparison = *comparison,
        .packed = comparison->accepted == CPRIM_EQUAL && cprim_view_is_packed(input) &&
                  cprim_view_is_packed(key)};
}

static bool needs_search(const cprim_search_request *request) {
    return request->key.count != 0 && request->key.count <= request->input.count;
}

typedef struct layout {
    bool marks, greedy;
    cprim_ranked_marks ranked;
    cprim_greedy walks;
    size_t bytes;
} layout;

static layout lay_out(const cprim_call *call, const cprim_search_request *request) {
    cprim_carver carver = {call->scratch, cprim_align_scratch(sizeof(cprim_search_scratch))};
    layout made = {.greedy = (call->options.flags & CPRIM_NON_OVERLAPPING) != 0 &&
                             request->key.count > 1};
    made.marks = needs_search(request) && (made.greedy || request->positions.count > 0);
    const uint64_t starts = request->input.count - request->key.count + 1;
    if (made.marks) {
        made.ranked = cprim_carve_marks(&carver, starts);
    }
    if (made.marks && made.greedy) {
        made.walks = cprim_carve_greedy(&carver, starts, request->key.count);
    }
    made.bytes = carver.used;
    return made;
}

size_t cprim_search_scratch_bytes(const cprim_call *call, const cprim_search_request *request) {
    return lay_out(call, request).bytes;
}

cprim_status cprim_enqueue_search(cprim_call *call, void *argument) {
    const cprim_search_request *const request = argument;
    if (!needs_search(request)) {
        const bool is_zero = request->goal == CPRIM_GOAL_COUNT ||
                             (request->goal == CPRIM_GOAL_FIRST && request->key.count == 0);
        return cprim_call_launched(call,
                                   cprim_launch_answer(&request->result,
                                                       is_zero ? 0 : request->input.count,
                                                       call->scratch, call->stream),
                                   "run the answer kernel");
    }
    cprim_sweep sweep =
        cprim_make_sweep(call, &request->input, &request->key, &request->comparison);
    layout scratch = lay_out(call, request);
    if (!scratch.marks) {
        sweep.job.goal = request->goal;
        sweep.job.result = request->result;
        return cprim_enqueue_sweep(call, &sweep);
    }
    CPRIM_TRY(cprim_enqueue_marking(call, &sweep, &scratch.ranked));
    const cprim_listing listing = {request->positions, request->result};
    return cprim_call_launched(
        call,
        scratch.greedy
            ? cprim_launch_greedy(&scratch.ranked, &scratch.walks, &listing, call->stream)
            : cprim_launch_list(&scratch.ranked, &listing, call->stream),
        "list the matches");
}

static cprim_status check_comparison(const cprim_call *call, const cprim_view *input,
                                     const cprim_view *key, cprim_comparison *comparison) {
    if (call->options.predicate != NULL) {
        return cprim_check_predicate(call, input, "input", key, "key");
    }
    CPRIM_TRY(cprim_check_comparable(input, "input", key, "key"));
    return cprim_describe_comparison(&call->options, input->type, comparison);
}

/* `positions` is NULL for the calls that have none. */
static cprim_status run(const char *function, cprim_queue *queue, cprim_search_request request,
                        const cprim_out *positions, const cprim_options *options) {
    const bool counts = request.goal == CPRIM_GOAL_COUNT;
    const size_t n = request.input.count;
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, function, queue, options,
                              CPRIM_TAKES_COMPARISON | CPRIM_TAKES_PREDICATE |
                                  (counts ? CPRIM_NON_OVERLAPPING : 0)));
    CPRIM_TRY(cprim_call_streamable_input(&call, &request.input));
    CPRIM_TRY(cprim_call_input(&call, "key", &request.key));
    CPRIM_TRY(check_comparison(&call, &request.input, &request.key, &request.comparison));
    if (counts && request.key.count == 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "key.count is 0, which would match everywhere; pass at least one item");
    }
    if (positions != NULL) {
        request.positions = *positions;
        CPRIM_TRY(cprim_check_position_type(positions, "positions", n));
        const size_t most = needs_search(&request) ? n - request.key.count + 1 : 0;
        request.positions.count = positions->count < most ? positions->count : most;
        CPRIM_TRY(cprim_check_out(positions, "positions", positions->count));
        CPRIM_TRY(cprim_call_output(&call, "positions", &request.positions, request.positions.count,
                                    CPRIM_WRITES_SOME));
    }
    CPRIM_TRY(cprim_call_positions(&call, counts ? "total" : "position", &request.result, 1, n));
    call.wants_zeroed = true;
    if (call.ordinary != NULL) {
        return cprim_run_streamed(&call, &request);
    }
    call.scratch_bytes = cprim_search_scratch_bytes(&call, &request);
    return cprim_call_run(&call, cprim_enqueue_search, &request);
}

static cprim_search_request request_for(cprim_search_goal goal, cprim_view input, cprim_view key,
                                        cprim_out result) {
    return (cprim_search_request){.goal = goal, .input = input, .key = key, .result = result};
}

cprim_status cprim_search(cprim_queue *queue, cprim_view input, cprim_view key, cprim_out position,
                          const cprim_options *options) {
    return run(__func__, queue, request_for(CPRIM_GOAL_FIRST, input, key, position), NULL, options);
}

cprim_status cprim_find_end(cprim_queue *queue, cprim_view input, cprim_view key,
                            cprim_out position, const cprim_options *options) {
    return run(__func__, queue, request_for(CPRIM_GOAL_LAST, input, key, position), NULL, options);
}

cprim_status cprim_count(cprim_queue *queue, cprim_view input, cprim_view key, cprim_out total,
                         const cprim_options *options) {
    return run(__func__, queue, request_for(CPRIM_GOAL_COUNT, input, key, total), NULL, options);
}

cprim_status cprim_find_all(cprim_queue *queue, cprim_view input, cprim_view key,
                            cprim_out positions, cprim_out total, const cprim_options *options) {
    return run(__func__, queue, request_for(CPRIM_GOAL_COUNT, input, key, total), &positions,
               options);
}
