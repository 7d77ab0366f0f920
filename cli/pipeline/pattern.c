#include "pipeline/pattern.h"

#include <stdlib.h>
#include <string.h>

pattern key_pattern(const key_list *keys, uint32_t flags, bool is_overlapping) {
    pattern made = {.keys = keys,
                    .flags = flags,
                    .is_overlapping = is_overlapping,
                    .count = keys->count,
                    .lengths = allocate_zeros(keys->count, sizeof(uint32_t)),
                    .longest = 1};
    for (size_t k = 0; k < keys->count; k++) {
        made.lengths[k] = (uint32_t)key_length(keys, k);
        made.longest = larger(made.longest, made.lengths[k]);
    }
    return made;
}

static bool add_motif(pattern *self, size_t key, cprim_syntax syntax, uint32_t mismatches) {
    const key_list *const keys = self->keys;
    char *const text = new_text("%.*s", (int)key_length(keys, key), key_bytes(keys, key));
    const bool is_whole = strlen(text) == key_length(keys, key);
    cprim_motif *motif = NULL;
    const cprim_status status =
        is_whole ? cprim_motif_create(text, syntax, mismatches, &motif) : CPRIM_ERROR_INVALID_VALUE;
    free(text);
    if (status != CPRIM_SUCCESS) {
        return complain_of_key(keys, keys->lines[key], "is not a usable motif: %s",
                               is_whole ? last_cause() : "it has a zero byte");
    }
    size_t length = 0;
    require(cprim_motif_length(motif, &length));
    self->motifs[self->count] = motif;
    self->lengths[self->count++] = (uint32_t)length;
    self->longest = larger(self->longest, length);
    return true;
}

bool parse_motifs(pattern *self, cprim_syntax syntax, uint32_t mismatches) {
    const size_t count = self->keys->count;
    free(self->lengths);
    self->lengths = allocate_zeros(2 * count, sizeof *self->lengths);
    self->motifs = allocate_zeros(2 * count, sizeof(cprim_motif *));
    self->count = 0;
    self->longest = 1;
    for (size_t k = 0; k < count; k++) {
        if (!add_motif(self, k, syntax, mismatches) ||
            (syntax == CPRIM_SYNTAX_DNA &&
             !add_motif(self, k, CPRIM_SYNTAX_DNA_REVERSE, mismatches))) {
            return false;
        }
    }
    return true;
}

void upload_pattern(pattern *self, gpu *device) {
    const key_list *const keys = self->keys;
    if (self->motif_set != NULL || self->key_on_device != NULL || self->key_set != NULL) {
        return;
    }
    const cprim_options options = {sizeof options, .flags = self->flags & CPRIM_IGNORE_CASE};
    if (self->motifs != NULL) {
        require(cprim_motif_set_create(device->queue, self->motifs, self->count, &self->motif_set,
                                       &options));
    } else if (keys->count == 1) {
        const size_t bytes = keys->bytes.size;
        require(cprim_alloc(device->queue, CPRIM_MEMORY_DEVICE, bytes, &self->key_on_device));
        require(cprim_memcpy(device->queue, self->key_on_device, keys->bytes.data, bytes, NULL));
        require(cprim_queue_finish(device->queue));
    } else if (keys->count > 1) {
        const cprim_rows rows = {
            CPRIM_VIEW_AS(keys->type->type, keys->bytes.data, keys->bounds[keys->count]),
            CPRIM_VIEW(keys->bounds, keys->count), CPRIM_VIEW(keys->bounds + 1, keys->count)};
        require(cprim_keys_create(device->queue, rows, &self->key_set, &options));
    }
}

void free_pattern(pattern *self, gpu *device) {
    for (size_t i = 0; self->motifs != NULL && i < self->count; i++) {
        (void)cprim_motif_destroy(self->motifs[i]);
    }
    if (self->key_on_device != NULL) {
        (void)cprim_free(device->queue, self->key_on_device);
    }
    (void)cprim_keys_destroy(self->key_set);
    (void)cprim_motif_set_destroy(self->motif_set);
    free(self->motifs);
    free(self->lengths);
}
