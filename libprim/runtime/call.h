/* What every call needs, written once: options, the device, staging, scratch, capture and events.
 * A primitive describes its operands, plans, and hands over a function that launches:
 *
 *     cprim_call call;
 *     CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_TAKES_COMPARE));
 *     CPRIM_TRY(cprim_call_input(&call, "input", &plan.input));
 *     CPRIM_TRY(cprim_call_positions(&call, "position", &plan.position, 1, plan.input.count));
 *     call.scratch_bytes = ...;
 *     return cprim_call_run(&call, enqueue, &plan);
 *
 * Nothing is held before cprim_call_run, so a primitive may return at any point until then. */
#ifndef CPRIM_RUNTIME_CALL_H
#define CPRIM_RUNTIME_CALL_H

#include "runtime/options.h"
#include "runtime/queue.h"
#include "runtime/staging.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CPRIM_MAX_OPERANDS = 16 };

/* An operand where the caller has it. */
typedef struct cprim_operand {
    const char *name;
    cprim_view items;
    bool is_output;
    const char *replaced_by; /* the output that may be this input */
} cprim_operand;

typedef struct cprim_call {
    cprim_queue *queue;
    cprim_options options;
    int device;
    const cprim_device_traits *traits;

    /* Set by the primitive, before the run. */
    size_t scratch_bytes; /* must not depend on where the operands are, nor on their alignment */
    /* Names what `enqueue` waits for, if anything, such as a pageable operand that it copies by
     * itself. The call then cannot be captured, and holds no lock. */
    const char *awaited;
    bool wants_zeroed;

    /* Set for `enqueue`. */
    hipStream_t stream;
    bool is_captured;
    void *scratch; /* aligned to CPRIM_SCRATCH_ALIGNMENT; any contents */
    /* If wanted: CPRIM_ZEROED_BYTES of zeros, which the kernels must leave as zeros. A warm queue
     * has them ready, which saves the launch that would clear a counter. */
    void *zeroed;

    /* If an output of which the call writes the first few is pageable, `enqueue` must point
     * `written` to their number, in device memory. It may exceed the output's count. */
    bool wants_written;
    const uint64_t *written;

    /* The runtime's own. */
    uint64_t written_count;
    bool has_actual_count;
    unsigned input_count, operand_count, staged_count;
    cprim_operand operands[CPRIM_MAX_OPERANDS];
    cprim_staged staged[CPRIM_MAX_OPERANDS];
} cprim_call;

/* `takes` is as for cprim_read_options. */
cprim_status cprim_call_init(cprim_call *call, const char *function, cprim_queue *queue,
                             const cprim_options *options, uint32_t takes);

/* These check an operand. If it is in pageable memory they note its address, and by the time of
 * `enqueue` it points to a packed copy on the device. So it must not move until then. */
cprim_status cprim_call_input(cprim_call *call, const char *name, cprim_view *view);
/* For an input that may have an actual count. Outputs that follow it keep what is not written. */
cprim_status cprim_call_counted_input(cprim_call *call, const char *name, cprim_view *view);
/* For a checked input that `enqueue` brings from pageable memory by itself. */
cprim_status cprim_call_unstaged_input(cprim_call *call, const char *name, const cprim_view *view);

typedef enum cprim_coverage {
    CPRIM_WRITES_ALL,
    CPRIM_WRITES_SOME,
    CPRIM_WRITES_FIRST
} cprim_coverage;
/* The call writes all, some or the first few of the first `count` items. */
cprim_status cprim_call_output(cprim_call *call, const char *name, cprim_out *out, size_t count,
                               cprim_coverage coverage);
/* An output of `count` positions or counts up to `largest`, all of them written. */
cprim_status cprim_call_positions(cprim_call *call, const char *name, cprim_out *out, size_t count,
                                  size_t largest);

/* An optional output with room for the first of up to `most` items. Its count is cut to that. */
cprim_status cprim_call_first_items(cprim_call *call, const char *name, cprim_out *out,
                                    size_t most);

typedef struct cprim_row_names {
    const char *items, *begins, *ends;
} cprim_row_names;
#define CPRIM_ROW_NAMES(rows) ((cprim_row_names){rows ".items", rows ".begins", rows ".ends"})
/* cprim_call_input and cprim_call_counted_input, for all three views. */
cprim_status cprim_call_rows(cprim_call *call, cprim_rows *rows, cprim_row_names names);
cprim_status cprim_call_counted_rows(cprim_call *call, cprim_rows *rows, cprim_row_names names);

/* Lets the output of that name be the input of that name, if that is packed. */
void cprim_call_allow_in_place(cprim_call *call, const char *output, const char *input);
/* Refuses an output that overlaps another operand, and an operand in the `scratch_bytes` that the
 * call takes of the caller's scratch. cprim_call_run does this. */
cprim_status cprim_call_check_overlap(const cprim_call *call, size_t scratch_bytes);

/* For a call that must wait. `what` begins a sentence. */
cprim_status cprim_call_refuse_capture(const cprim_call *call, const char *what);

/* Says where `pointer` is, and refuses the memory of another device. */
cprim_status cprim_call_locate(const cprim_call *call, const char *name, const void *pointer,
                               cprim_memory_kind *kind);

/* Whether the host may read a checked view now, because it is all pageable. Earlier work could
 * still be writing any other memory. */
cprim_status cprim_call_can_read(const cprim_call *call, const char *name, const cprim_view *view,
                                 bool *can_read);

/* Hands out parts of scratch. With no `base` it only adds up their sizes, so one function can both
 * size a call's scratch and lay it out. */
typedef struct cprim_carver {
    char *base;
    size_t used;
} cprim_carver;

static inline void *cprim_carve(cprim_carver *carver, size_t bytes) {
    char *const part = carver->base != NULL ? carver->base + carver->used : NULL;
    carver->used += cprim_align_scratch(bytes);
    return part;
}

/* Puts the call's work on call->stream, with the device current. */
typedef cprim_status cprim_enqueue(cprim_call *call, void *plan);
/* Answers the scratch query, or runs the call. */
cprim_status cprim_call_run(cprim_call *call, cprim_enqueue *enqueue, void *plan);

/* `enqueue` names each handle's memory that its kernels use, so that a graph keeps it alive. */
cprim_status cprim_call_uses(const cprim_call *call, cprim_allocation *allocation);
/* `enqueue` passes the result of each launch through this. `action` completes "could not ...". */
cprim_status cprim_call_launched(const cprim_call *call, hipError_t error, const char *action);

#ifdef __cplusplus
}
#endif

#endif
