#include "pipeline/searcher.h"

#include <stdlib.h>
#include <string.h>

/* Beyond this, a batch's matches are listed in several rounds. */
enum { MOST_MATCHES = 4 << 20, ALIGNMENT = 256 };

void open_searcher(searcher *self, gpu *device, size_t batch_bytes) {
    const pattern *const wanted = self->wanted;
    require(cprim_queue_create(
        device->context, device->device,
        CPRIM_QUEUE_NON_BLOCKING | (self->is_timed ? CPRIM_QUEUE_PROFILING : 0), &self->queue));
    /* More than start at one position, so that each round gets further. */
    self->capacity = smaller(batch_bytes, MOST_MATCHES) + wanted->count;
    size_t searched_bytes = batch_bytes;
    if (wanted->boundaries != NULL) {
        self->flagged = allocate_zeros(batch_bytes, sizeof *self->flagged);
        searched_bytes *= sizeof *self->flagged;
    }
    const size_t item_bytes = round_up(searched_bytes, ALIGNMENT);
    const size_t list_bytes = round_up(self->capacity * sizeof(uint32_t), ALIGNMENT);
    const size_t lists = wanted->motifs != NULL ? 3 : 2;
    void *memory = NULL;
    require(cprim_alloc(self->queue, CPRIM_MEMORY_DEVICE,
                        ALIGNMENT + item_bytes + lists * list_bytes, &memory));
    self->total = memory;
    self->items = (char *)memory + ALIGNMENT;
    uint32_t *const first_list = (uint32_t *)memory + (ALIGNMENT + item_bytes) / sizeof(uint32_t);
    const size_t list_room = list_bytes / sizeof(uint32_t);
    self->on_device = (match_list){first_list, first_list + list_room,
                                   lists == 3 ? first_list + 2 * list_room : NULL, 0};
}

void close_searcher(searcher *self) {
    if (self->queue != NULL) {
        (void)cprim_free(self->queue, self->total);
        (void)cprim_queue_destroy(self->queue);
    }
    free(self->flagged);
    free(self->listed.positions);
    free(self->listed.keys);
    free(self->listed.mismatches);
}

static void keep_first_in_line(match_list *list, const batch *in) {
    size_t kept = 0;
    size_t line_end = 0;
    for (size_t i = 0; i < list->count; i++) {
        const size_t position = list->positions[i];
        if (position >= line_end) {
            const char *const newline = memchr(in->bytes + position, '\n', in->items - position);
            line_end = newline != NULL ? (size_t)(newline - in->bytes) : in->items;
            move_match(list, kept++, i);
        }
    }
    list->count = kept;
}

static void list_range(searcher *self, size_t first, size_t limit) {
    self->first = first;
    self->covered = self->limit = limit;
    self->listed.count = self->passed = 0;
    if (first < limit && self->wanted->count > 0) {
        list_matches(self);
    }
    if (self->first_in_line) {
        keep_first_in_line(&self->listed, self->searched);
    }
}

void search_batch(searcher *self, const batch *searched) {
    self->searched = searched;
    const void *items = searched->bytes;
    if (self->wanted->boundaries != NULL) {
        for (size_t i = 0; i < searched->segment_count; i++) {
            const segment *const part = &searched->segments[i];
            flag_boundaries(self->wanted->boundaries, searched->bytes + part->begin,
                            part->end - part->begin, self->flagged + part->begin);
        }
        items = self->flagged;
    }
    require(cprim_memcpy(self->queue, self->items, items,
                         searched->items * self->wanted->keys->type->bytes, NULL));
    list_range(self, 0, searched->items);
}

static size_t end_of(const searcher *self, size_t i) {
    return (size_t)self->listed.positions[i] + self->wanted->lengths[key_of(&self->listed, i)];
}

/* The first listed match that is not yet passed and starts at `position` or later. */
static size_t first_from(const searcher *self, size_t position) {
    size_t low = self->passed;
    for (size_t high = self->listed.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (self->listed.positions[middle] < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Of the matches from `begin` to `end`, drops those that run on into the next segment. Returns the
 * new end. */
static size_t drop_crossing(const searcher *self, const segment *part, size_t begin, size_t end) {
    const size_t near_end = first_from(self, part->end - smaller(self->wanted->longest, part->end));
    size_t kept = smaller(larger(begin, near_end), end);
    for (size_t i = kept; i < end; i++) {
        if (end_of(self, i) <= part->end) {
            move_match(&self->listed, kept++, i);
        }
    }
    return kept;
}

bool next_matches(searcher *self, const segment *part, size_t *from, match_list *matches) {
    const bool is_greedy = !self->wanted->is_overlapping;
    while (*from < part->starts_end) {
        if (*from >= self->covered) {
            list_range(self, *from, larger(self->limit, part->end));
        }
        const size_t stop = smaller(self->covered, part->starts_end);
        const size_t begin = first_from(self, *from);
        const size_t end = first_from(self, stop);
        /* A match that cannot stand, at either end, may have hidden one that can. */
        if (is_greedy && ((begin > 0 && end_of(self, begin - 1) > *from) ||
                          (end > begin && end_of(self, end - 1) > part->end))) {
            list_range(self, *from, part->end);
            continue;
        }
        *from = is_greedy && end > begin ? larger(stop, end_of(self, end - 1)) : stop;
        const match_list *const listed = &self->listed;
        const size_t count = drop_crossing(self, part, begin, end) - begin;
        self->passed = end;
        if (count > 0) {
            *matches = (match_list){
                listed->positions + begin, listed->keys != NULL ? listed->keys + begin : NULL,
                listed->mismatches != NULL ? listed->mismatches + begin : NULL, count};
            return true;
        }
    }
    return false;
}
