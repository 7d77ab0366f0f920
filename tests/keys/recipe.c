#include "recipe.h"

#include "search/words.h"

#include <stdlib.h>

enum { LETTERS = 40, WIDEST = 8 };

typedef struct recipe {
    chooser *choose;
    void *state;
    uint64_t random; /* for what is too much to choose one by one */
    size_t letters;
    unsigned char alphabet[LETTERS][WIDEST];
} recipe;

/* Below 2^most_bits, and mostly far below. */
static size_t any_scale(const recipe *self, size_t most_bits) {
    return self->choose(self->state, (size_t)1 << self->choose(self->state, most_bits + 1));
}

static size_t below(recipe *self, size_t bound) {
    return test_random_below(&self->random, bound);
}

/* Wide items share most of their bytes, so that keys also occur between items. Bytes lie at the
 * edges of ASCII's letters. */
static void make_alphabet(recipe *self, size_t size) {
    const unsigned char edges[] = {0, 'a', 'A', 'z', 'Z', '@', '`', '[', '{', 0xc1, 0xe1, 0xff};
    const size_t bytes = 2 + below(self, COUNT_OF(edges) - 1);
    for (size_t letter = 0; letter < LETTERS; letter++) {
        for (size_t i = 0; i < size; i++) {
            self->alphabet[letter][i] =
                letter < 4 ? edges[below(self, bytes)] : (unsigned char)below(self, 256);
        }
    }
}

static unsigned char *spelt(const recipe *self, const unsigned char *letters, size_t count,
                            size_t size) {
    unsigned char *const items = test_malloc(count * size);
    for (size_t i = 0; i < count; i++) {
        memcpy(items + i * size, self->alphabet[letters[i] % LETTERS], size);
    }
    return items;
}

static void make_letters(recipe *self, unsigned char *letters, size_t n) {
    const size_t family = self->choose(self->state, 2 * WORD_FAMILIES);
    if (family < WORD_FAMILIES) {
        unsigned char key[64];
        make_words((word_family)family, &self->random, letters, n, key,
                   1 + below(self, sizeof key));
        return;
    }
    for (size_t i = 0; i < n; i++) {
        letters[i] = (unsigned char)below(self, self->letters);
    }
}

/* Pieces of the input, some with a letter changed, and many that begin or end together. */
static void make_keys(recipe *self, const unsigned char *letters, size_t n, size_t count,
                      key_list *keys) {
    const size_t size = cprim_type_size(keys->type);
    const size_t shortest = 1 + any_scale(self, 5);
    const size_t spread = 1 + any_scale(self, 9);
    const size_t changed = self->choose(self->state, 9);
    size_t begin = 0;
    size_t end = shortest;
    while (keys->count < count) {
        const size_t kind = below(self, 8);
        const size_t wanted =
            below(self, 20) == 0 ? 1 + below(self, 12) : shortest + below(self, spread);
        const size_t m = kind == 0 ? end - begin : wanted < n ? wanted : n;
        begin = kind <= 1 && begin + m <= n ? begin
                : kind == 2 && m <= end     ? end - m
                                            : below(self, n - m + 1);
        end = begin + m;
        unsigned char *const items = spelt(self, letters + begin, m, size);
        if (below(self, 8) < changed) {
            const size_t places[] = {0, m - 1, below(self, m)};
            memcpy(items + places[below(self, COUNT_OF(places))] * size,
                   self->alphabet[below(self, self->letters)], size);
        }
        add_key(keys, items, m);
        free(items);
    }
}

key_problem make_up_problem(cprim_type type, size_t input_bits, size_t key_bits, chooser *choose,
                            void *state) {
    enum { MARGIN = 64 }; /* keys are cut from these letters too, so some go past the input */
    recipe self = {choose, state, choose(state, 1 << 16), 0, {{0}}};
    self.letters = 1 + any_scale(&self, 5);
    key_problem problem = {.keys.type = type, .seed = self.random};
    problem.n = ((size_t)1 << input_bits) - 1 - any_scale(&self, input_bits);
    problem.n >>= choose(state, 2) * choose(state, input_bits + 1);
    problem.flags = type == CPRIM_U8 && choose(state, 3) == 1 ? CPRIM_IGNORE_CASE : 0;
    problem.skew = choose(state, 256);
    problem.is_pageable = choose(state, 8) == 1;

    unsigned char *const letters = test_malloc(problem.n + MARGIN);
    make_alphabet(&self, cprim_type_size(type));
    make_letters(&self, letters, problem.n + MARGIN);
    make_keys(&self, letters, problem.n + MARGIN, 1 + any_scale(&self, key_bits), &problem.keys);
    problem.input = spelt(&self, letters, problem.n, cprim_type_size(type));
    free(letters);
    return problem;
}
