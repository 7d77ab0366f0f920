/* cprim_longest_suffix. The rows' bounds may be on the device, so it plans by their mean length. */
#include "runtime/device.h"
#include "runtime/sizes.h"
#include "search/common/operands.h"
#include "search/suffix/job.h"

enum { LEAST_THREADS = 128, THREAD_ITEMS = 16 };

static void plan(const cprim_call *call, cprim_suffix_job *job) {
    const size_t rows = larger(job->input.begins.count, 1);
    const size_t mean = job->input.items.count / rows;
    const size_t resident = (size_t)call->traits->compute_units * CPRIM_SUFFIX_BLOCKS;
    const size_t filling = mean > CPRIM_SUFFIX_WHOLE_ROW
                               ? smaller(resident / rows, mean / CPRIM_SUFFIX_LEAST_PART)
                               : 1;
    job->parts = (uint32_t)larger(larger(filling, smaller(mean / CPRIM_SUFFIX_CHUNK, resident)), 1);
    /* Small blocks only pay if there are enough rows to use the room that they leave. */
    job->threads = CPRIM_SUFFIX_THREADS;
    while (job->threads > LEAST_THREADS && (size_t)job->threads * THREAD_ITEMS > mean &&
           rows > resident) {
        job->threads /= 2;
    }
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    cprim_suffix_job *const job = argument;
    if (job->input.begins.count == 0) {
        return CPRIM_SUCCESS;
    }
    job->best = call->scratch;
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_suffix_search(job, call->stream),
                                  "search the rows"));
    return job->parts == 1
               ? CPRIM_SUCCESS
               : cprim_call_launched(call, cprim_launch_suffix_answers(job, call->stream),
                                     "write the answers");
}

static cprim_status take_outputs(cprim_call *call, cprim_suffix_job *job) {
    const cprim_view *const items = &job->input.items;
    const size_t rows = job->input.begins.count;
    if (cprim_is_wanted(&job->positions)) {
        CPRIM_TRY(cprim_call_positions(call, "positions", &job->positions, rows, items->count));
    }
    if (cprim_is_wanted(&job->lengths)) {
        CPRIM_TRY(cprim_call_positions(call, "lengths", &job->lengths, rows,
                                       smaller(job->longest, items->count)));
    }
    if (!cprim_is_wanted(&job->drafts)) {
        return CPRIM_SUCCESS;
    }
    job->draft_items = rows > 0 ? job->drafts.count / rows : 0;
    CPRIM_TRY(
        cprim_call_output(call, "drafts", &job->drafts, rows * job->draft_items, CPRIM_WRITES_ALL));
    if (job->drafts.type != items->type) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "drafts.type is %s but input.items.type is %s; make them equal",
                          cprim_name_type(job->drafts.type).text,
                          cprim_name_type(items->type).text);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_longest_suffix(cprim_queue *queue, cprim_rows input, size_t shortest,
                                  size_t longest, cprim_out positions, cprim_out lengths,
                                  cprim_out drafts, const cprim_options *options) {
    cprim_call call;
    cprim_suffix_job job = {.input = input,
                            .shortest = shortest,
                            .longest = longest,
                            .positions = positions,
                            .lengths = lengths,
                            .drafts = drafts};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_MINUS_ONE | CPRIM_LATEST));
    job.takes_latest = (call.options.flags & CPRIM_LATEST) != 0;
    job.gives_all_ones = (call.options.flags & CPRIM_MINUS_ONE) != 0;
    if (shortest == 0 || shortest > longest) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "shortest is %zu and longest is %zu; make 1 <= shortest <= longest",
                          shortest, longest);
    }
    CPRIM_TRY(cprim_check_view(&input.items, "input.items"));
    CPRIM_TRY(cprim_check_integer_type(input.items.type, "input.items"));
    CPRIM_TRY(cprim_check_packed(&input.items, "input.items"));
    CPRIM_TRY(cprim_call_rows(&call, &job.input, CPRIM_ROW_NAMES("input")));
    CPRIM_TRY(take_outputs(&call, &job));
    plan(&call, &job);
    call.scratch_bytes = job.parts > 1 ? input.begins.count * job.parts * sizeof *job.best : 0;
    return cprim_call_run(&call, enqueue, &job);
}
