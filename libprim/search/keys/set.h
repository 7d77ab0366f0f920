/* A set of keys, as it lies on the device: an automaton that finds them, and a filter that says
 * where it need not look. */
#ifndef CPRIM_SEARCH_KEYS_SET_H
#define CPRIM_SEARCH_KEYS_SET_H

#include "runtime/call.h"
#include "runtime/comparison.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CPRIM_NO_KEY UINT32_MAX

enum {
    /* cprim.h states these. Nodes and keys are numbered in 32 bits. */
    CPRIM_MOST_KEYS = 1 << 26,
    CPRIM_LONGEST_KEY_BYTES = 1 << 20,
    CPRIM_MOST_KEY_MIB = 2048,
    /* A key of magnitude m has at least 2^m bytes, and fewer than twice that. */
    CPRIM_KEY_MAGNITUDES = 21,

    CPRIM_SHARED_FILTER_BYTES = 48 * 1024, /* what a block has without asking */
    CPRIM_SHARED_FILTER_WORDS = CPRIM_SHARED_FILTER_BYTES / 4,
    CPRIM_LONGEST_GRAM = 16,
    /* Keys of 1, 2 and 3 bytes, the other short ones, and the rest. */
    CPRIM_KEY_CLASSES = 5,
    CPRIM_LONG_KEY_CLASS = CPRIM_KEY_CLASSES - 1
};

/* See automaton.hpp. */
typedef struct __attribute__((aligned(8))) cprim_node {
    uint32_t failure;
    uint32_t info;
} cprim_node;

typedef struct __attribute__((aligned(16))) cprim_edge {
    unsigned long long ends; /* the parent above the child; 0 in an empty slot */
    cprim_node child;        /* a copy, which saves a load */
} cprim_edge;

/* Of equal keys, the one with the lowest number is the original, and the others are its copies. */
typedef struct cprim_key {
    uint32_t bytes;
    uint32_t next_copy;
    /* For an original, the longest original that is a proper prefix. For a copy, its original. */
    uint32_t prefix;
    /* How many keys match wherever an original does, and the lowest of their numbers. A copy has no
     * matches of its own. */
    uint32_t matches, lowest;
} cprim_key;

/* Keys of about one length, which enter the filter by grams of one size. See filter.hpp. */
typedef struct cprim_key_class {
    uint32_t shortest_bytes, gram_bytes;
    uint32_t stride; /* bytes from one of the input's grams to the next: 1, 2, 4 or 8 */
    bool is_crowded; /* it has too many grams for the shared table */
} cprim_key_class;

struct cprim_keys {
    int device;
    cprim_type type;
    bool fold_case;
    uint32_t item_bytes, count, longest_bytes;
    uint32_t most_matches; /* at one position */

    cprim_allocation *allocation; /* holds all that follows */
    cprim_node *nodes;
    uint32_t *longest_key; /* for each node */
    cprim_edge *edges;
    uint32_t edge_slots;
    cprim_key *keys;

    cprim_key_class classes[CPRIM_KEY_CLASSES]; /* those that have keys, the shortest first */
    uint32_t class_count;
    uint32_t *shared_filter, *global_filter;
    uint32_t global_filter_words;
};

/* ---- Building it */

/* What the first look at the keys finds. It starts as zeros, so minimums are kept as complements.
 */
typedef struct cprim_key_summary {
    unsigned long long bytes, longest_bytes;
    uint32_t first_empty_complement, first_too_long_complement;
    uint32_t by_magnitude[CPRIM_KEY_MAGNITUDES];
    uint32_t placed[CPRIM_KEY_MAGNITUDES]; /* the build counts them again, as it fills `order` */
    uint32_t most_matches;                 /* the build sets this, if it is above 1 */
    uint32_t counts[CPRIM_KEY_CLASSES], shortest_complements[CPRIM_KEY_CLASSES];
} cprim_key_summary;

typedef struct cprim_key_build {
    cprim_rows rows;
    cprim_keys set;
    cprim_key_summary *summary;
    cprim_key_summary read; /* the host's copy of that */
    uint32_t *first_nodes;  /* for each key */
    uint32_t *order;        /* the keys' numbers, from the highest magnitude down */
} cprim_key_build;

/* Needs only the set's item_bytes and count. */
hipError_t cprim_launch_key_summary(const cprim_key_build *build, hipStream_t stream);
/* The set's memory must be all zeros. */
hipError_t cprim_launch_key_build(const cprim_key_build *build, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
