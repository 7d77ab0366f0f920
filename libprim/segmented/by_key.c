#include "runtime/sizes.h"
#include "segmented/job.h"
#include "select/compaction.h"

typedef struct key_plan {
    cprim_compaction compaction; /* which also holds the values */
    cprim_run_job runs;
    cprim_few_run_job few;
} key_plan;

static size_t count_few_tiles(size_t items) {
    return larger(divide_up(smaller(items, CPRIM_FEW_RUN_ITEMS), CPRIM_FEW_RUN_TILE_ITEMS), 1);
}

static size_t look_back_tiles(const cprim_few_run_job *job) {
    return 2 * (size_t)job->segments.most_parts;
}

static size_t lay_out(const cprim_call *call, key_plan *plan) {
    cprim_segment_job *const segments = &plan->runs.segments;
    cprim_carver carver = {call->scratch, 0};
    cprim_carve_marks(&carver, &plan->compaction, segments->tile.items);
    plan->runs.heads = plan->compaction.mark.marks;
    segments->most_parts = plan->runs.heads.most_parts;
    segments->tails = cprim_carve(&carver, segments->most_parts * sizeof *segments->tails);
    plan->few.segments = *segments;
    plan->few.segments.most_parts = (uint32_t)count_few_tiles(plan->compaction.mark.tested.count);
    plan->few.unique = plan->compaction.compact.output;
    plan->few.look_back = cprim_carve(&carver, cprim_look_back_bytes(look_back_tiles(&plan->few)));
    return carver.used;
}

static cprim_status enqueue_few(cprim_call *call, const key_plan *plan) {
    const cprim_mark_job *const mark = &plan->compaction.mark;
    const cprim_few_run_job *const job = &plan->few;
    if (job->segments.most_parts > 1) {
        CPRIM_TRY(cprim_clear_look_back(call, job->look_back, look_back_tiles(job)));
    }
    call->written = &mark->marks.totals->marked;
    return cprim_call_launched(call, cprim_launch_few_runs(mark, job, call->stream),
                               "scan the runs");
}

static cprim_status enqueue_many(cprim_call *call, key_plan *plan) {
    cprim_run_job *const job = &plan->runs;
    job->values = plan->compaction.mark.partner;
    job->keys = plan->compaction.mark.tested;
    if (job->segments.output.count != 0 && job->keys.type <= CPRIM_F64 &&
        cprim_view_is_packed(&job->keys) && job->keys.stride >= 4) {
        job->unique = plan->compaction.compact.output;
        plan->compaction.compact.output = CPRIM_NO_OUT;
    }
    CPRIM_TRY(cprim_enqueue_compaction(call, &plan->compaction));
    if (job->segments.output.count == 0) {
        return CPRIM_SUCCESS;
    }
    if (job->segments.most_parts > 1) {
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_run_tails(job, call->stream),
                                      "fold the runs that span parts"));
    }
    return cprim_call_launched(call, cprim_launch_runs(job, call->stream), "scan the runs");
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    key_plan *const plan = argument;
    const cprim_mark_job *const mark = &plan->compaction.mark;
    const cprim_segment_job *const segments = &plan->runs.segments;
    lay_out(call, plan);
    if (mark->how.fields > 1 || segments->output.count == 0) {
        return enqueue_many(call, plan);
    }
    if (mark->tested.count <= CPRIM_FEW_RUN_ITEMS) {
        return enqueue_few(call, plan);
    }
    const bool is_counted = mark->tested.actual_count != NULL || mark->partner.actual_count != NULL;
    if (!is_counted || segments->how.output.kind != CPRIM_FLOAT) {
        return enqueue_many(call, plan);
    }
    /* The two ways add in different orders, so the actual count must choose. */
    plan->runs.least_items = CPRIM_FEW_RUN_ITEMS + 1;
    CPRIM_TRY(enqueue_many(call, plan));
    return enqueue_few(call, plan);
}

static cprim_status run(cprim_call *call, key_plan *plan) {
    cprim_segment_job *const segments = &plan->runs.segments;
    segments->tile =
        cprim_plan_scan_tile(&segments->how, CPRIM_RUN_TILE_BYTES, CPRIM_RUN_TILE_ITEMS);
    call->scratch_bytes = lay_out(call, plan);
    call->wants_zeroed = true;
    return cprim_call_run(call, enqueue, plan);
}

cprim_status cprim_reduce_by_key(cprim_queue *queue, cprim_view keys, cprim_view values,
                                 cprim_op op, cprim_out unique, cprim_out results, cprim_out total,
                                 const cprim_options *options) {
    cprim_call call;
    key_plan plan = {.runs.segments.output = results};
    cprim_segment_job *const segments = &plan.runs.segments;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_call_runs(&call, &plan.compaction, keys, &values, unique, total));
    CPRIM_TRY(cprim_call_first_items(&call, "results", &segments->output, keys.count));
    const bool has_results = cprim_is_wanted(&results);
    CPRIM_TRY(cprim_describe_arithmetic(op, CPRIM_REDUCE_OPS, values.type, "values",
                                        has_results ? results.type : values.type,
                                        has_results ? "results" : "values", &segments->how));
    return run(&call, &plan);
}

cprim_status cprim_scan_by_key(cprim_queue *queue, cprim_view keys, cprim_view values, cprim_op op,
                               cprim_out output, const cprim_options *options) {
    cprim_call call;
    key_plan plan = {.runs.segments = {.output = output, .is_scan = true}};
    cprim_segment_job *const segments = &plan.runs.segments;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_EXCLUSIVE));
    CPRIM_TRY(cprim_call_runs(&call, &plan.compaction, keys, &values, CPRIM_NO_OUT, CPRIM_NO_OUT));
    CPRIM_TRY(cprim_call_output(&call, "output", &segments->output, keys.count, CPRIM_WRITES_ALL));
    CPRIM_TRY(cprim_describe_arithmetic(op, CPRIM_REDUCE_OPS, values.type, "values", output.type,
                                        "output", &segments->how));
    cprim_call_allow_in_place(&call, "output", "values");
    cprim_call_allow_in_place(&call, "output", "keys");
    segments->is_exclusive = (call.options.flags & CPRIM_EXCLUSIVE) != 0;
    return run(&call, &plan);
}
