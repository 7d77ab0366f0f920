/* memcpy, memmove and the 2-D copy. Each is some rows and a route. */
#include "copy/kernels.h"
#include "copy/tuning.h"
#include "runtime/call.h"

#include <string.h>

typedef struct copy_plan {
    cprim_row_copy rows;
    cprim_view by_value; /* a small pageable source, or empty */
    cprim_location to, from;
} copy_plan;

static bool is_local(const cprim_call *call, cprim_location location) {
    return location.kind == CPRIM_KIND_MANAGED ||
           (location.kind == CPRIM_KIND_DEVICE && location.device == call->device);
}

static bool is_pinned_or_managed(cprim_location location) {
    return location.kind == CPRIM_KIND_PINNED || location.kind == CPRIM_KIND_MANAGED;
}

/* The copy engines are best across a bus, and only the vendor can reach pageable memory or another
 * device. But its copy among pinned and managed memory would make the host wait. */
static bool takes_kernel(const cprim_call *call, cprim_location to, cprim_location from) {
    return (is_local(call, to) && is_local(call, from)) ||
           (is_pinned_or_managed(to) && is_pinned_or_managed(from));
}

static hipError_t copy_by_vendor(const cprim_row_copy *copy, hipStream_t stream) {
    if (copy->rows > 1 && copy->to_pitch <= INT32_MAX && copy->from_pitch <= INT32_MAX) {
        return hipMemcpy2DAsync(copy->to, copy->to_pitch, copy->from, copy->from_pitch,
                                copy->row_bytes, copy->rows, hipMemcpyDefault, stream);
    }
    /* Its 2-D copy takes no larger pitch, and rows so far apart are few. */
    hipError_t error = hipSuccess;
    for (size_t row = 0; row < copy->rows && error == hipSuccess; row++) {
        error = hipMemcpyAsync((char *)copy->to + row * copy->to_pitch,
                               (const char *)copy->from + row * copy->from_pitch, copy->row_bytes,
                               hipMemcpyDefault, stream);
    }
    return error;
}

static cprim_status copy_rows(const cprim_call *call, cprim_row_copy copy, bool by_kernel) {
    if (copy.to_pitch == copy.row_bytes && copy.from_pitch == copy.row_bytes) {
        copy.row_bytes *= copy.rows;
        copy.rows = 1;
    }
    const hipError_t error =
        !by_kernel       ? copy_by_vendor(&copy, call->stream)
        : copy.rows == 1 ? cprim_launch_copy(copy.to, copy.from, copy.row_bytes, call->stream)
                         : cprim_launch_rows(&copy, call->traits->wave_width, call->stream);
    return cprim_call_launched(call, error, "copy");
}

static cprim_row_copy one_row(void *to, const void *from, size_t bytes) {
    return (cprim_row_copy){to, bytes, from, bytes, bytes, 1};
}

static cprim_status enqueue_copy(cprim_call *call, void *argument) {
    const copy_plan *const plan = argument;
    cprim_row_copy copy = plan->rows;
    if (copy.row_bytes == 0 || copy.rows == 0) {
        return CPRIM_SUCCESS;
    }
    if (plan->by_value.count != 0) {
        copy.from = plan->by_value.data;
        copy.from_pitch = copy.row_bytes;
    }
    return copy_rows(call, copy, takes_kernel(call, plan->to, plan->from));
}

static size_t move_part_bytes(size_t bytes) {
    return bytes < CPRIM_MOVE_PART_BYTES ? bytes : CPRIM_MOVE_PART_BYTES;
}

/* Part by part, from the end that the data moves towards, so that what a part overwrites has
 * already moved. A part that overlaps its own source goes through the scratch. */
static cprim_status enqueue_move(cprim_call *call, void *argument) {
    const copy_plan *const plan = argument;
    char *const to = plan->rows.to;
    const char *const from = plan->rows.from;
    const size_t bytes = plan->rows.row_bytes;
    if (plan->to.kind == CPRIM_KIND_PAGEABLE) {
        CPRIM_TRY_HIP(cprim_queue_wait_stream(call->queue, call->stream),
                      "wait for the queue's earlier work");
        memmove(to, from, bytes);
        return CPRIM_SUCCESS;
    }
    const bool by_kernel = takes_kernel(call, plan->to, plan->from);
    for (size_t done = 0; done < bytes && to != from;) {
        const size_t part = move_part_bytes(bytes - done);
        const size_t at = (uintptr_t)to < (uintptr_t)from ? done : bytes - done - part;
        const void *source = from + at;
        if (cprim_bytes_overlap(to, part, from, part)) {
            CPRIM_TRY(copy_rows(call, one_row(call->scratch, source, part), by_kernel));
            source = call->scratch;
        }
        CPRIM_TRY(copy_rows(call, one_row(to + at, source, part), by_kernel));
        done += part;
    }
    return CPRIM_SUCCESS;
}

/* Finds where the two sides are, and what that means for the call. */
static cprim_status locate_sides(cprim_call *call, copy_plan *plan) {
    const cprim_row_copy *const copy = &plan->rows;
    const size_t bytes = copy->row_bytes * copy->rows;
    plan->by_value = CPRIM_VIEW_AS(CPRIM_U8, NULL, 0);
    if (bytes != 0) {
        CPRIM_TRY(cprim_queue_locate(call->queue, copy->to, &plan->to));
        CPRIM_TRY(cprim_queue_locate(call->queue, copy->from, &plan->from));
        if (plan->to.kind == CPRIM_KIND_PAGEABLE) {
            call->awaited = "to";
        } else if (plan->from.kind == CPRIM_KIND_PAGEABLE && bytes > CPRIM_BY_VALUE_BYTES) {
            call->awaited = "from";
        } else if (plan->from.kind == CPRIM_KIND_PAGEABLE) {
            plan->by_value = CPRIM_VIEW_AS(CPRIM_OPAQUE(copy->row_bytes), copy->from, copy->rows);
            plan->by_value.stride = (ptrdiff_t)copy->from_pitch;
            plan->from = (cprim_location){CPRIM_KIND_DEVICE, call->device};
        }
    }
    /* Even when empty, so that the scratch needed does not depend on where the source is. */
    return cprim_call_input(call, "from", &plan->by_value);
}

cprim_status cprim_memcpy(cprim_queue *queue, void *to, const void *from, size_t bytes,
                          const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_check_bytes(to, "to", bytes));
    CPRIM_TRY(cprim_check_bytes(from, "from", bytes));
    if (cprim_bytes_overlap(to, bytes, from, bytes)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "to (%p) and from (%p) overlap within %zu bytes; use cprim_memmove", to,
                          from, bytes);
    }
    copy_plan plan = {.rows = one_row(to, from, bytes)};
    CPRIM_TRY(locate_sides(&call, &plan));
    return cprim_call_run(&call, enqueue_copy, &plan);
}

cprim_status cprim_memmove(cprim_queue *queue, void *to, const void *from, size_t bytes,
                           const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_check_bytes(to, "to", bytes));
    CPRIM_TRY(cprim_check_bytes(from, "from", bytes));
    copy_plan plan = {.rows = one_row(to, from, bytes)};
    CPRIM_TRY(locate_sides(&call, &plan));
    const bool moves = cprim_bytes_overlap(to, bytes, from, bytes) && plan.by_value.count == 0;
    /* The caller's scratch must do for any pointers; the queue's is borrowed only when used. */
    if ((moves && call.awaited == NULL) || call.options.scratch_needed != NULL ||
        call.options.scratch != NULL) {
        call.scratch_bytes = move_part_bytes(bytes);
    }
    return cprim_call_run(&call, moves ? enqueue_move : enqueue_copy, &plan);
}

/* Gives the bytes from the first row's start to the last row's end. */
static cprim_status check_side(const cprim_row_copy *copy, const char *name, const void *pointer,
                               size_t pitch, size_t *span) {
    if (pitch < copy->row_bytes) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "%s_pitch is %zu but a row has %zu bytes; use at least that", name, pitch,
                          copy->row_bytes);
    }
    if (__builtin_mul_overflow(copy->rows - 1, pitch, span) ||
        __builtin_add_overflow(*span, copy->row_bytes, span)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "%s has %zu rows %zu bytes apart, which overflows; check the sizes", name,
                          copy->rows, pitch);
    }
    return cprim_check_bytes(pointer, name, *span);
}

/* Whether a row of the side that starts later meets a row of the other. With equal pitches, every
 * row lies as the first does. */
static bool rows_overlap(const cprim_row_copy *copy) {
    const bool to_is_later = (uintptr_t)copy->to > (uintptr_t)copy->from;
    const size_t gap = to_is_later ? (uintptr_t)copy->to - (uintptr_t)copy->from
                                   : (uintptr_t)copy->from - (uintptr_t)copy->to;
    const size_t later_pitch = to_is_later ? copy->to_pitch : copy->from_pitch;
    const size_t pitch = to_is_later ? copy->from_pitch : copy->to_pitch;
    for (size_t row = 0; row < (pitch == later_pitch ? 1 : copy->rows); row++) {
        const size_t start = gap + row * later_pitch;
        const size_t other_row = start / pitch;
        const size_t into = start % pitch;
        if ((other_row < copy->rows && into < copy->row_bytes) ||
            (other_row + 1 < copy->rows && pitch - into < copy->row_bytes)) {
            return true;
        }
    }
    return false;
}

static cprim_status check_rows(const cprim_row_copy *copy) {
    size_t to_span = 0;
    size_t from_span = 0;
    CPRIM_TRY(check_side(copy, "to", copy->to, copy->to_pitch, &to_span));
    CPRIM_TRY(check_side(copy, "from", copy->from, copy->from_pitch, &from_span));
    if (cprim_bytes_overlap(copy->to, to_span, copy->from, from_span) && rows_overlap(copy)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "the rows of to (%p) and from (%p) overlap; copy through another buffer",
                          copy->to, copy->from);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_memcpy_2d(cprim_queue *queue, void *to, size_t to_pitch, const void *from,
                             size_t from_pitch, size_t row_bytes, size_t rows,
                             const cprim_options *options) {
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    copy_plan plan = {
        .rows = rows == 1 ? one_row(to, from, row_bytes)
                          : (cprim_row_copy){to, to_pitch, from, from_pitch, row_bytes, rows}};
    if (row_bytes != 0 && rows != 0) {
        CPRIM_TRY(check_rows(&plan.rows));
    }
    CPRIM_TRY(locate_sides(&call, &plan));
    return cprim_call_run(&call, enqueue_copy, &plan);
}
