/* Makes up many keys that nearly match everywhere: pieces of the input, each with a letter changed.
 */
#include "keys.h"
#include "search/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 21, MOST_KEY_BYTES = 1 << 23 };

/* A letter is an item's first byte. */
static void spell(const uint8_t *letters, size_t count, size_t size, char *to) {
    memset(to, 0, count * size);
    for (size_t i = 0; i < count; i++) {
        to[i * size] = (char)letters[i];
    }
}

/* `changed` has the offset of each key's changed letter. */
static key_list make_keys(words *self, cprim_type type, size_t count, size_t *changed) {
    const size_t size = cprim_type_size(type);
    const size_t shortest = self->m - below(self, 2) * below(self, self->m);
    const size_t place = below(self, 3);
    key_list list = new_key_list(type, count, count * self->m);
    while (list.count < count) {
        const size_t m = shortest + below(self, self->m - shortest + 1);
        const size_t places[] = {0, m / 2, below(self, m)};
        size_t *const own = &changed[list.count];
        char *const key = add_key(&list, m);
        spell(self->block + below(self, self->length - m + 1), m, size, key);
        key[places[place] * size] = (char)any_letter(self);
        *own = (size_t)(key - list.items) + places[place] * size;
    }
    return list;
}

/* A key that would match more than once in a block gets a letter that the input lacks. */
static void make_matches_few(const words *self, keys_case what, const size_t *changed) {
    cprim_keys *const set = make_set(what.list);
    what.set = set;
    what.input.count = 2 * self->length;
    uint64_t *const counts = count_keys(&what);
    for (size_t key = 0, kept = 0; key < what.list->count; key++) {
        if (counts[key] > 2 || (counts[key] > 0 && kept++ >= self->length / self->m / 100)) {
            what.list->items[changed[key]] = (char)0xff;
        }
    }
    free(counts);
    bench_ok(cprim_keys_destroy(set));
}

double hunt_keys(unsigned number, words self, char *input, char *name, size_t name_size) {
    static const named_type types[] = {{"U8", CPRIM_U8},   {"U8", CPRIM_U8},   {"U8", CPRIM_U8},
                                       {"U16", CPRIM_U16}, {"U32", CPRIM_U32}, {"U64", CPRIM_U64}};
    const named_type *const type = &types[below(&self, COUNT_OF(types))];
    const size_t size = cprim_type_size(type->type);
    const word_family *const family = &families[below(&self, WORD_FAMILIES)];
    self.length = smaller(BLOCK, items_in(bench.bytes, type) / 4) - below(&self, 1000);
    self.m = smaller(any_scale(&self, below(&self, 8) == 0 ? 16 : 9), 65536 / size);
    self.m = smaller(self.m, self.length);
    self.letters = 1 + any_scale(&self, 1 + below(&self, 7));
    const size_t count = smaller(any_scale(&self, 18), MOST_KEY_BYTES / size / self.m);
    (void)snprintf(name, name_size, "hunt/%u/keys/%s/%s/%zu/%zu", number, family->name, type->name,
                   self.m, count);
    if (!bench_begin_case("%s", name)) {
        return 0;
    }
    family->fill(&self);
    const contents block = {bench_malloc(self.length * size), self.length * size};
    spell(self.block, self.length, size, block.bytes);
    fill_with(input, &block);
    free(block.bytes);

    size_t *const changed = bench_malloc(count * sizeof *changed);
    key_list list = make_keys(&self, type->type, count, changed);
    keys_case what = {&list, NULL, CPRIM_VIEW_AS(type->type, input, items_in(bench.bytes, type)),
                      0};
    make_matches_few(&self, what, changed);
    cprim_keys *const set = make_set(&list);
    what.set = set;
    const bench_figure figures[] = {{"cprim", time_keys_count(&what), false},
                                    {"R", bench_read_time(input, bench.bytes), false}};
    bench_record(bench.bytes, figures, COUNT_OF(figures));
    bench_ok(cprim_keys_destroy(set));
    free_key_list(&list);
    free(changed);
    return figures[0].us / figures[1].us;
}
