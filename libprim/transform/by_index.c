/* cprim_gather and cprim_scatter. */
#include "runtime/call.h"
#include "runtime/sizes.h"
#include "transform/job.h"

static cprim_status take_indices(cprim_call *call, cprim_view *indices) {
    CPRIM_TRY(cprim_call_counted_input(call, "indices", indices));
    return cprim_check_count_type(indices->type, "indices");
}

static cprim_status enqueue_gather(cprim_call *call, void *argument) {
    const cprim_gather_job *const job = argument;
    return job->indices.count == 0
               ? CPRIM_SUCCESS
               : cprim_call_launched(call, cprim_launch_gather(job, call->stream), "gather");
}

cprim_status cprim_gather(cprim_queue *queue, cprim_view input, cprim_view indices,
                          cprim_out output, const cprim_options *options) {
    cprim_call call;
    cprim_gather_job job = {input, indices, output};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_call_counted_input(&call, "input", &job.input));
    CPRIM_TRY(take_indices(&call, &job.indices));
    CPRIM_TRY(cprim_call_output(&call, "output", &job.output, indices.count, CPRIM_WRITES_ALL));
    CPRIM_TRY(cprim_check_same_type(input.type, "input", output.type, "output"));
    if (input.count == 0 && indices.count != 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "input.count is 0, so no index has an item; pass at least one");
    }
    job.output.count = indices.count;
    return cprim_call_run(&call, enqueue_gather, &job);
}

/* An item that takes several stores could end up as a mix of two. So each is first claimed, in as
 * many passes over the indices as the output needs with this many bits, or one for each byte of the
 * values. */
enum { LEAST_CLAIMS = 1 << 26 };

static size_t claims_at_once(const cprim_scatter_job *job) {
    const size_t item_bytes = cprim_type_size(job->values.type);
    const bool is_one_store = item_bytes == cprim_scalar_size(job->values.type);
    return is_one_store || job->values.count <= 1
               ? 0
               : smaller(job->output.count, larger(LEAST_CLAIMS, job->values.count * item_bytes));
}

static size_t claim_bytes(size_t claims) {
    return divide_up(claims, 32) * sizeof(uint32_t);
}

static cprim_status assign(cprim_call *call, const cprim_scatter_job *job) {
    return cprim_call_launched(call, cprim_launch_assign(job, call->stream), "scatter");
}

static cprim_status enqueue_assignment(cprim_call *call, void *argument) {
    cprim_scatter_job *const job = argument;
    if (job->indices.count == 0 || job->output.count == 0) {
        return CPRIM_SUCCESS;
    }
    const size_t item_bytes = cprim_type_size(job->values.type);
    const bool is_aligned_word =
        item_bytes <= 8 && cprim_unit_bytes(&job->values, job->output.data) == item_bytes;
    if (claims_at_once(job) == 0 || is_aligned_word) {
        return assign(call, job);
    }
    job->claims = call->scratch;
    for (; job->first_claim < job->output.count; job->first_claim += job->claim_count) {
        job->claim_count = smaller(claims_at_once(job), job->output.count - job->first_claim);
        CPRIM_TRY(cprim_call_launched(
            call, hipMemsetAsync(job->claims, 0, claim_bytes(job->claim_count), call->stream),
            "clear the claims"));
        CPRIM_TRY(assign(call, job));
    }
    return CPRIM_SUCCESS;
}

static cprim_status enqueue_accumulation(cprim_call *call, void *argument) {
    cprim_scatter_job *const job = argument;
    if (job->indices.count == 0 || job->output.count == 0) {
        return CPRIM_SUCCESS;
    }
    cprim_memory_kind kind = CPRIM_KIND_DEVICE;
    CPRIM_TRY(cprim_call_locate(call, "output", job->output.data, &kind));
    job->has_all_atomics = kind == CPRIM_KIND_DEVICE;
    return cprim_call_launched(call, cprim_launch_accumulate(job, call->stream), "scatter");
}

cprim_status cprim_scatter(cprim_queue *queue, cprim_view values, cprim_view indices, cprim_op op,
                           cprim_out output, const cprim_options *options) {
    cprim_call call;
    cprim_scatter_job job = {values, indices, values.count != indices.count, .output = output};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_call_counted_input(&call, "values", &job.values));
    CPRIM_TRY(take_indices(&call, &job.indices));
    CPRIM_TRY(cprim_call_output(&call, "output", &job.output, output.count, CPRIM_WRITES_SOME));
    if (values.count != 1) {
        CPRIM_TRY(cprim_check_same_count(&values, "values", &indices, "indices"));
    }
    if (op == CPRIM_ASSIGN) {
        CPRIM_TRY(cprim_check_same_type(values.type, "values", output.type, "output"));
        call.scratch_bytes = claim_bytes(claims_at_once(&job));
        return cprim_call_run(&call, enqueue_assignment, &job);
    }
    CPRIM_TRY(cprim_describe_arithmetic(op, CPRIM_SCATTER_OPS, values.type, "values", output.type,
                                        "output", &job.how));
    if (job.how.output.bytes < 4) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "output.type is %s; with this operator, use a type of 32 or 64 bits",
                          cprim_name_type(output.type).text);
    }
    return cprim_call_run(&call, enqueue_accumulation, &job);
}
