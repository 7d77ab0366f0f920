/* Runs one search for a motif, and asserts every byte of its outputs. */
#ifndef CPRIM_TESTS_MOTIF_HARNESS_H
#define CPRIM_TESTS_MOTIF_HARNESS_H

#include "model.h"

typedef struct motif_setup {
    size_t n, skew;
    cprim_type positions, mismatches, total; /* 0 leaves that output out */
    size_t room;                             /* at most; it is never more than 2 to spare */
    uint32_t block_size;
    bool is_pageable; /* the input is; otherwise the call gets scratch that is full of garbage */
} motif_setup;

/* Makes up the input. Returns how many matches it has. */
size_t check_motif(const motif_model *model, const motif_setup *setup, uint64_t *random);

#endif
