#include "token.h"

#include "runtime/call.h"

typedef struct token_plan {
    uint8_t token;
    uint32_t *halves;
} token_plan;

static cprim_status enqueue(cprim_call *call, void *argument) {
    const token_plan *const plan = argument;
    const size_t half = sizeof *plan->halves;
    char *const ends[] = {call->scratch, (char *)call->scratch + call->scratch_bytes - half};
    for (size_t i = 0; i < 2; i++) {
        CPRIM_TRY_HIP(hipMemsetAsync(ends[i], plan->token, half, call->stream), "write the token");
    }
    for (size_t i = 0; i < 2; i++) {
        CPRIM_TRY_HIP(
            hipMemcpyAsync(plan->halves + i, ends[i], half, hipMemcpyDefault, call->stream),
            "read the token");
    }
    return CPRIM_SUCCESS;
}

cprim_status token_call(cprim_queue *queue, size_t scratch_bytes, uint8_t token, uint64_t *result,
                        const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, "cprim_token", queue, options, 0));
    call.scratch_bytes = scratch_bytes;
    return cprim_call_run(&call, enqueue, &(token_plan){token, (uint32_t *)result});
}
