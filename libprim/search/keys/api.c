/* The public calls that search for a set of keys: each checks its arguments, and hands a request to
 * plan.c. */
#include "runtime/sizes.h"
#include "search/common/operands.h"
#include "search/keys/plan.h"

/* `input` is as the caller gave it. */
static cprim_status check_input(const cprim_call *call, const char *name, cprim_view input,
                                const cprim_keys *keys) {
    CPRIM_TRY(cprim_need_handle(keys, "keys"));
    CPRIM_TRY(cprim_check_view(&input, name));
    CPRIM_TRY(cprim_check_set_device(call, "keys", keys->device));
    if (input.type != keys->type) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "%s.type is %s but the keys' type is %s; make them equal", name,
                          cprim_name_type(input.type).text, cprim_name_type(keys->type).text);
    }
    return cprim_check_packed(&input, name);
}

/* The most matches that so many items can hold. */
static size_t most_matches(const cprim_call *call, const cprim_keys *keys, size_t items) {
    size_t most = items;
    const bool overflows = (call->options.flags & CPRIM_NON_OVERLAPPING) == 0 &&
                           __builtin_mul_overflow(items, keys->most_matches, &most);
    return overflows ? SIZE_MAX : most;
}

static cprim_status begin(cprim_call *call, const char *function, cprim_queue *queue,
                          cprim_view input, const cprim_keys *keys, const cprim_options *options,
                          cprim_keys_request *request) {
    CPRIM_TRY(cprim_call_init(call, function, queue, options, CPRIM_NON_OVERLAPPING));
    CPRIM_TRY(check_input(call, "input", input, keys));
    *request = (cprim_keys_request){.search = {.goal = CPRIM_GOAL_COUNT,
                                               .input = input,
                                               .shortest = smaller(keys->count, 1),
                                               .longest = keys->longest_bytes / keys->item_bytes,
                                               .search_piece = cprim_search_for_keys,
                                               .request = request},
                                    .set = keys};
    return cprim_call_streamable_input(call, &request->search);
}

static cprim_status run(cprim_call *call, cprim_keys_request *request) {
    call->wants_zeroed = true;
    call->scratch_bytes = cprim_keys_scratch_bytes(call, request);
    return cprim_call_run(call, cprim_enqueue_keys, request);
}

cprim_status cprim_keys_find_all(cprim_queue *queue, cprim_view input, const cprim_keys *keys,
                                 cprim_out positions, cprim_out which, cprim_out total,
                                 const cprim_options *options) {
    cprim_call call;
    cprim_keys_request request;
    CPRIM_TRY(begin(&call, __func__, queue, input, keys, options, &request));
    const size_t most = most_matches(&call, keys, input.count);
    request.positions = positions;
    request.which = which;
    request.search.result = total;
    if (cprim_is_wanted(&positions)) {
        CPRIM_TRY(cprim_call_match_positions(&call, &request.positions, input.count, most));
    }
    if (cprim_is_wanted(&which)) {
        CPRIM_TRY(cprim_check_position_type(&which, "which", keys->count));
        if (!cprim_is_wanted(&positions) && which.count != 0) {
            return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                              "which is wanted but positions is not; pass both, equally long");
        }
        CPRIM_TRY(cprim_check_out(&which, "which", positions.count));
        CPRIM_TRY(cprim_call_output(&call, "which", &request.which, request.positions.count,
                                    CPRIM_WRITES_FIRST));
    }
    if (cprim_is_wanted(&total)) {
        CPRIM_TRY(cprim_call_positions(&call, "total", &request.search.result, 1,
                                       larger(most, input.count)));
    }
    return run(&call, &request);
}

cprim_status cprim_keys_count(cprim_queue *queue, cprim_view input, const cprim_keys *keys,
                              cprim_out counts, const cprim_options *options) {
    cprim_call call;
    cprim_keys_request request;
    CPRIM_TRY(begin(&call, __func__, queue, input, keys, options, &request));
    request.wants_counts = true;
    request.counts = counts;
    CPRIM_TRY(cprim_call_positions(&call, "counts", &request.counts, keys->count, input.count));
    return run(&call, &request);
}

static cprim_status take_row_output(cprim_call *call, const char *name, cprim_out *out, size_t rows,
                                    size_t largest) {
    return cprim_is_wanted(out) ? cprim_call_positions(call, name, out, rows, largest)
                                : CPRIM_SUCCESS;
}

cprim_status cprim_keys_search_rows(cprim_queue *queue, cprim_rows input, const cprim_keys *keys,
                                    cprim_out positions, cprim_out which, cprim_out counts,
                                    const cprim_options *options) {
    cprim_call call;
    cprim_key_rows_request request = {
        keys, {.input = input, .positions = positions, .which = which, .counts = counts}};
    cprim_key_rows *const rows = &request.rows;
    const size_t count = input.begins.count;
    const size_t items = input.items.count;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_MINUS_ONE));
    CPRIM_TRY(check_input(&call, "input.items", input.items, keys));
    CPRIM_TRY(cprim_call_rows(&call, &rows->input, CPRIM_ROW_NAMES("input")));
    if (items > CPRIM_MOST_KEY_ROW_ITEMS) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "input.items.count is %zu, more than %llu; search it in parts", items,
                          CPRIM_MOST_KEY_ROW_ITEMS);
    }
    CPRIM_TRY(take_row_output(&call, "positions", &rows->positions, count, items));
    CPRIM_TRY(take_row_output(&call, "which", &rows->which, count, keys->count));
    CPRIM_TRY(take_row_output(&call, "counts", &rows->counts, count,
                              larger(most_matches(&call, keys, items), items)));
    rows->gives_all_ones = (call.options.flags & CPRIM_MINUS_ONE) != 0;
    call.wants_zeroed = true;
    call.scratch_bytes = cprim_key_rows_scratch_bytes(&call, &request);
    return cprim_call_run(&call, cprim_enqueue_key_rows, &request);
}
