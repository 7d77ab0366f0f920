/* Runs one cprim_longest_suffix, and asserts every byte of its outputs. */
#ifndef CPRIM_TESTS_SUFFIX_HARNESS_H
#define CPRIM_TESTS_SUFFIX_HARNESS_H

#include "support/support.h"

typedef enum row_family {
    ROW_RANDOM,
    ROW_BINARY,
    ROW_CONSTANT,
    ROW_PERIODIC,
    ROW_RUNS,   /* a short period, broken here and there */
    ROW_COPIES, /* random, with stretches copied from earlier on */
    ROW_FIBONACCI,
    ROW_THUE_MORSE,
    ROW_NESTED, /* repeats of repeats, of random lengths */
    ROW_FAMILIES
} row_family;
void make_row(row_family family, uint64_t *random, uint8_t *letters, size_t count);

typedef struct suffix_setup {
    const uint8_t *letters; /* each becomes an item */
    size_t n, rows;
    const size_t *begins, *ends;
    size_t shortest, longest, draft_items;
    uint32_t flags;
    cprim_type type;
    cprim_type bounds, positions, lengths; /* 0 leaves an output out */
    size_t skew;
} suffix_setup;

/* All of the letters as one row of I32, with every output. */
suffix_setup one_row(const uint8_t *letters, const size_t *n, size_t longest);
void check_suffixes(const suffix_setup *setup);

#endif
