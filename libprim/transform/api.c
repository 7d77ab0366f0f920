/* cprim_transform, cprim_convert and cprim_iota. */
#include "runtime/call.h"
#include "transform/job.h"

static cprim_status enqueue_transform(cprim_call *call, void *argument) {
    const cprim_transform_job *const job = argument;
    if (job->output.count == 0) {
        return CPRIM_SUCCESS;
    }
    const size_t few = (size_t)call->traits->compute_units * CPRIM_FEW_TRANSFORM_ITEMS;
    const hipError_t error = !job->converts && job->output.count <= few
                                 ? cprim_launch_transform_few(job, call->stream)
                                 : cprim_launch_transform(job, call->stream);
    return cprim_call_launched(call, error, "transform");
}

static cprim_status take_output(cprim_call *call, cprim_out *output, size_t count) {
    CPRIM_TRY(cprim_call_output(call, "output", output, count, CPRIM_WRITES_ALL));
    output->count = count;
    return CPRIM_SUCCESS;
}

static cprim_status describe_operand(cprim_call *call, cprim_transform_job *job, cprim_op op,
                                     const char *name, cprim_operand_view *operand) {
    CPRIM_TRY(cprim_describe_arithmetic(op, CPRIM_TRANSFORM_OPS, operand->items.type, name,
                                        job->output.type, "output", &job->how));
    operand->scalar = job->how.input;
    operand->serves_all = operand->items.count != job->output.count;
    if (!operand->serves_all) {
        cprim_call_allow_in_place(call, "output", name);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_transform(cprim_queue *queue, cprim_view a, cprim_op op, cprim_view b,
                             cprim_out output, const cprim_options *options) {
    cprim_call call;
    cprim_transform_job job = {.a.items = a, .b.items = b, .output = output};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_call_counted_input(&call, "a", &job.a.items));
    CPRIM_TRY(cprim_call_counted_input(&call, "b", &job.b.items));
    if (a.count != 1 && b.count != 1) {
        CPRIM_TRY(cprim_check_same_count(&a, "a", &b, "b"));
    }
    CPRIM_TRY(take_output(&call, &job.output, a.count != 1 ? a.count : b.count));
    CPRIM_TRY(describe_operand(&call, &job, op, "a", &job.a));
    CPRIM_TRY(describe_operand(&call, &job, op, "b", &job.b));
    return cprim_call_run(&call, enqueue_transform, &job);
}

static cprim_status enqueue_packing(cprim_call *call, void *argument) {
    const cprim_transform_job *const job = argument;
    const cprim_gather_job packing = {.input = job->a.items, .output = job->output};
    return job->output.count == 0
               ? CPRIM_SUCCESS
               : cprim_call_launched(call, cprim_launch_gather(&packing, call->stream),
                                     "pack the items");
}

cprim_status cprim_convert(cprim_queue *queue, cprim_view input, cprim_out output,
                           const cprim_options *options) {
    cprim_call call;
    cprim_transform_job job = {.converts = true, .a.items = input, .output = output};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_call_counted_input(&call, "input", &job.a.items));
    CPRIM_TRY(take_output(&call, &job.output, input.count));
    cprim_call_allow_in_place(&call, "output", "input");
    if (input.type > CPRIM_F64 || output.type > CPRIM_F64) {
        CPRIM_TRY(cprim_check_same_type(input.type, "input", output.type, "output"));
        return cprim_call_run(&call, enqueue_packing, &job);
    }
    CPRIM_TRY(cprim_describe_scalar(input.type, "input", &job.a.scalar));
    CPRIM_TRY(cprim_describe_scalar(output.type, "output", &job.how.output));
    if (input.type == output.type) {
        /* As integers, even NaNs keep their bits. */
        job.a.scalar = job.how.output = (cprim_scalar){0, CPRIM_UNSIGNED, job.a.scalar.bytes};
    }
    return cprim_call_run(&call, enqueue_transform, &job);
}

typedef struct iota_plan {
    uint64_t first, step;
    cprim_out output;
} iota_plan;

static cprim_status enqueue_iota(cprim_call *call, void *argument) {
    const iota_plan *const plan = argument;
    if (plan->output.count == 0) {
        return CPRIM_SUCCESS;
    }
    return cprim_call_launched(
        call, cprim_launch_iota(plan->first, plan->step, &plan->output, call->stream),
        "write the numbers");
}

cprim_status cprim_iota(cprim_queue *queue, int64_t first, int64_t step, cprim_out output,
                        const cprim_options *options) {
    cprim_call call;
    iota_plan plan = {(uint64_t)first, (uint64_t)step, output};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(take_output(&call, &plan.output, output.count));
    CPRIM_TRY(cprim_check_integer_type(output.type, "output"));
    return cprim_call_run(&call, enqueue_iota, &plan);
}
