/* Blocks of letters that the hunts make up. */
#ifndef CPRIM_BENCH_SEARCH_WORDS_H
#define CPRIM_BENCH_SEARCH_WORDS_H

#include "letters.h"
#include "runtime/sizes.h"

typedef struct words {
    uint8_t *block, *key;
    size_t length, m;
    size_t letters;
    uint64_t random;
} words;

static inline size_t below(words *self, size_t limit) {
    return next_random(&self->random) % larger(limit, 1);
}

/* From 1 to about 2^bits, each power of two as likely as any other. */
static inline size_t any_scale(words *self, size_t bits) {
    const size_t power = (size_t)1 << below(self, bits);
    return power + below(self, power + 1);
}

static inline uint8_t any_letter(words *self) {
    return (uint8_t)below(self, self->letters);
}

typedef struct word_family {
    const char *name;
    void (*fill)(words *self); /* the block, with keys of m in mind; m <= length */
} word_family;
enum { WORD_FAMILIES = 5 };
extern const word_family families[WORD_FAMILIES];

#endif
