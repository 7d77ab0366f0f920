/* cprim_top_k and cprim_top_k_rows. */
#include "runtime/sizes.h"
#include "sort/short_rows.h"
#include "top_k/job.h"

typedef enum method { BY_DESCENT, BY_ARGMIN, BY_SORT } method;

static method method_of(const cprim_top_k_job *job) {
    if (job->has_rows) {
        return BY_DESCENT;
    }
    if (job->k == 1 && job->order.fields == 1) {
        return BY_ARGMIN;
    }
    return job->k > CPRIM_MOST_SMALL_K && job->rows.items.count > CPRIM_MOST_SMALL_K ? BY_SORT
                                                                                     : BY_DESCENT;
}

static size_t row_count(const cprim_top_k_job *job) {
    return job->has_rows ? job->rows.begins.count : 1;
}

static uint32_t block_count(const cprim_call *call, const cprim_top_k_job *job) {
    const size_t units = call->traits->compute_units;
    const size_t block_keys = 4096;
    return (
        uint32_t)(method_of(job) == BY_ARGMIN
                      ? smaller(units * CPRIM_ARGMIN_BLOCKS, job->rows.items.count / block_keys + 1)
                      : smaller(units * CPRIM_DESCENT_BLOCKS, row_count(job)));
}

static size_t lay_out(const cprim_call *call, cprim_top_k_job *job) {
    const cprim_view *const keys = &job->rows.items;
    const size_t k = smaller(job->k, keys->count);
    cprim_carver carver = {call->scratch, 0};
    if (method_of(job) == BY_ARGMIN) {
        job->lists = cprim_carve(&carver, block_count(call, job) * 2 * sizeof *job->lists);
        return carver.used;
    }
    size_t tree_bytes = 0;
    job->height = 0;
    for (size_t nodes = keys->count; nodes > CPRIM_MOST_TOP_NODES(k); job->height++) {
        nodes /= CPRIM_FAN_OUT;
        tree_bytes += CPRIM_LEVEL_BYTES(nodes, cprim_type_size(keys->type));
    }
    job->tree = cprim_carve(&carver, tree_bytes);
    if (k > CPRIM_MOST_SMALL_K) {
        job->lists =
            cprim_carve(&carver, (k + 2) * 2 * block_count(call, job) * sizeof *job->lists);
    }
    return carver.used;
}

static cprim_status build_tree(const cprim_call *call, const cprim_top_k_job *job) {
    const cprim_view *const keys = &job->rows.items;
    cprim_minima_job minima = {.children = *keys, .order = job->order, .parents = job->tree};
    for (; minima.level < job->height; minima.level++) {
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_minima(&minima, call->stream),
                                      "find the minima"));
        const size_t nodes = minima.children.count / CPRIM_FAN_OUT;
        minima.children =
            cprim_first(CPRIM_VIEW_AS(keys->type, minima.parents, nodes), keys->actual_count);
        minima.parents =
            (char *)minima.parents + CPRIM_LEVEL_BYTES(nodes, cprim_type_size(keys->type));
    }
    return CPRIM_SUCCESS;
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    cprim_top_k_job *const job = argument;
    if (job->k == 0 || row_count(job) == 0 || (job->items.type | job->positions.type) == 0) {
        return CPRIM_SUCCESS;
    }
    if (method_of(job) == BY_SORT) {
        return cprim_enqueue_top_k_by_sort(call, job);
    }
    lay_out(call, job);
    const uint32_t blocks = block_count(call, job);
    if (method_of(job) == BY_ARGMIN) {
        return cprim_call_launched(call,
                                   cprim_launch_argmin(job, blocks, call->zeroed, call->stream),
                                   "find the first key");
    }
    if (job->has_rows && job->order.fields == 1) {
        const cprim_short_row_job rows = {.rows = job->rows,
                                          .order = job->order,
                                          .sorted = job->items.data,
                                          .positions = job->positions,
                                          .k = job->k};
        CPRIM_TRY(cprim_call_launched(
            call, cprim_launch_short_sort(rows, true, call->traits, call->stream),
            "sort the short rows"));
    }
    CPRIM_TRY(build_tree(call, job));
    return cprim_call_launched(call, cprim_launch_descent(job, blocks, call->stream),
                               "select the keys");
}

static cprim_status run(cprim_call *call, cprim_top_k_job *job, const char *keys_name) {
    const cprim_view *const keys = &job->rows.items;
    size_t outputs = 0;
    CPRIM_TRY(cprim_check_comparable(keys, keys_name, keys, keys_name));
    if (__builtin_mul_overflow(row_count(job), job->k, &outputs)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "k is %zu and there are %zu rows; no output has room for that",
                          (size_t)job->k, row_count(job));
    }
    if (cprim_is_wanted(&job->items)) {
        const bool may_leave_some = job->has_rows || keys->count < job->k;
        CPRIM_TRY(cprim_call_output(call, "items", &job->items, outputs,
                                    may_leave_some ? CPRIM_WRITES_SOME : CPRIM_WRITES_ALL));
        CPRIM_TRY(cprim_check_same_type(keys->type, keys_name, job->items.type, "items"));
    }
    if (cprim_is_wanted(&job->positions)) {
        CPRIM_TRY(cprim_call_positions(call, "positions", &job->positions, outputs, keys->count));
    }
    job->is_descending = (call->options.flags & CPRIM_DESCENDING) != 0;
    job->order = cprim_key_order_of(keys->type, job->is_descending, true);
    call->wants_zeroed = method_of(job) == BY_ARGMIN;
    call->scratch_bytes =
        method_of(job) == BY_SORT ? cprim_top_k_by_sort_bytes(call, job) : lay_out(call, job);
    return cprim_call_run(call, enqueue, job);
}

cprim_status cprim_top_k(cprim_queue *queue, cprim_view keys, size_t k, cprim_out items,
                         cprim_out positions, const cprim_options *options) {
    cprim_call call;
    cprim_top_k_job job = {.rows.items = keys, .k = k, .items = items, .positions = positions};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_DESCENDING));
    CPRIM_TRY(cprim_call_counted_input(&call, "keys", &job.rows.items));
    return run(&call, &job, "keys");
}

cprim_status cprim_top_k_rows(cprim_queue *queue, cprim_rows keys, size_t k, cprim_out items,
                              cprim_out positions, const cprim_options *options) {
    cprim_call call;
    cprim_top_k_job job = {
        .rows = keys, .has_rows = true, .k = k, .items = items, .positions = positions};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_DESCENDING));
    CPRIM_TRY(cprim_call_counted_rows(&call, &job.rows, CPRIM_ROW_NAMES("keys")));
    return run(&call, &job, "keys.items");
}
