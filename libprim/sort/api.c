/* cprim_sort, cprim_sort_pairs and cprim_sort_rows. */
#include "sort/sort.h"

static cprim_status enqueue(cprim_call *call, void *argument) {
    const cprim_sort_task *const task = argument;
    const bool has_output =
        (task->sorted_keys.type | task->sorted_values.type | task->order.type) != 0;
    const bool has_keys = task->keys.items.count != 0 &&
                          (!cprim_has_bounds(&task->keys) || task->keys.begins.count != 0);
    return has_output && has_keys ? cprim_enqueue_sort(call, task, call->scratch) : CPRIM_SUCCESS;
}

static cprim_coverage coverage_of(const cprim_sort_task *task) {
    return cprim_has_bounds(&task->keys) ? CPRIM_WRITES_SOME : CPRIM_WRITES_ALL;
}

/* Takes the outputs for the keys and their order, and runs. */
static cprim_status run(cprim_call *call, cprim_sort_task *task, const char *keys_name,
                        const char *sorted_name) {
    const cprim_view *const keys = &task->keys.items;
    CPRIM_TRY(cprim_check_comparable(keys, keys_name, keys, keys_name));
    if (cprim_is_wanted(&task->sorted_keys)) {
        CPRIM_TRY(cprim_call_output(call, sorted_name, &task->sorted_keys, keys->count,
                                    coverage_of(task)));
        CPRIM_TRY(
            cprim_check_same_type(keys->type, keys_name, task->sorted_keys.type, sorted_name));
        cprim_call_allow_in_place(call, sorted_name, keys_name);
    }
    if (cprim_is_wanted(&task->order)) {
        CPRIM_TRY(cprim_check_position_type(&task->order, "order", keys->count));
        CPRIM_TRY(cprim_call_output(call, "order", &task->order, keys->count, coverage_of(task)));
    }
    task->is_descending = (call->options.flags & CPRIM_DESCENDING) != 0;
    call->scratch_bytes = cprim_sort_bytes(call, task);
    return cprim_call_run(call, enqueue, task);
}

cprim_status cprim_sort(cprim_queue *queue, cprim_view keys, cprim_out sorted, cprim_out order,
                        const cprim_options *options) {
    cprim_call call;
    cprim_sort_task task = {.keys.items = keys, .sorted_keys = sorted, .order = order};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_DESCENDING));
    CPRIM_TRY(cprim_call_counted_input(&call, "keys", &task.keys.items));
    return run(&call, &task, "keys", "sorted");
}

cprim_status cprim_sort_pairs(cprim_queue *queue, cprim_view keys, cprim_view values,
                              cprim_out sorted_keys, cprim_out sorted_values,
                              const cprim_options *options) {
    cprim_call call;
    cprim_sort_task task = {.keys.items = keys,
                            .values = values,
                            .sorted_keys = sorted_keys,
                            .sorted_values = sorted_values};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_DESCENDING));
    CPRIM_TRY(cprim_call_counted_input(&call, "keys", &task.keys.items));
    CPRIM_TRY(cprim_call_counted_input(&call, "values", &task.values));
    CPRIM_TRY(cprim_check_same_count(&keys, "keys", &values, "values"));
    CPRIM_TRY(cprim_call_output(&call, "sorted_values", &task.sorted_values, values.count,
                                CPRIM_WRITES_ALL));
    CPRIM_TRY(cprim_check_same_type(values.type, "values", sorted_values.type, "sorted_values"));
    cprim_call_allow_in_place(&call, "sorted_values", "values");
    return run(&call, &task, "keys", "sorted_keys");
}

cprim_status cprim_sort_rows(cprim_queue *queue, cprim_rows keys, cprim_out sorted, cprim_out order,
                             const cprim_options *options) {
    cprim_call call;
    cprim_sort_task task = {.keys = keys, .sorted_keys = sorted, .order = order};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_DESCENDING));
    CPRIM_TRY(cprim_call_counted_rows(&call, &task.keys, CPRIM_ROW_NAMES("keys")));
    return run(&call, &task, "keys.items", "sorted");
}
