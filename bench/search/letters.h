/* Inputs that are one block of letters over and over. The host makes the block, and works out every
 * answer from it with Knuth, Morris and Pratt's algorithm. */
#ifndef CPRIM_BENCH_SEARCH_LETTERS_H
#define CPRIM_BENCH_SEARCH_LETTERS_H

#include "inputs.h"

typedef struct letters_case {
    search_case search; /* n is a multiple of the block's length, and at least four times that */
    const uint8_t *block, *key;
    size_t block_length; /* at least m */
    uint64_t spelling;   /* the seed of each letter's item; with 0, a letter is that number */
    bool plants_key;     /* at the end of the input, or for find_end at its start */
} letters_case;

typedef struct letters_result {
    double us;
    size_t matches; /* overlapping or not */
} letters_result;

uint64_t next_random(uint64_t *state);
/* Fills search.input and search.key. */
void upload_letters(const letters_case *self);
/* Uploads, times the call, checks its answer, and records it. */
letters_result measure_letters(const letters_case *self);

#endif
