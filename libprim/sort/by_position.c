/* Tuples and large values are not moved from level to level. Their positions are sorted, and they
 * are gathered at the end. A tuple takes a stable sort for each word of its fields, from the last
 * to the first. */
#include "sort/by_position.h"
#include "runtime/sizes.h"
#include "sort/sort.h"
#include "transform/job.h"

typedef struct position_plan {
    cprim_position_job job;
    cprim_sort_task step; /* sorts the positions by one word, or by scalar keys */
    unsigned long long *chunk_rows;
    size_t chunk_bytes;
    void *step_scratch;
    void *copy; /* of an input that is its own output. It takes the place of the steps' memory. */
} position_plan;

static bool has_tuples(const cprim_sort_task *task) {
    return cprim_fields_of(task->keys.items.type) > 1;
}

static size_t value_bytes(const cprim_sort_task *task) {
    return task->values.type != 0 ? cprim_type_size(task->values.type) : 0;
}

static bool is_direct(const cprim_sort_task *task) {
    return !has_tuples(task) && value_bytes(task) <= CPRIM_MOST_CARRIED_BYTES;
}

/* The widest of which two, a word and its spare, are no larger than the tuple. */
static cprim_type word_type(cprim_type tuple) {
    const size_t bytes = cprim_type_size(tuple);
    return bytes >= 16 ? CPRIM_U64 : bytes >= 8 ? CPRIM_U32 : bytes >= 4 ? CPRIM_U16 : CPRIM_U8;
}

static size_t lay_out(const cprim_call *call, const cprim_sort_task *task, void *scratch,
                      position_plan *plan) {
    const cprim_view *const keys = &task->keys.items;
    const size_t count = keys->count;
    const cprim_type position_type = count <= UINT32_MAX ? CPRIM_U32 : CPRIM_U64;
    cprim_carver carver = {scratch, 0};
    void *const positions = cprim_carve(&carver, count * cprim_type_size(position_type));
    *plan =
        (position_plan){.job = {.rows = task->keys,
                                .value_count = task->values.actual_count,
                                .order = cprim_key_order_of(keys->type, task->is_descending, true),
                                .positions = CPRIM_OUT_AS(position_type, positions, count),
                                .count = cprim_carve(&carver, sizeof(uint64_t))},
                        .step = {.keys = task->keys},
                        .chunk_bytes = count / CPRIM_CHUNK_RANKS * sizeof *plan->chunk_rows};
    plan->chunk_rows = cprim_carve(&carver, plan->chunk_bytes);

    cprim_carver at_the_end = carver;
    plan->copy =
        cprim_carve(&at_the_end, count * larger(has_tuples(task) ? cprim_type_size(keys->type) : 0,
                                                value_bytes(task)));

    cprim_sort_task *const step = &plan->step;
    step->values = cprim_first(CPRIM_VIEW_AS(position_type, positions, count), plan->job.count);
    step->sorted_values = plan->job.positions;
    if (has_tuples(task)) {
        const cprim_type type = word_type(keys->type);
        void *const words = cprim_carve(&carver, count * cprim_type_size(type));
        step->keys.items = cprim_first(CPRIM_VIEW_AS(type, words, count), plan->job.count);
        step->sorted_keys = CPRIM_OUT_AS(type, words, count);
    } else {
        step->sorted_keys = task->sorted_keys;
        step->is_descending = task->is_descending;
    }
    plan->step_scratch = cprim_carve(&carver, cprim_radix_sort_bytes(call, step));
    return larger(carver.used, at_the_end.used);
}

size_t cprim_sort_bytes(const cprim_call *call, const cprim_sort_task *task) {
    position_plan plan;
    return is_direct(task) ? cprim_radix_sort_bytes(call, task) : lay_out(call, task, NULL, &plan);
}

static cprim_status sort_positions(const cprim_call *call, const position_plan *plan) {
    const cprim_position_job *const job = &plan->job;
    const cprim_out *const words = &plan->step.sorted_keys;
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_first_positions(job, call->stream),
                                  "number the keys"));
    if (job->order.fields == 1) {
        return cprim_enqueue_radix_sort(call, &plan->step, plan->step_scratch);
    }
    const uint32_t word_fields = (uint32_t)cprim_type_size(words->type) / job->order.bytes;
    for (uint32_t end = job->order.fields; end > 0;) {
        const uint32_t first = end - (uint32_t)smaller(end, word_fields);
        CPRIM_TRY(cprim_call_launched(
            call, cprim_launch_join_fields(job, first, end, words, call->stream), "read the keys"));
        CPRIM_TRY(cprim_enqueue_radix_sort(call, &plan->step, plan->step_scratch));
        end = first;
    }
    return CPRIM_SUCCESS;
}

static cprim_status launch_gather(const cprim_call *call, cprim_gather_job job) {
    return cprim_call_launched(call, cprim_launch_gather(&job, call->stream), "move the items");
}

/* Points `input` to a copy, if it is the output. */
static cprim_status keep_apart(const cprim_call *call, const position_plan *plan, cprim_view *input,
                               const cprim_out *output) {
    if (input->data != output->data) {
        return CPRIM_SUCCESS;
    }
    const cprim_out copy = CPRIM_OUT_AS(input->type, plan->copy, input->count);
    CPRIM_TRY(launch_gather(call, (cprim_gather_job){.input = *input, .output = copy}));
    input->data = plan->copy;
    return CPRIM_SUCCESS;
}

static cprim_status gather(const cprim_call *call, const position_plan *plan, cprim_view input,
                           cprim_out output) {
    if (output.type == 0) {
        return CPRIM_SUCCESS;
    }
    output.count = input.count;
    CPRIM_TRY(keep_apart(call, plan, &input, &output));
    return launch_gather(call, (cprim_gather_job){input, plan->step.values, output});
}

static cprim_status write_rows(const cprim_call *call, const cprim_sort_task *task,
                               position_plan *plan) {
    CPRIM_TRY(keep_apart(call, plan, &plan->job.rows.items, &task->sorted_keys));
    if (plan->chunk_bytes > 0) {
        CPRIM_TRY(cprim_call_launched(
            call, hipMemsetAsync(plan->chunk_rows, 0, plan->chunk_bytes, call->stream),
            "clear the chunks' rows"));
    }
    return cprim_call_launched(call,
                               cprim_launch_row_outputs(&plan->job, &task->sorted_keys,
                                                        &task->order, plan->chunk_rows,
                                                        call->stream),
                               "write the rows");
}

cprim_status cprim_enqueue_sort(const cprim_call *call, const cprim_sort_task *task,
                                void *scratch) {
    if (is_direct(task)) {
        return cprim_enqueue_radix_sort(call, task, scratch);
    }
    position_plan plan;
    lay_out(call, task, scratch, &plan);
    CPRIM_TRY(sort_positions(call, &plan));
    if (cprim_has_bounds(&task->keys)) {
        return write_rows(call, task, &plan);
    }
    if (task->order.type != 0) {
        CPRIM_TRY(cprim_call_launched(
            call, cprim_launch_order(&plan.job, &task->order, call->stream), "write the order"));
    }
    if (has_tuples(task)) {
        CPRIM_TRY(gather(call, &plan, task->keys.items, task->sorted_keys));
    }
    return gather(call, &plan, task->values, task->sorted_values);
}
