#include "runtime/call.h"
#include "runtime/sizes.h"
#include "segmented/job.h"

static size_t lay_out(const cprim_call *call, cprim_row_job *job) {
    cprim_segment_job *const segments = &job->segments;
    cprim_carver carver = {call->scratch, 0};
    job->work = cprim_carve_row_work(&carver, &job->work.rows, CPRIM_ROW_COST);
    job->ends = cprim_carve(&carver, CPRIM_MOST_PARTS * sizeof *job->ends);
    segments->tails = cprim_carve(&carver, CPRIM_MOST_PARTS * sizeof *segments->tails);
    return carver.used;
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    cprim_row_job *const job = argument;
    cprim_segment_job *const segments = &job->segments;
    const size_t rows = job->work.rows.begins.count;
    const size_t items = job->work.rows.items.count;
    if (rows == 0) {
        return CPRIM_SUCCESS;
    }
    lay_out(call, job);
    segments->most_parts = (uint32_t)smaller(rows, CPRIM_FEW_ROW_PARTS);
    if (!CPRIM_ARE_FEW_ROWS(rows, items)) {
        /* Rows that overlap have more work than the items tell, so the grid always fills the
         * device. */
        const size_t units = items + CPRIM_ROW_COST * smaller(rows, UINT32_MAX);
        segments->most_parts =
            (uint32_t)larger(cprim_most_parts(units, segments->tile.items),
                             (size_t)call->traits->compute_units * CPRIM_TILE_BLOCKS);
        CPRIM_TRY(cprim_call_launched(call,
                                      cprim_launch_row_work(&job->work, call->zeroed, call->stream),
                                      "add up the rows' lengths"));
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_row_tails(job, call->stream),
                                      "fold the rows that span parts"));
    }
    return cprim_call_launched(call, cprim_launch_row_segments(job, call->stream), "scan the rows");
}

static cprim_status run(const char *function, cprim_queue *queue, cprim_rows input, cprim_op op,
                        cprim_out output, bool is_scan, const cprim_options *options) {
    cprim_call call;
    cprim_row_job job = {.segments = {.output = output, .is_scan = is_scan}, .work.rows = input};
    cprim_segment_job *const segments = &job.segments;
    const char *const name = is_scan ? "output" : "results";
    CPRIM_TRY(cprim_call_init(&call, function, queue, options, is_scan ? CPRIM_EXCLUSIVE : 0));
    CPRIM_TRY(cprim_call_counted_rows(&call, &job.work.rows, CPRIM_ROW_NAMES("input")));
    CPRIM_TRY(cprim_call_output(&call, name, &segments->output,
                                is_scan ? input.items.count : input.begins.count,
                                is_scan ? CPRIM_WRITES_SOME : CPRIM_WRITES_ALL));
    CPRIM_TRY(cprim_describe_arithmetic(op, CPRIM_REDUCE_OPS, input.items.type, "input.items",
                                        output.type, name, &segments->how));
    if (is_scan) {
        cprim_call_allow_in_place(&call, name, "input.items");
    }
    segments->is_exclusive = (call.options.flags & CPRIM_EXCLUSIVE) != 0;
    segments->tile = cprim_plan_scan_tile(&segments->how, CPRIM_TILE_BYTES, CPRIM_ROW_TILE_ITEMS);
    call.scratch_bytes = lay_out(&call, &job);
    call.wants_zeroed = true;
    return cprim_call_run(&call, enqueue, &job);
}

cprim_status cprim_reduce_rows(cprim_queue *queue, cprim_rows input, cprim_op op, cprim_out results,
                               const cprim_options *options) {
    return run(__func__, queue, input, op, results, false, options);
}

cprim_status cprim_scan_rows(cprim_queue *queue, cprim_rows input, cprim_op op, cprim_out output,
                             const cprim_options *options) {
    return run(__func__, queue, input, op, output, true, options);
}
