/* Makes up lists without overlap: of one key, of many, and of a motif. The host takes the same
 * matches from the first of those with overlap. */
#include "keys/keys.h"
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 1 << 22, BLOCK = 1 << 20 };

typedef enum pattern_kind { ONE_KEY, MANY_KEYS, MOTIF, PATTERN_KINDS } pattern_kind;

typedef struct list_run {
    pattern_kind kind;
    uint32_t flags;
    cprim_view input, key;
    const cprim_keys *set;
    const cprim_motif *motif;
    uint64_t *out; /* the positions, the keys and the total */
} list_run;

static void run_list(void *argument) {
    const list_run *const run = argument;
    const cprim_options options = {sizeof options, .flags = run->flags};
    const cprim_out positions = CPRIM_OUT(run->out, ROOM);
    const cprim_out total = CPRIM_OUT(run->out + 2 * ROOM, 1);
    bench_ok(run->kind == ONE_KEY
                 ? cprim_find_all(bench.queue, run->input, run->key, positions, total, &options)
             : run->kind == MOTIF
                 ? cprim_motif_find_all(bench.queue, run->input, run->motif, positions,
                                        CPRIM_NO_OUT, total, &options)
                 : cprim_keys_find_all(bench.queue, run->input, run->set, positions,
                                       CPRIM_OUT(run->out + ROOM, ROOM), total, &options));
}

typedef struct timed_list {
    double us;
    uint64_t *positions;
    const uint64_t *keys;
    uint64_t total;
} timed_list;

static timed_list time_list(list_run run, uint32_t flags) {
    const size_t bytes = (2 * ROOM + 1) * sizeof *run.out;
    run.flags = flags;
    run.out = bench_device_alloc(bytes);
    bench_ok(cprim_memset(bench.queue, run.out, 0, bytes, NULL));
    timed_list list = {.us = bench_time(run_list, &run), .positions = bench_malloc(bytes)};
    bench_copy(list.positions, run.out, bytes);
    bench_device_free(run.out);
    list.keys = list.positions + ROOM;
    list.total = list.keys[ROOM];
    return list;
}

static void check_choice(const timed_list *all, const timed_list *apart, const key_list *keys) {
    const size_t listed = smaller(all->total, ROOM);
    size_t taken = 0;
    bool is_right = true;
    for (size_t i = 0, resume = 0; is_right && i < listed;) {
        const uint64_t position = all->positions[i];
        uint64_t longest = all->keys[i];
        for (; i < listed && all->positions[i] == position; i++) {
            if (key_of(keys, all->keys[i]).count > key_of(keys, longest).count) {
                longest = all->keys[i];
            }
        }
        /* The last position may have more matches than are listed. */
        if (position >= resume && (i < listed || listed == all->total)) {
            is_right = apart->positions[taken] == position && apart->keys[taken] == longest;
            resume = position + key_of(keys, longest).count;
            taken++;
        }
    }
    bench_expect(is_right && (listed == all->total ? apart->total == taken : apart->total >= taken),
                 "the list without overlap is wrong at match %zu", taken);
}

double hunt_lists(unsigned number, words self, char *input, char *name, size_t name_size) {
    static const char *const calls[PATTERN_KINDS] = {"find_all", "keys_find_all", "motif_find_all"};
    const word_family *const family = &families[below(&self, WORD_FAMILIES)];
    list_run run = {.kind = (pattern_kind)below(&self, PATTERN_KINDS),
                    .input = CPRIM_VIEW(input, bench.bytes)};
    self.m = any_scale(&self, run.kind == MOTIF ? 7 : 12);
    const size_t count = run.kind == MANY_KEYS ? any_scale(&self, 10) : 1;
    (void)snprintf(name, name_size, "hunt/%u/%s-apart/%s/U8/%zu/%zu", number, calls[run.kind],
                   family->name, self.m, count);
    if (!bench_begin_case("%s", name)) {
        return 0;
    }
    self.length = smaller(BLOCK, bench.bytes / 4) - below(&self, 1000);
    self.letters = 1 + any_scale(&self, 4);
    family->fill(&self);
    for (size_t i = 0; i < self.length; i++) {
        self.block[i] = (uint8_t)('a' + self.block[i] % 26);
    }
    fill_with(input, &(contents){(char *)self.block, self.length});
    key_list keys = new_key_list(CPRIM_U8, count, count * self.m + 1);
    while (keys.count < count) {
        const size_t m = self.m - (keys.count != 0 ? below(&self, self.m) : 0);
        memcpy(add_key(&keys, m), self.block + below(&self, self.length - m), m);
    }
    keys.items[keys.bounds[count]] = '\0';
    cprim_keys *const set = run.kind == MANY_KEYS ? make_set(&keys) : NULL;
    cprim_motif *motif = NULL;
    if (run.kind == MOTIF) {
        bench_ok(
            cprim_motif_create(keys.items, CPRIM_SYNTAX_TEXT, (uint32_t)below(&self, 4), &motif));
    }
    run.key = key_of(&keys, 0);
    run.set = set;
    run.motif = motif;
    const timed_list all = time_list(run, 0);
    const timed_list apart = time_list(run, CPRIM_NON_OVERLAPPING);
    check_choice(&all, &apart, &keys);
    const bench_figure figures[] = {{"cprim", apart.us, false},
                                    {"R", bench_read_time(input, bench.bytes), false},
                                    {"overlap", all.us, false}};
    bench_record(bench.bytes, figures, COUNT_OF(figures));
    free(all.positions);
    free(apart.positions);
    bench_ok(cprim_motif_destroy(motif));
    bench_ok(cprim_keys_destroy(set));
    free_key_list(&keys);
    return figures[0].us / figures[1].us;
}
