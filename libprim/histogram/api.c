#include "histogram/job.h"
#include "runtime/call.h"

#include <string.h>

/* Atomics across the bus are slow, so counts of up to this size are made in scratch if the output
 * is not on the device. */
enum { MOST_SCRATCH_BYTES = 8 << 20 };

static cprim_status set_counts(cprim_call *call, const cprim_histogram_job *job, const void *from) {
    return cprim_call_launched(call, cprim_launch_set_counts(job, from, call->stream),
                               "set the counts");
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    const cprim_histogram_job *const given = argument;
    if (given->counts.count == 0) {
        return CPRIM_SUCCESS;
    }
    cprim_histogram_job job = *given;
    cprim_memory_kind kind = CPRIM_KIND_DEVICE;
    CPRIM_TRY(cprim_call_locate(call, "counts", job.counts.data, &kind));
    const bool uses_scratch = kind == CPRIM_KIND_PINNED && call->scratch_bytes != 0;
    if (uses_scratch) {
        job.counts.data = call->scratch;
    }
    CPRIM_TRY(set_counts(call, &job, NULL));
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_histogram(&job, call->traits, call->stream),
                                  "count the items"));
    return uses_scratch ? set_counts(call, given, job.counts.data) : CPRIM_SUCCESS;
}

static cprim_status run(cprim_call *call, cprim_histogram_job *job) {
    cprim_out *const counts = &job->counts;
    CPRIM_TRY(cprim_call_positions(call, "counts", counts, counts->count, job->input.count));
    const size_t bytes = counts->count * cprim_type_size(counts->type);
    call->scratch_bytes = bytes <= MOST_SCRATCH_BYTES ? bytes : 0;
    return cprim_call_run(call, enqueue, job);
}

cprim_status cprim_bincount(cprim_queue *queue, cprim_view input, cprim_out counts,
                            const cprim_options *options) {
    cprim_call call;
    cprim_histogram_job job = {.input = input, .counts = counts};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_call_counted_input(&call, "input", &job.input));
    CPRIM_TRY(cprim_check_integer_type(input.type, "input"));
    CPRIM_TRY(cprim_describe_scalar(input.type, "input", &job.scalar));
    return run(&call, &job);
}

/* A word whose order is the edge's. False for a NaN. */
static bool rank_of_edge(const cprim_view *edges, size_t i, uint64_t *rank) {
    const cprim_number_format format = cprim_number_format_of(edges->type);
    uint64_t bits = 0;
    memcpy(&bits, cprim_view_item(edges, i), cprim_type_size(edges->type));
    if (format.infinity == 0) {
        *rank = bits ^ format.sign;
        return true;
    }
    const uint64_t magnitude = bits & ~format.sign;
    *rank = bits != magnitude ? format.sign - magnitude : format.sign + magnitude;
    return magnitude <= format.infinity;
}

static cprim_status check_ascending(const cprim_call *call, const cprim_view *edges) {
    bool can_read = false;
    CPRIM_TRY(cprim_call_can_read(call, "edges", edges, &can_read));
    uint64_t previous = 0;
    for (size_t i = 0; can_read && edges->actual_count == NULL && i < edges->count; i++) {
        uint64_t rank = 0;
        const bool is_number = rank_of_edge(edges, i, &rank);
        if (!is_number || rank < previous) {
            return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "edges[%zu] is %s; make the edges ascend",
                              i, is_number ? "below the one before it" : "NaN");
        }
        previous = rank;
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_histogram(cprim_queue *queue, cprim_view input, cprim_view edges,
                             cprim_out counts, const cprim_options *options) {
    cprim_call call;
    cprim_histogram_job job = {.input = input, .edges = edges, .counts = counts};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_call_counted_input(&call, "input", &job.input));
    CPRIM_TRY(cprim_call_counted_input(&call, "edges", &job.edges));
    CPRIM_TRY(cprim_describe_scalar(input.type, "input", &job.scalar));
    if (edges.type != input.type && edges.type != CPRIM_F64) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "edges.type is %s; use F64 or the input's type, %s",
                          cprim_name_type(edges.type).text, cprim_name_type(input.type).text);
    }
    if (edges.count == 0 || edges.count - 1 != counts.count) {
        return cprim_fail(
            CPRIM_ERROR_INVALID_VALUE,
            "edges.count is %zu but counts.count is %zu; pass one edge more than bins", edges.count,
            counts.count);
    }
    if (counts.count > UINT32_MAX) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "counts.count is %zu; use fewer than 2^32 bins", counts.count);
    }
    CPRIM_TRY(check_ascending(&call, &edges));
    return run(&call, &job);
}
