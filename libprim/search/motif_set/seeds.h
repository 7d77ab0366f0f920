/* Chooses one motif's seeds, and lists their keys. */
#ifndef CPRIM_SEARCH_MOTIF_SET_SEEDS_H
#define CPRIM_SEARCH_MOTIF_SET_SEEDS_H

#include "search/motif/parse.h"
#include "search/motif_set/set.h"

/* What seeds know of a motif. */
typedef struct cprim_coded_motif {
    uint32_t length, mismatches;
    uint8_t codes[CPRIM_MOTIF_MAX_PLACES]; /* a bit for each code that the place accepts */
    bool is_strict[CPRIM_MOTIF_MAX_PLACES];
} cprim_coded_motif;

cprim_coded_motif cprim_code_motif(const cprim_places *places, uint32_t mismatches);

/* Those that propose the fewest starts, with no more than `most_keys` keys in all. */
cprim_seeding cprim_choose_seeds(const cprim_coded_motif *motif, size_t most_keys);

/* These three are for seed `number` of those. */

cprim_seed_shape cprim_shape_of_seed(const cprim_coded_motif *motif, cprim_seeding seeding,
                                     uint32_t number);
/* All but its motif and shape. */
cprim_seed cprim_describe_seed(const cprim_coded_motif *motif, cprim_seeding seeding,
                               uint32_t number);
/* Returns how many it has written. */
size_t cprim_list_seed_keys(const cprim_coded_motif *motif, cprim_seeding seeding, uint32_t number,
                            uint32_t *keys);

#endif
