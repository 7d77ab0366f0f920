/* Tuning numbers for the longest suffix, chosen on NVIDIA Hopper. None of them changes a result. */
#ifndef CPRIM_SEARCH_SUFFIX_TUNING_H
#define CPRIM_SEARCH_SUFFIX_TUNING_H

enum {
    CPRIM_SUFFIX_THREADS = 512,
    CPRIM_SUFFIX_BLOCKS = 2, /* for each compute unit */
    /* Sharing a row of up to this many items among blocks would not pay for a second launch. */
    CPRIM_SUFFIX_WHOLE_ROW = 32 * 1024,
    CPRIM_SUFFIX_LEAST_PART = 8 * 1024,
    CPRIM_SUFFIX_CHUNK = 64 * 1024, /* shifts whose bits a block holds in shared memory */
    /* Up to this `longest`, blocks that each extend their own shifts beat the rounds' launches. */
    CPRIM_SUFFIX_WITHOUT_ROUNDS = 64 * 1024,
    CPRIM_SUFFIX_GROWTH = 4,      /* of the length in a round; more saves launches and adds reads */
    CPRIM_SUFFIX_TILE = 8 * 1024, /* items that a block compares at once in a round */
    /* Groups for rows that are longer than the mean, over all rows. They take 4 MiB. */
    CPRIM_SUFFIX_SPARE_GROUPS = 64 * 1024,
};

#endif
