/* One thread's share of the device. It lists a whole batch's matches at once, before it is known
 * where the batch before left off, and searches a segment again in the rare case that this matters.
 */
#ifndef CPRIM_CLI_SEARCHER_H
#define CPRIM_CLI_SEARCHER_H

#include "input/batch.h"
#include "pipeline/pattern.h"

/* By position in the batch, and then by key. */
typedef struct match_list {
    uint32_t *positions;
    uint32_t *keys;       /* NULL with one key */
    uint32_t *mismatches; /* NULL without motifs */
    size_t count;
} match_list;

static inline uint32_t key_of(const match_list *matches, size_t i) {
    return matches->keys != NULL ? matches->keys[i] : 0;
}

static inline void move_match(const match_list *list, size_t to, size_t from) {
    list->positions[to] = list->positions[from];
    if (list->keys != NULL) {
        list->keys[to] = list->keys[from];
    }
    if (list->mismatches != NULL) {
        list->mismatches[to] = list->mismatches[from];
    }
}

typedef struct searcher {
    const pattern *wanted;
    bool first_in_line; /* only each line's first match is kept */
    bool is_timed;
    uint64_t kernel_ns;

    cprim_queue *queue;
    size_t capacity; /* matches that one call can list */
    /* On the device, in one allocation. */
    uint64_t *total;
    char *items;
    match_list on_device;

    const batch *searched;
    uint16_t *flagged; /* its items, if the pattern has boundaries */
    /* `listed` has the matches that lie in [first, limit) and start before `covered`. */
    size_t first, covered, limit;
    match_list listed;
    size_t rooms[3]; /* of its arrays */
    size_t passed;   /* how many of them next_matches has left behind */
} searcher;

/* The first three fields are set already, and the others are zero. */
void open_searcher(searcher *self, gpu *device, size_t batch_bytes);
void close_searcher(searcher *self);
void search_batch(searcher *self, const batch *searched);
/* Gives some of the segment's matches from `*from` on, and moves that past them. False when there
 * are no more. Segments must be asked for in order. */
bool next_matches(searcher *self, const segment *part, size_t *from, match_list *matches);

/* ---- listing.c */

/* Fills `listed` and sets `covered`, for the searcher's `first` and `limit`. */
void list_matches(searcher *self);

#endif
