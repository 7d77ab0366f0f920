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

static void plan_rounds(cprim_suffix_job *job) {
    const size_t items = job->input.items.count;
    if (smaller(job->longest, items) <= CPRIM_SUFFIX_WITHOUT_ROUNDS) {
        return;
    }
    const size_t rows = larger(job->input.begins.count, 1);
    const size_t mean = items / rows;
    /* A group for each chunk, as far as the spare ones go. One row may have all the items. */
    const size_t part_chunks = (size_t)job->parts * CPRIM_SUFFIX_CHUNK;
    const size_t for_mean = mean / part_chunks + 1;
    const size_t for_all = items / part_chunks + 1;
    job->part_groups =
        (uint32_t)smaller(for_mean + CPRIM_SUFFIX_SPARE_GROUPS / (rows * job->parts), for_all);
    if (job->parts == 1 && job->part_groups == 1) { /* no row could have a second group */
        job->part_groups = 0;
    }
    size_t matched = 2 * smaller(mean / job->parts, CPRIM_SUFFIX_CHUNK);
    while (job->parts > 1 && matched < smaller(job->longest, mean)) {
        matched *= CPRIM_SUFFIX_GROWTH;
        job->grid_rounds++;
    }
}

/* Returns the size of the scratch. With NULL, it only adds that up. */
static size_t lay_out(cprim_suffix_job *job, void *scratch) {
    cprim_carver carver = {scratch, 0};
    const size_t rows = job->input.begins.count;
    if (job->parts > 1 || job->part_groups != 0) {
        job->best = cprim_carve(&carver, rows * job->parts * sizeof *job->best);
    }
    if (job->part_groups != 0) {
        const size_t groups = rows * job->parts * job->part_groups;
        job->rounds = cprim_carve(&carver, rows * sizeof *job->rounds);
        job->groups = cprim_carve(&carver, groups * sizeof *job->groups);
        job->extensions = cprim_carve(&carver, (groups + rows) * sizeof *job->extensions);
    }
    return carver.used;
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    cprim_suffix_job *const job = argument;
    if (job->input.begins.count == 0) {
        return CPRIM_SUCCESS;
    }
    lay_out(job, call->scratch);
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_suffix_search(job, call->stream),
                                  "search the rows"));
    if (job->rounds != NULL) {
        return cprim_call_launched(call, cprim_launch_long_repeats(job, call->stream),
                                   "extend the long repeats");
    }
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
    plan_rounds(&job);
    call.scratch_bytes = lay_out(&job, NULL);
    return cprim_call_run(&call, enqueue, &job);
}
