#include "merge/job.h"
#include "runtime/sizes.h"

static cprim_status enqueue(cprim_call *call, void *argument) {
    cprim_merge_job *const job = argument;
    job->splits = call->scratch;
    return job->most_tiles == 0 || (job->merged.type | job->positions.type) == 0
               ? CPRIM_SUCCESS
               : cprim_call_launched(call, cprim_launch_merge(job, call->stream), "merge");
}

cprim_status cprim_merge(cprim_queue *queue, cprim_view a, cprim_view b, cprim_out merged,
                         cprim_out order, const cprim_options *options) {
    cprim_call call;
    cprim_merge_job job = {.a = a, .b = b, .merged = merged, .positions = order};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_DESCENDING));
    CPRIM_TRY(cprim_call_counted_input(&call, "a", &job.a));
    CPRIM_TRY(cprim_call_counted_input(&call, "b", &job.b));
    CPRIM_TRY(cprim_check_comparable(&a, "a", &b, "b"));
    const size_t count = a.count + b.count;
    if (count < a.count) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "a.count is %zu and b.count is %zu; no output has room for both", a.count,
                          b.count);
    }
    if (cprim_is_wanted(&merged)) {
        CPRIM_TRY(cprim_call_output(&call, "merged", &job.merged, count, CPRIM_WRITES_ALL));
        CPRIM_TRY(cprim_check_same_type(a.type, "a", merged.type, "merged"));
    }
    if (cprim_is_wanted(&order)) {
        CPRIM_TRY(cprim_call_positions(&call, "order", &job.positions, count, count));
    }
    job.order = cprim_key_order_of(a.type, (call.options.flags & CPRIM_DESCENDING) != 0, true);
    job.most_tiles =
        divide_up(count, CPRIM_MERGE_THREADS * CPRIM_MERGE_THREAD_KEYS(job.order.bytes));
    call.scratch_bytes = (job.most_tiles + 1) * sizeof *job.splits;
    return cprim_call_run(&call, enqueue, &job);
}
