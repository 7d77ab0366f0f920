/* The calls that list a range's matches on the device, and bring them to the host. */
#include "pipeline/searcher.h"

static void enqueue_search(searcher *self) {
    const pattern *const wanted = self->wanted;
    const item_type *const type = wanted->keys->type;
    const cprim_view input = CPRIM_VIEW_AS(type->type, self->items + self->first * type->bytes,
                                           self->limit - self->first);
    const cprim_out positions = CPRIM_OUT(self->on_device.positions, self->capacity);
    const cprim_out keys = CPRIM_OUT(self->on_device.keys, self->capacity);
    const cprim_out total = CPRIM_OUT(self->total, 1);
    const uint32_t greedy = wanted->is_overlapping ? 0 : CPRIM_NON_OVERLAPPING;
    cprim_event *done = NULL;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.done = self->is_timed ? &done : NULL;
    if (wanted->motif_set != NULL) {
        require(cprim_motif_set_find_all(self->queue, input, wanted->motif_set, positions, keys,
                                         CPRIM_OUT(self->on_device.mismatches, self->capacity),
                                         total, &options));
    } else if (wanted->key_set != NULL) {
        options.flags = greedy;
        require(cprim_keys_find_all(self->queue, input, wanted->key_set, positions, keys, total,
                                    &options));
    } else {
        options.flags = wanted->flags | greedy;
        require(cprim_find_all(self->queue, input,
                               CPRIM_VIEW_AS(input.type, wanted->key_on_device, wanted->longest),
                               positions, total, &options));
    }
    if (self->is_timed) {
        uint64_t ns = 0;
        require(cprim_event_duration(done, &ns));
        (void)cprim_event_destroy(done);
        self->kernel_ns += ns;
    }
}

static void download(const searcher *self, void *to, const void *from, size_t bytes) {
    /* The copy would wait too, but may keep other threads out of the driver meanwhile. */
    require(cprim_queue_finish(self->queue));
    require(cprim_memcpy(self->queue, to, from, bytes, NULL));
}

/* Gives the host's array, which may have moved. */
static uint32_t *download_list(const searcher *self, uint32_t *to, size_t *room,
                               const uint32_t *from) {
    to = grow(to, room, self->listed.count, sizeof *to);
    download(self, to, from, self->listed.count * sizeof *to);
    return to;
}

/* Takes the leftmost match and the longest there, as the library does for keys. */
static void drop_overlaps(const pattern *wanted, match_list *listed) {
    size_t kept = 0;
    size_t taken_end = 0;
    for (size_t i = 0; i < listed->count; i++) {
        const uint32_t position = listed->positions[i];
        const size_t end = (size_t)position + wanted->lengths[key_of(listed, i)];
        if (position < taken_end) {
            if (position != listed->positions[kept - 1] || end <= taken_end) {
                continue;
            }
            kept--; /* this one is longer */
        }
        taken_end = end;
        move_match(listed, kept++, i);
    }
    listed->count = kept;
}

void list_matches(searcher *self) {
    const pattern *const wanted = self->wanted;
    const match_list *const from = &self->on_device;
    match_list *const listed = &self->listed;
    uint64_t total = 0;
    enqueue_search(self);
    download(self, &total, self->total, sizeof total);
    if (total == 0) {
        return;
    }
    listed->count = smaller(total, self->capacity);
    listed->positions = download_list(self, listed->positions, &self->rooms[0], from->positions);
    if (wanted->count > 1) {
        listed->keys = download_list(self, listed->keys, &self->rooms[1], from->keys);
    }
    if (wanted->motif_set != NULL) {
        listed->mismatches =
            download_list(self, listed->mismatches, &self->rooms[2], from->mismatches);
    }
    for (size_t i = 0; self->first != 0 && i < listed->count; i++) {
        listed->positions[i] += (uint32_t)self->first;
    }
    if (total > listed->count) {
        /* The last position may have more matches than were listed. */
        self->covered = listed->positions[listed->count - 1];
        while (listed->positions[listed->count - 1] == self->covered) {
            listed->count--;
        }
    }
    if (wanted->motif_set != NULL && !wanted->is_overlapping) {
        drop_overlaps(wanted, listed);
    }
}
