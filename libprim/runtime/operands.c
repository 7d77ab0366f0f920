/* The first half of a call: its arguments are checked, and those that need staging are noted. */
#include "runtime/call.h"
#include "runtime/event.h"
#include "runtime/sizes.h"

#include <string.h>

cprim_status cprim_call_init(cprim_call *call, const char *function, cprim_queue *queue,
                             const cprim_options *options, uint32_t takes) {
    cprim_enter(function);
    CPRIM_TRY(cprim_need_handle(queue, "queue"));
    const cprim_device_state *const state = cprim_queue_device_state(queue);
    /* Field by field, because the arrays are large and need no clearing. */
    call->queue = queue;
    call->device = state->device;
    call->traits = &state->traits;
    call->scratch_bytes = 0;
    call->awaited = NULL;
    call->wants_zeroed = false;
    call->has_actual_count = false;
    call->wants_written = false;
    call->written = NULL;
    call->zeroed = NULL;
    call->stream = NULL;
    call->is_captured = false;
    call->scratch = NULL;
    call->input_count = 0;
    call->operand_count = 0;
    call->staged_count = 0;
    CPRIM_TRY(cprim_read_options(options, takes, &call->options));
    return call->options.done != NULL ? cprim_event_check_allowed(queue) : CPRIM_SUCCESS;
}

cprim_status cprim_call_locate(const cprim_call *call, const char *name, const void *pointer,
                               cprim_memory_kind *kind) {
    cprim_location location;
    CPRIM_TRY(cprim_queue_locate(call->queue, pointer, &location));
    if (location.kind == CPRIM_KIND_DEVICE && location.device != call->device) {
        return cprim_fail(CPRIM_ERROR_INVALID_DEVICE,
                          "%s is on device %d but the queue is on device %d; copy it over first",
                          name, location.device, call->device);
    }
    *kind = location.kind;
    return CPRIM_SUCCESS;
}

cprim_status cprim_call_can_read(const cprim_call *call, const char *name, const cprim_view *view,
                                 bool *can_read) {
    cprim_memory_kind data = CPRIM_KIND_PAGEABLE;
    cprim_memory_kind indices = CPRIM_KIND_PAGEABLE;
    CPRIM_TRY(cprim_call_locate(call, name, view->data, &data));
    if (view->indices != NULL) {
        CPRIM_TRY(cprim_call_locate(call, name, view->indices, &indices));
    }
    *can_read = data == CPRIM_KIND_PAGEABLE && indices == CPRIM_KIND_PAGEABLE;
    return CPRIM_SUCCESS;
}

static cprim_status note(cprim_call *call, cprim_operand operand) {
    if (call->operand_count == CPRIM_MAX_OPERANDS) {
        return cprim_fail(CPRIM_ERROR_UNSUPPORTED, "%s is one operand too many", operand.name);
    }
    call->operands[call->operand_count++] = operand;
    return CPRIM_SUCCESS;
}

/* At most once for each operand that is noted. */
static void stage(cprim_call *call, const char *name, cprim_direction direction, cprim_view host,
                  void *slot) {
    const size_t bytes = host.count * cprim_type_size(host.type);
    if (direction == CPRIM_STAGE_IN && bytes <= CPRIM_BY_VALUE_BYTES) {
        direction = CPRIM_STAGE_BY_VALUE;
    }
    call->staged[call->staged_count++] = (cprim_staged){
        .name = name, .direction = direction, .host = host, .bytes = bytes, .slot = slot};
}

cprim_status cprim_call_unstaged_input(cprim_call *call, const char *name, const cprim_view *view) {
    call->awaited = name;
    return note(call, (cprim_operand){name, *view, .is_output = false});
}

cprim_status cprim_call_input(cprim_call *call, const char *name, cprim_view *view) {
    CPRIM_TRY(cprim_check_view(view, name));
    call->input_count++;
    if (view->count == 0) {
        return CPRIM_SUCCESS;
    }
    CPRIM_TRY(note(call, (cprim_operand){name, *view, .is_output = false}));
    cprim_memory_kind data = CPRIM_KIND_PAGEABLE;
    cprim_memory_kind indices = CPRIM_KIND_PAGEABLE;
    CPRIM_TRY(cprim_call_locate(call, name, view->data, &data));
    if (view->indices != NULL) {
        CPRIM_TRY(cprim_call_locate(call, name, view->indices, &indices));
    }
    if (data == CPRIM_KIND_PAGEABLE && indices == CPRIM_KIND_PAGEABLE) {
        stage(call, name, CPRIM_STAGE_IN, *view, (void *)&view->data);
        *view = CPRIM_VIEW_AS(view->type, view->data, view->count);
    } else if (data == CPRIM_KIND_PAGEABLE) {
        /* Earlier work may still be writing the indices, so every item goes. */
        cprim_view stored = CPRIM_VIEW_AS(view->type, view->data, view->extent);
        stored.stride = view->stride;
        stage(call, name, CPRIM_STAGE_IN, stored, (void *)&view->data);
        view->stride = (ptrdiff_t)cprim_type_size(view->type);
    } else if (view->indices != NULL && indices == CPRIM_KIND_PAGEABLE) {
        stage(call, name, CPRIM_STAGE_IN,
              CPRIM_VIEW_AS(view->index_type, view->indices, view->count), (void *)&view->indices);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_call_counted_input(cprim_call *call, const char *name, cprim_view *view) {
    const uint64_t *const actual_count = view->actual_count;
    view->actual_count = NULL;
    CPRIM_TRY(cprim_call_input(call, name, view));
    if (actual_count == NULL) {
        return CPRIM_SUCCESS;
    }
    if ((uintptr_t)actual_count % sizeof *actual_count != 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "%s.actual_count is %p; align it to 8 bytes",
                          name, (const void *)actual_count);
    }
    const char *const count_name = "an actual_count";
    const cprim_view count = CPRIM_VIEW(actual_count, 1);
    cprim_memory_kind kind = CPRIM_KIND_PAGEABLE;
    CPRIM_TRY(note(call, (cprim_operand){count_name, count, .is_output = false}));
    CPRIM_TRY(cprim_call_locate(call, count_name, actual_count, &kind));
    view->actual_count = actual_count;
    call->input_count++;
    call->has_actual_count = true;
    if (kind == CPRIM_KIND_PAGEABLE) {
        stage(call, count_name, CPRIM_STAGE_IN, count, (void *)&view->actual_count);
    }
    return CPRIM_SUCCESS;
}

static cprim_status check_bounds(const cprim_rows *rows, cprim_row_names names) {
    CPRIM_TRY(cprim_check_count_type(rows->begins.type, names.begins));
    CPRIM_TRY(cprim_check_count_type(rows->ends.type, names.ends));
    if (rows->begins.count != rows->ends.count) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "%s.count is %zu but %s.count is %zu; pass one of each for every row",
                          names.begins, rows->begins.count, names.ends, rows->ends.count);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_call_rows(cprim_call *call, cprim_rows *rows, cprim_row_names names) {
    CPRIM_TRY(cprim_call_input(call, names.items, &rows->items));
    CPRIM_TRY(cprim_call_input(call, names.begins, &rows->begins));
    CPRIM_TRY(cprim_call_input(call, names.ends, &rows->ends));
    return check_bounds(rows, names);
}

cprim_status cprim_call_counted_rows(cprim_call *call, cprim_rows *rows, cprim_row_names names) {
    CPRIM_TRY(cprim_call_counted_input(call, names.items, &rows->items));
    CPRIM_TRY(cprim_call_counted_input(call, names.begins, &rows->begins));
    CPRIM_TRY(cprim_call_counted_input(call, names.ends, &rows->ends));
    return check_bounds(rows, names);
}

cprim_status cprim_call_output(cprim_call *call, const char *name, cprim_out *out, size_t count,
                               cprim_coverage coverage) {
    CPRIM_TRY(cprim_check_out(out, name, count));
    if (count == 0) {
        return CPRIM_SUCCESS;
    }
    const cprim_view written = CPRIM_VIEW_AS(out->type, out->data, count);
    CPRIM_TRY(note(call, (cprim_operand){name, written, .is_output = true}));
    cprim_memory_kind kind = CPRIM_KIND_PAGEABLE;
    CPRIM_TRY(cprim_call_locate(call, name, out->data, &kind));
    if (kind == CPRIM_KIND_PAGEABLE) {
        static const cprim_direction directions[] = {[CPRIM_WRITES_ALL] = CPRIM_STAGE_OUT,
                                                     [CPRIM_WRITES_SOME] = CPRIM_STAGE_IN_AND_OUT,
                                                     [CPRIM_WRITES_FIRST] = CPRIM_STAGE_FIRST_OUT};
        if (coverage == CPRIM_WRITES_ALL && call->has_actual_count) {
            coverage = CPRIM_WRITES_SOME;
        }
        call->wants_written |= coverage == CPRIM_WRITES_FIRST;
        stage(call, name, directions[coverage], written, (void *)&out->data);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_call_positions(cprim_call *call, const char *name, cprim_out *out, size_t count,
                                  size_t largest) {
    CPRIM_TRY(cprim_check_position_type(out, name, largest));
    return cprim_call_output(call, name, out, count, CPRIM_WRITES_ALL);
}

cprim_status cprim_call_first_items(cprim_call *call, const char *name, cprim_out *out,
                                    size_t most) {
    if (!cprim_is_wanted(out)) {
        return CPRIM_SUCCESS;
    }
    CPRIM_TRY(cprim_check_out(out, name, out->count));
    out->count = smaller(out->count, most);
    return cprim_call_output(call, name, out, out->count, CPRIM_WRITES_FIRST);
}

/* ---- Overlap */

void cprim_call_allow_in_place(cprim_call *call, const char *output, const char *input) {
    for (cprim_operand *each = call->operands; each < call->operands + call->operand_count;
         each++) {
        if (!each->is_output && strcmp(each->name, input) == 0) {
            each->replaced_by = output;
        }
    }
}

static bool is_in_place(const cprim_operand *output, const cprim_operand *input) {
    return input->replaced_by != NULL && strcmp(input->replaced_by, output->name) == 0 &&
           input->items.data == output->items.data && input->items.stride == output->items.stride &&
           cprim_view_is_packed(&input->items);
}

/* `written` is packed. */
static cprim_status check_apart(const cprim_call *call, const cprim_operand *written) {
    const cprim_view *const items = &written->items;
    const size_t bytes = cprim_packed_bytes(items);
    for (unsigned i = 0; i < call->operand_count; i++) {
        const cprim_operand *const other = &call->operands[i];
        if (other != written && cprim_view_overlaps(&other->items, items->data, bytes) &&
            !is_in_place(written, other)) {
            return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                              "%s (%p) overlaps %s (%p); give it memory of its own", written->name,
                              items->data, other->name, other->items.data);
        }
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_call_check_overlap(const cprim_call *call, size_t scratch_bytes) {
    for (unsigned i = call->operand_count; i-- > 0;) {
        if (call->operands[i].is_output) {
            CPRIM_TRY(check_apart(call, &call->operands[i]));
        }
    }
    if (call->options.scratch == NULL) {
        return CPRIM_SUCCESS;
    }
    const cprim_view scratch = CPRIM_VIEW_AS(CPRIM_U8, call->options.scratch, scratch_bytes);
    return check_apart(call, &(cprim_operand){"options->scratch", scratch, .is_output = false});
}
