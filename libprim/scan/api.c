#include "runtime/call.h"
#include "runtime/sizes.h"
#include "scan/job.h"

static cprim_status enqueue(cprim_call *call, void *argument) {
    cprim_scan_job *const job = argument;
    job->look_back = call->scratch;
    CPRIM_TRY(cprim_clear_look_back(call, job->look_back, job->most_tiles));
    const uint32_t blocks = call->traits->compute_units *
                            cprim_resident_blocks(call->traits, CPRIM_SCAN_BLOCKS, job->tile.bytes);
    return cprim_call_launched(call, cprim_launch_scan(job, blocks, call->stream), "scan");
}

cprim_status cprim_scan(cprim_queue *queue, cprim_view input, cprim_op op, cprim_out output,
                        cprim_out total, const cprim_options *options) {
    cprim_call call;
    cprim_scan_job job = {.input = input, .output = output, .total = total};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_EXCLUSIVE));
    CPRIM_TRY(cprim_call_counted_input(&call, "input", &job.input));
    CPRIM_TRY(cprim_call_output(&call, "output", &job.output, input.count, CPRIM_WRITES_ALL));
    CPRIM_TRY(cprim_describe_arithmetic(op, CPRIM_REDUCE_OPS, input.type, "input", output.type,
                                        "output", &job.how));
    if (cprim_is_wanted(&total)) {
        CPRIM_TRY(cprim_call_output(&call, "total", &job.total, 1, CPRIM_WRITES_ALL));
        CPRIM_TRY(cprim_check_same_type(total.type, "total", output.type, "output"));
    }
    cprim_call_allow_in_place(&call, "output", "input");
    job.is_exclusive = (call.options.flags & CPRIM_EXCLUSIVE) != 0;
    job.tile = cprim_plan_scan_tile(&job.how, CPRIM_SCAN_TILE_BYTES, UINT32_MAX);
    job.most_tiles = larger(divide_up(input.count, job.tile.items), 1);
    call.scratch_bytes = cprim_look_back_bytes(job.most_tiles);
    return cprim_call_run(&call, enqueue, &job);
}
