/* A motif on the host. */
#ifndef CPRIM_SEARCH_MOTIF_PATTERN_H
#define CPRIM_SEARCH_MOTIF_PATTERN_H

#include "search/motif/parse.h"
#include "search/motif/tests.h"

typedef struct cprim_motif_pattern {
    cprim_motif_tests tests;
    /* Then there are no groups, and word b of `tables` has bit 24 - p set if place p rejects b. */
    bool is_shift_or;
    uint32_t tables[]; /* a whole number of cprim_inline_arguments */
} cprim_motif_pattern;

struct cprim_motif {
    cprim_motif_pattern *as_written, *case_folded; /* one and the same for DNA */
    cprim_syntax syntax;
    uint32_t mismatches;
    char text[];
};

/* With no mismatches, every place is strict. Fills in the tests' length and mismatches, and leaves
 * the rest of them zero. */
cprim_status cprim_read_motif(const cprim_motif *motif, bool fold_case, cprim_places *places,
                              cprim_motif_tests *tests);
/* Completes those tests, and writes the tables of their groups. */
void cprim_make_class_tests(const cprim_places *places, cprim_motif_tests *tests, uint8_t *tables);

#endif
