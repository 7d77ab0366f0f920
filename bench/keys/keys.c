#include "keys.h"

#include <stdlib.h>

key_list new_key_list(cprim_type type, size_t most_keys, size_t most_items) {
    const key_list list = {type, 0, bench_malloc(most_items * cprim_type_size(type)),
                           bench_malloc((most_keys + 1) * sizeof *list.bounds)};
    list.bounds[0] = 0;
    return list;
}

void *add_key(key_list *list, size_t items) {
    const size_t used = list->bounds[list->count++];
    list->bounds[list->count] = used + items;
    return list->items + used * cprim_type_size(list->type);
}

void free_key_list(key_list *list) {
    free(list->items);
    free(list->bounds);
}

cprim_view key_of(const key_list *list, size_t key) {
    return CPRIM_VIEW_AS(list->type, list->items + list->bounds[key] * cprim_type_size(list->type),
                         list->bounds[key + 1] - list->bounds[key]);
}

cprim_keys *make_set(const key_list *list) {
    const cprim_rows rows = {CPRIM_VIEW_AS(list->type, list->items, list->bounds[list->count]),
                             CPRIM_VIEW(list->bounds, list->count),
                             CPRIM_VIEW(list->bounds + 1, list->count)};
    cprim_keys *set = NULL;
    bench_ok(cprim_keys_create(bench.queue, rows, &set, NULL));
    return set;
}

typedef struct counting {
    const keys_case *what;
    uint64_t *counts;
} counting;

static void run_count(void *argument) {
    const counting *const self = argument;
    const keys_case *const what = self->what;
    const cprim_options options = {.size = sizeof options, .flags = what->flags};
    bench_ok(cprim_keys_count(bench.queue, what->input, what->set,
                              CPRIM_OUT(self->counts, what->list->count), &options));
}

uint64_t *count_keys(const keys_case *self) {
    counting on_host = {self, bench_malloc(self->list->count * sizeof(uint64_t))};
    run_count(&on_host);
    return on_host.counts;
}

/* Some keys that it found, and some that it did not. Without overlap a key can only have fewer. */
static void check_counts(const keys_case *self, const uint64_t *counts) {
    enum { SAMPLES = 8 };
    size_t checked[2] = {0, 0};
    for (size_t key = 0; key < self->list->count; key++) {
        if (checked[counts[key] != 0]++ < SAMPLES) {
            uint64_t alone = 0;
            bench_ok(cprim_count(bench.queue, self->input, key_of(self->list, key),
                                 CPRIM_OUT(&alone, 1), NULL));
            bench_expect(self->flags != 0 ? counts[key] <= alone : counts[key] == alone,
                         "key %zu has %zu matches, but %zu by itself", key, (size_t)counts[key],
                         (size_t)alone);
        }
    }
}

double time_keys_count(const keys_case *self) {
    const size_t bytes = self->list->count * sizeof(uint64_t);
    counting timed = {self, bench_device_alloc(bytes)};
    const double us = bench_time(run_count, &timed);
    uint64_t *const counts = bench_malloc(bytes);
    bench_copy(counts, timed.counts, bytes);
    check_counts(self, counts);
    free(counts);
    bench_device_free(timed.counts);
    return us;
}
