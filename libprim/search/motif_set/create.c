/* Makes and destroys a set of motifs. The host builds its index, and copies that to the device. */
#include "runtime/device.h"
#include "search/motif_set/index.h"

#include <stdlib.h>

typedef struct upload {
    cprim_host_index index;
    cprim_motif_set *set;
} upload;

/* Returns the bytes. */
static size_t lay_out(const cprim_host_index *index, void *memory, void **arrays) {
    cprim_carver carver = {memory, 0};
    for (size_t i = 0; i < CPRIM_INDEX_ARRAYS; i++) {
        arrays[i] = cprim_carve(&carver, index->arrays[i].bytes);
    }
    return carver.used;
}

static cprim_status send_index(cprim_call *call, void *argument) {
    const upload *const self = argument;
    cprim_motif_set *const set = self->set;
    void *arrays[CPRIM_INDEX_ARRAYS];
    CPRIM_TRY(cprim_pool_allocate(&cprim_queue_device_state(call->queue)->pool,
                                  lay_out(&self->index, NULL, arrays), &set->allocation));
    lay_out(&self->index, cprim_allocation_memory(set->allocation), arrays);
    set->index = self->index.sizes;
    set->index.members = arrays[CPRIM_MEMBERS];
    set->index.records = arrays[CPRIM_RECORDS];
    set->index.unseeded = arrays[CPRIM_UNSEEDED];
    set->index.shapes = arrays[CPRIM_SHAPES];
    set->index.seeds = arrays[CPRIM_SEEDS];
    set->index.keys = arrays[CPRIM_SEED_KEYS];
    set->index.buckets = arrays[CPRIM_BUCKETS];
    set->index.filter = arrays[CPRIM_SEED_FILTER];
    /* A copy from pageable memory would spin until then. */
    CPRIM_TRY_HIP(cprim_queue_wait_stream(call->queue, call->stream), "finish the queue's work");
    for (size_t i = 0; i < CPRIM_INDEX_ARRAYS; i++) {
        const cprim_host_array *const from = &self->index.arrays[i];
        if (from->bytes != 0) {
            CPRIM_TRY_HIP(
                hipMemcpyAsync(arrays[i], from->data, from->bytes, hipMemcpyDefault, call->stream),
                "send the motifs to the device");
        }
    }
    return CPRIM_SUCCESS;
}

static cprim_status check_motifs(cprim_motif *const *motifs, size_t count) {
    const size_t most = (size_t)1 << CPRIM_MOTIF_NUMBER_BITS;
    if (count > most) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "count is %zu, so motif %zu is the first too many; make several sets",
                          count, most);
    }
    if (motifs == NULL && count != 0) {
        return cprim_fail(CPRIM_ERROR_NULL_POINTER,
                          "motifs is NULL but count is %zu; pass an array", count);
    }
    for (size_t i = 0; i < count; i++) {
        if (motifs[i] == NULL) {
            return cprim_fail(CPRIM_ERROR_NULL_POINTER,
                              "motif %zu is NULL; make each with cprim_motif_create", i);
        }
    }
    return CPRIM_SUCCESS;
}

static hipError_t release(cprim_motif_set *set) {
    const hipError_t error = cprim_allocation_release_on(set->device, set->allocation);
    free(set);
    return error;
}

cprim_status cprim_motif_set_create(cprim_queue *queue, cprim_motif *const *motifs, size_t count,
                                    cprim_motif_set **set, const cprim_options *options) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_result(set, "set"));
    *set = NULL;
    cprim_call call;
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_IGNORE_CASE));
    CPRIM_TRY(check_motifs(motifs, count));
    call.awaited = "the set of motifs";
    if (call.options.scratch_needed != NULL) {
        return cprim_call_run(&call, send_index, NULL);
    }
    CPRIM_TRY(cprim_call_refuse_capture(&call, "making a set of motifs"));

    upload self = {.set = calloc(1, sizeof *self.set)};
    CPRIM_TRY(cprim_need_memory(self.set, "a set of motifs"));
    self.set->device = call.device;
    cprim_status status = cprim_index_motifs(
        motifs, count, (call.options.flags & CPRIM_IGNORE_CASE) != 0, &self.index);
    if (status == CPRIM_SUCCESS) {
        status = cprim_call_run(&call, send_index, &self);
    }
    if (status == CPRIM_SUCCESS) {
        *set = self.set;
    } else {
        cprim_ignore_hip(release(self.set));
    }
    cprim_free_host_index(&self.index);
    return status;
}

cprim_status cprim_motif_set_destroy(cprim_motif_set *set) {
    cprim_enter(__func__);
    return set == NULL ? CPRIM_SUCCESS : cprim_from_hip(release(set), "free the set of motifs");
}
