/* An index is a search tree in memory of its own. */
#include "sorted/index.h"
#include "runtime/wait.h"
#include "sorted/kernels.h"

#include <stdlib.h>

/* The most of the array's size that an index takes. The header promises this. */
enum { SHARE_OF_ARRAY = 4 };

typedef struct build_plan {
    cprim_view sorted;
    cprim_index *index;
} build_plan;

static bool is_descending(const cprim_call *call) {
    return (call->options.flags & CPRIM_DESCENDING) != 0;
}

static cprim_status enqueue_build(cprim_call *call, void *argument) {
    const build_plan *const plan = argument;
    cprim_index *const index = plan->index;
    if (index->tree.slot_count == 0) {
        return CPRIM_SUCCESS;
    }
    cprim_pool *const pool = &cprim_queue_device_state(call->queue)->pool;
    if (!call->is_captured) {
        CPRIM_TRY_HIP(cprim_marker_create(&index->built, pool->proxies, hipEventDisableTiming),
                      "create an event");
    }
    CPRIM_TRY(cprim_pool_allocate(pool, cprim_tree_bytes(&index->tree), &index->allocation));
    CPRIM_TRY(cprim_call_uses(call, index->allocation));
    index->tree.slots = cprim_allocation_memory(index->allocation);
    const cprim_order order = cprim_order_of(plan->sorted.type, call->options.flags);
    CPRIM_TRY(cprim_call_launched(
        call, cprim_launch_tree_build(&plan->sorted, &order, &index->tree, call->stream),
        "build the index"));
    return call->is_captured ? CPRIM_SUCCESS
                             : cprim_from_hip(cprim_marker_record(&index->built, call->stream),
                                              "record an event");
}

static hipError_t release(cprim_index *index) {
    cprim_device_guard guard;
    cprim_cleanup_begin(&guard, index->device);
    const hipError_t error = cprim_allocation_release(index->allocation);
    cprim_marker_destroy(&index->built);
    cprim_cleanup_end(&guard);
    free(index);
    return error;
}

cprim_status cprim_index_create(cprim_queue *queue, cprim_view sorted, cprim_index **index,
                                const cprim_options *options) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_result(index, "index"));
    *index = NULL;
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_DESCENDING));
    CPRIM_TRY(cprim_check_view(&sorted, "sorted"));
    CPRIM_TRY(cprim_check_comparable(&sorted, "sorted", &sorted, "sorted"));
    build_plan plan = {.sorted = sorted};
    CPRIM_TRY(cprim_call_input(&call, "sorted", &plan.sorted));

    plan.index = malloc(sizeof *plan.index);
    CPRIM_TRY(cprim_need_memory(plan.index, "an index"));
    const size_t most_bytes = sorted.count * cprim_type_size(sorted.type) / SHARE_OF_ARRAY;
    *plan.index = (cprim_index){.device = call.device,
                                .sorted = sorted,
                                .descending = is_descending(&call),
                                .tree = cprim_tree_plan(&sorted, SIZE_MAX, most_bytes)};
    const cprim_status status = cprim_call_run(&call, enqueue_build, &plan);
    if (status == CPRIM_SUCCESS && call.options.scratch_needed == NULL) {
        *index = plan.index;
    } else {
        cprim_ignore_hip(release(plan.index));
    }
    return status;
}

cprim_status cprim_index_destroy(cprim_index *index) {
    cprim_enter(__func__);
    return index == NULL ? CPRIM_SUCCESS : cprim_from_hip(release(index), "free the index");
}

/* The first field in which the views differ, or NULL. */
static const char *difference(const cprim_view *a, const cprim_view *b) {
    const bool indirect = a->indices != NULL;
    return a->type != b->type                           ? "type"
           : a->count != b->count                       ? "count"
           : a->data != b->data                         ? "data"
           : a->stride != b->stride                     ? "stride"
           : a->indices != b->indices                   ? "indices"
           : indirect && a->index_type != b->index_type ? "index_type"
           : indirect && a->extent != b->extent         ? "extent"
                                                        : NULL;
}

cprim_status cprim_index_check_use(const cprim_call *call, const cprim_view *sorted) {
    const cprim_index *const index = call->options.index;
    if (index->device != call->device) {
        return cprim_fail(CPRIM_ERROR_INVALID_DEVICE,
                          "options->index is on device %d but the queue is on device %d; make one "
                          "for each device",
                          index->device, call->device);
    }
    const char *const field = difference(sorted, &index->sorted);
    if (field != NULL) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "sorted.%s is not what options->index was made with; pass the same view, "
                          "or make a new index",
                          field);
    }
    if (index->descending != is_descending(call)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options->index was made %s CPRIM_DESCENDING; search in the same order",
                          index->descending ? "with" : "without");
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_index_begin_use(const cprim_call *call) {
    const cprim_index *const index = call->options.index;
    CPRIM_TRY(cprim_call_uses(call, index->allocation));
    hipEvent_t built = index->built.event;
    if (built == NULL) {
        return CPRIM_SUCCESS;
    }
    /* A graph cannot wait for an event from outside it, so the host does. */
    const bool sleeps = cprim_queue_has(call->queue, CPRIM_QUEUE_LOW_POWER_EVENTS);
    return cprim_from_hip(call->is_captured ? cprim_wait_event(built, CPRIM_FOREVER, sleeps)
                                            : hipStreamWaitEvent(call->stream, built, 0),
                          "order the call after the index's build");
}
