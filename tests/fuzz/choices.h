/* A fuzzer's bytes, read as a recipe's choices. */
#ifndef CPRIM_TESTS_FUZZ_CHOICES_H
#define CPRIM_TESTS_FUZZ_CHOICES_H

#include <stddef.h>
#include <stdint.h>

typedef struct recipe {
    const uint8_t *next, *end;
} recipe;

/* A number below `bound`. A recipe that has run out gives zeros. */
static inline size_t take(recipe *self, size_t bound) {
    size_t number = 0;
    for (size_t range = 1; range < bound && self->next < self->end; range <<= 8) {
        number += range * *self->next++;
    }
    return number % bound;
}

#endif
