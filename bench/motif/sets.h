/* What the benchmark's cases for sets of motifs share. */
#ifndef CPRIM_BENCH_MOTIF_SETS_H
#define CPRIM_BENCH_MOTIF_SETS_H

#include "search/words.h"

typedef struct motif_library {
    size_t count;
    cprim_motif **motifs;
} motif_library;

typedef struct guide_recipe {
    size_t guides;            /* each gives a motif for either strand */
    size_t shortest, longest; /* without the PAM */
    const char *pam;
    uint32_t mismatches;
} guide_recipe;

/* Cuts the guides from a genome, which is longer than any of them. */
motif_library make_guides(const guide_recipe *recipe, const char *genome, size_t bases,
                          uint64_t seed);
cprim_motif_set *make_motif_set(const motif_library *library);
void free_library(motif_library *library);

/* Makes up and measures a case of the hunt. Returns its time in R, or 0 if it is not wanted. */
double hunt_motif_sets(unsigned number, words self, char *input, char *name, size_t name_size);

#endif
