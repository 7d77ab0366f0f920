#include "runtime/scratch.h"

#include "runtime/wait.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A block and a graph share it, and either may go first. The second frees it. */
typedef struct cprim_graph_watch {
    atomic_bool one_has_gone;
} cprim_graph_watch;

static atomic_uint_least64_t graphs_ended;

static void let_go(cprim_graph_watch *watch) {
    if (watch != NULL && atomic_exchange(&watch->one_has_gone, true)) {
        free(watch);
    }
}

static void on_graph_end(void *watch) {
    let_go(watch);
    atomic_fetch_add(&graphs_ended, 1);
}

uint64_t cprim_graphs_ended(void) {
    return atomic_load(&graphs_ended);
}

hipError_t cprim_scratch_watch_graph(cprim_scratch *scratch, hipStream_t stream) {
    cprim_graph_watch *const watch = malloc(sizeof *watch);
    if (watch == NULL) {
        return hipErrorOutOfMemory;
    }
    atomic_init(&watch->one_has_gone, false);
    const hipError_t error = cprim_platform_watch_graph(stream, on_graph_end, watch);
    if (error == hipSuccess) {
        scratch->graph = watch;
        return hipSuccess;
    }
    free(watch);
    return error == hipErrorNotSupported ? hipSuccess : error;
}

bool cprim_scratch_outlived_graph(cprim_scratch *scratch) {
    if (scratch->graph == NULL || !atomic_load(&scratch->graph->one_has_gone)) {
        return false;
    }
    free(scratch->graph);
    scratch->graph = NULL;
    return true;
}

hipError_t cprim_scratch_create(size_t bytes, cprim_scratch **scratch) {
    cprim_scratch *const made = calloc(1, sizeof *made);
    const hipError_t error =
        made != NULL ? hipMalloc(&made->zeroed, CPRIM_ZEROED_BYTES + bytes) : hipErrorOutOfMemory;
    if (error != hipSuccess) {
        free(made);
        return error;
    }
    made->memory = (char *)made->zeroed + CPRIM_ZEROED_BYTES;
    made->bytes = bytes;
    *scratch = made;
    return hipSuccess;
}

/* hipFree waits for the device. */
size_t cprim_scratch_free(cprim_scratch *scratch) {
    size_t bytes = 0;
    while (scratch != NULL) {
        cprim_scratch *const next = scratch->next;
        bytes += CPRIM_ZEROED_BYTES + scratch->bytes;
        cprim_ignore_hip(hipFree(scratch->zeroed));
        cprim_marker_destroy(&scratch->idle);
        let_go(scratch->graph);
        free(scratch);
        scratch = next;
    }
    return bytes;
}

bool cprim_scratch_is_idle(cprim_scratch *scratch) {
    if (scratch->state == CPRIM_SCRATCH_BUSY &&
        (scratch->is_marked
             ? cprim_event_is_complete(scratch->idle.event)
             : !scratch->borrower->shares_streams && cprim_stream_is_idle(scratch->stream))) {
        scratch->state = CPRIM_SCRATCH_IDLE;
    }
    return scratch->state == CPRIM_SCRATCH_IDLE;
}
