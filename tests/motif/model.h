/* Random motifs, each made up twice over: as text, and as the bytes that its places accept. */
#ifndef CPRIM_TESTS_MOTIF_MODEL_H
#define CPRIM_TESTS_MOTIF_MODEL_H

#include "support/support.h"

typedef struct motif_model {
    cprim_syntax syntax;
    size_t length;
    uint32_t mismatches, flags;
    char text[CPRIM_MOTIF_MAX_PLACES * 24];
    bool accepts[CPRIM_MOTIF_MAX_PLACES][256];
    bool is_strict[CPRIM_MOTIF_MAX_PLACES];
} motif_model;

/* Fills in the rest, from the first four fields. Its bytes come from `letters` neighbouring ones.
 */
void make_up_motif(motif_model *self, uint64_t *random, unsigned letters);
/* Noise, with copies of the motif that have about as many mismatches as it allows. Free it. */
uint8_t *make_up_input(const motif_model *self, uint64_t *random, size_t n);

typedef struct motif_matches {
    size_t count;
    size_t *at, *mismatches;
} motif_matches;
/* By trying every start. */
motif_matches plain_matches(const motif_model *self, const uint8_t *input, size_t n);
void free_matches(motif_matches matches);

#endif
