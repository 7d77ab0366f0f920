#include "letters.h"

#include "measure.h"
#include "runtime/sizes.h"
#include "runtime/view.h"

#include <stdlib.h>
#include <string.h>

uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* An item's first byte is its letter, so that no two are equal. Floats are finite. */
static void upload(const letters_case *self, void *to, const uint8_t *letters, size_t count) {
    const size_t size = cprim_type_size(self->search.type);
    const size_t scalar = cprim_scalar_size(self->search.type);
    unsigned char alphabet[256][WIDEST_ITEM] = {{0}};
    uint64_t random = self->spelling;
    for (size_t letter = 0; letter < 256; letter++) {
        for (size_t i = 1; self->spelling != 0 && i < size; i++) {
            alphabet[letter][i] = (unsigned char)(next_random(&random) &
                                                  (((i + 1) & (scalar - 1)) == 0 ? 0x3f : 0xff));
        }
        alphabet[letter][0] = (unsigned char)letter;
    }
    unsigned char *const items = bench_malloc(count * size);
    for (size_t i = 0; i < count; i++) {
        memcpy(items + i * size, alphabet[letters[i]], size);
    }
    bench_copy(to, items, count * size);
    free(items);
}

void upload_letters(const letters_case *self) {
    const search_case *const search = &self->search;
    const size_t size = cprim_type_size(search->type);
    char *const input = search->input;
    upload(self, search->key, self->key, search->m);
    upload(self, input, self->block, self->block_length);
    for (size_t done = self->block_length; done < search->n; done *= 2) {
        bench_copy(input + done * size, input, smaller(done, search->n - done) * size);
    }
    if (self->plants_key) {
        bench_copy(input + (search->call == CALL_FIND_END ? 0 : search->n - search->m) * size,
                   search->key, search->m * size);
    }
}

/* For each start in a block and the place past them, the first match from there on. */
typedef struct block_matches {
    uint32_t *next;
    size_t count, last;
} block_matches;

/* `text` is the block, and what follows it, `length` letters in all. */
static block_matches find_matches(const letters_case *self, const uint8_t *text, size_t length) {
    const size_t m = self->search.m;
    const uint8_t *const key = self->key;
    size_t *const border = bench_malloc((m + 1) * sizeof *border);
    border[0] = border[1] = 0;
    for (size_t i = 1, held = 0; i < m; i++) {
        while (held > 0 && key[i] != key[held]) {
            held = border[held];
        }
        border[i + 1] = held += key[i] == key[held] ? 1 : 0;
    }
    block_matches found = {bench_malloc((self->block_length + 1) * sizeof *found.next), 0, 0};
    size_t filled = 0;
    for (size_t i = 0, held = 0; i < length; i++) {
        while (held == m || (held > 0 && text[i] != key[held])) {
            held = border[held];
        }
        held += text[i] == key[held] ? 1 : 0;
        if (held == m) {
            found.count++;
            for (found.last = i + 1 - m; filled <= found.last; filled++) {
                found.next[filled] = (uint32_t)found.last;
            }
        }
    }
    for (; filled <= self->block_length; filled++) {
        found.next[filled] = (uint32_t)self->block_length;
    }
    free(border);
    return found;
}

/* The first block and the last two differ from the rest, as the key may be planted in them. */
enum { FIRST_BLOCK, INNER_BLOCK, LAST_BUT_ONE_BLOCK, LAST_BLOCK, BLOCK_KINDS };

static void find_in_blocks(const letters_case *self, block_matches found[BLOCK_KINDS]) {
    const size_t length = self->block_length;
    const size_t m = self->search.m;
    uint8_t *const text = bench_malloc(4 * length);
    for (size_t i = 0; i < BLOCK_KINDS; i++) {
        memcpy(text + i * length, self->block, length);
    }
    if (self->plants_key) {
        memcpy(text + (self->search.call == CALL_FIND_END ? 0 : 4 * length - m), self->key, m);
    }
    for (size_t i = 0; i < BLOCK_KINDS; i++) {
        found[i] = find_matches(self, text + i * length, length + (i == LAST_BLOCK ? 0 : m - 1));
    }
    free(text);
}

typedef struct greedy_walk {
    size_t matches, exit; /* the first start that it leaves free in the next block */
    bool is_known;
} greedy_walk;

static greedy_walk walk_block(const letters_case *self, const block_matches *found, size_t entry) {
    greedy_walk walk = {0, entry, true};
    for (; walk.exit < self->block_length && found->next[walk.exit] < self->block_length;
         walk.matches++) {
        walk.exit = found->next[walk.exit] + self->search.m;
    }
    walk.exit = larger(walk.exit, self->block_length) - self->block_length;
    return walk;
}

static size_t work_out(const letters_case *self, size_t *matches) {
    const size_t blocks = self->search.n / self->block_length;
    block_matches found[BLOCK_KINDS];
    greedy_walk *const inner_walks = calloc(self->search.m, sizeof *inner_walks);
    if (inner_walks == NULL) {
        bench_die("the host has no memory left");
    }
    find_in_blocks(self, found);
    size_t first = self->search.n;
    size_t last = self->search.n;
    size_t apart = 0;
    *matches = 0;
    for (size_t i = 0, entry = 0; i < blocks; i++) {
        const size_t kind = i == 0           ? FIRST_BLOCK
                            : i + 2 < blocks ? INNER_BLOCK
                                             : BLOCK_KINDS - (blocks - i);
        if (found[kind].count > 0) {
            first = smaller(first, i * self->block_length + found[kind].next[0]);
            last = i * self->block_length + found[kind].last;
            *matches += found[kind].count;
        }
        if (kind != INNER_BLOCK || !inner_walks[entry].is_known) {
            inner_walks[entry] = walk_block(self, &found[kind], entry);
            inner_walks[entry].is_known = kind == INNER_BLOCK;
        }
        apart += inner_walks[entry].matches;
        entry = inner_walks[entry].exit;
    }
    for (size_t i = 0; i < BLOCK_KINDS; i++) {
        free(found[i].next);
    }
    free(inner_walks);
    return self->search.call == CALL_SEARCH     ? first
           : self->search.call == CALL_FIND_END ? last
           : self->search.flags != 0            ? apart
                                                : *matches;
}

letters_result measure_letters(const letters_case *self) {
    const search_case *const search = &self->search;
    const size_t bytes = search->n * cprim_type_size(search->type);
    letters_result result = {0};
    upload_letters(self);
    result.us = time_call(search, work_out(self, &result.matches));
    const bench_figure figures[] = {{"cprim", result.us, false},
                                    {"R", read_time_of(search), false}};
    bench_record(bytes, figures, COUNT_OF(figures));
    return result;
}
