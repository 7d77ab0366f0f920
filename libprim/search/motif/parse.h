/* Reads a motif's text into its places. */
#ifndef CPRIM_SEARCH_MOTIF_PARSE_H
#define CPRIM_SEARCH_MOTIF_PARSE_H

#include <cprim.h>
#include <stdbool.h>

typedef struct cprim_byte_set {
    uint64_t words[4];
} cprim_byte_set;

static inline bool cprim_set_has(const cprim_byte_set *set, unsigned byte) {
    return (set->words[byte / 64] >> byte % 64 & 1) != 0;
}

typedef struct cprim_places {
    uint32_t count;
    cprim_byte_set accepted[CPRIM_MOTIF_MAX_PLACES];
    bool is_strict[CPRIM_MOTIF_MAX_PLACES]; /* between braces */
} cprim_places;

/* With `fold_case`, a letter stands for both of its cases, also in a class that is negated. */
cprim_status cprim_parse_motif(const char *text, cprim_syntax syntax, bool fold_case,
                               cprim_places *places);

#endif
