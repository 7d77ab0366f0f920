/* A set of motifs, as it lies on the device.
 *
 * Two bits of each byte are its code, which tells A, C, G and T apart in either case. A seed is a
 * window of a motif's places, and its keys are all the codes that the input can have there with
 * up to some number of mismatches. A motif has seeds side by side, and shares its mismatches out
 * so that every match has a key of one of them: with three mismatches, one of two halves has at
 * most one. The search looks up the input's windows among all keys, and verifies what it finds. */
#ifndef CPRIM_SEARCH_MOTIF_SET_SET_H
#define CPRIM_SEARCH_MOTIF_SET_SET_H

#include "runtime/call.h"
#include "search/motif/tests.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CPRIM_MOTIF_NUMBER_BITS = 22, /* cprim.h states this limit */
    CPRIM_MOST_SEEDS = 8,         /* of one motif */
    CPRIM_WORD_CODES = 32, /* in 64 bits. The kernel looks this far around a window's start. */
    CPRIM_GUARD_PLACES = 4,
    CPRIM_SEED_FILTER_BITS = 13,
    CPRIM_SEED_FILTER_WORDS = 1 << CPRIM_SEED_FILTER_BITS
};

#define CPRIM_CODE_BITS 0x06 /* of a byte */

/* Keys of different shapes share one table. For each shape this is one to one. */
#define CPRIM_KEY_HASH(key, shape) (((key) + (shape) * 0x85ebca6bU) * 0x9e3779b1U)
/* A Bloom filter of the hashes, with two bits in one word. */
#define CPRIM_SEED_FILTER_WORD(hash) ((hash) >> (32 - CPRIM_SEED_FILTER_BITS))
#define CPRIM_SEED_FILTER_MASK(hash) (1U << ((hash) >> 14) % 32 | 1U << ((hash) >> 9) % 32)

/* Of `seeds` seeds that share `mismatches`, how many one of them allows. */
#define CPRIM_SEED_MISMATCHES(mismatches, seeds, which) (((mismatches) - (which)) / (seeds))

/* A strict place near a seed, such as one of a PAM. */
typedef struct cprim_guard {
    int8_t distance; /* from the seed's first place */
    uint8_t codes;   /* a bit for each that it accepts */
} cprim_guard;

/* Seeds of one shape share a lookup. Guards say where that is worth making; with none, the Bloom
 * filter does. */
typedef struct cprim_seed_shape {
    uint8_t width, guard_count;
    cprim_guard guards[CPRIM_GUARD_PLACES];
} cprim_seed_shape;

/* Where a motif's seeds lie. */
typedef struct cprim_seeding {
    uint8_t count; /* 0 if no seeds can serve it */
    uint8_t first_place, width;
    uint8_t mismatches; /* that they share: the motif's, or 0 if their places are strict */
} cprim_seeding;

typedef struct __attribute__((aligned(16))) cprim_seed {
    /* A word of the motif's places around the seed. `known` has the lower bit of each place that
     * accepts only one code, and `codes` has that code. */
    uint64_t codes, known;
    uint32_t motif;
    uint16_t shape, mismatches;
    uint8_t place;  /* its first */
    uint8_t behind; /* how far before that the word begins */
    uint8_t number; /* among the motif's seeds */
} cprim_seed;

typedef struct __attribute__((aligned(8))) cprim_seed_key {
    uint32_t hash, seed;
} cprim_seed_key;

enum { CPRIM_MEMBER_UNIT = 16 };

typedef struct cprim_set_member {
    /* In units from the start of `records`. The tests end with their last quad. */
    uint32_t tests, tables;
    cprim_seeding seeding;
} cprim_set_member;

/* Its arrays are first made on the host. */
typedef struct cprim_motif_index {
    uint32_t count, shortest, longest, most_mismatches;
    uint32_t shape_count, unseeded_count;
    uint32_t bucket_bits; /* a hash's highest */

    cprim_set_member *members;
    unsigned char *records;
    uint32_t *unseeded; /* the numbers of the motifs without seeds */
    cprim_seed_shape *shapes;
    cprim_seed *seeds;
    cprim_seed_key *keys;
    uint32_t *buckets; /* where each one's keys begin, and the last one's end */
    uint32_t *filter;
} cprim_motif_index;

struct cprim_motif_set {
    int device;
    cprim_allocation *allocation; /* holds the index's arrays */
    cprim_motif_index index;
};

#ifdef __cplusplus
}
#endif

#endif
