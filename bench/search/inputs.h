/* The search benchmark's inputs, made on the device. The only match is at the very end. */
#ifndef CPRIM_BENCH_SEARCH_INPUTS_H
#define CPRIM_BENCH_SEARCH_INPUTS_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct named_type {
    const char *name;
    cprim_type type;
} named_type;
extern const named_type bench_types[10];
enum { WIDEST_ITEM = 16 };

static inline size_t items_in(size_t bytes, const named_type *type) {
    const size_t item_bytes = cprim_type_size(type->type);
    if (item_bytes == 0) {
        bench_die("%s is not a type", type->name);
    }
    return bytes / item_bytes;
}

typedef enum input_family {
    FAMILY_RANDOM,     /* uniform items; floats are finite */
    FAMILY_ABSENT,     /* the same, with every match of a short key spoilt */
    FAMILY_NEAR_MISS,  /* the key over and over, its last item changed each time */
    FAMILY_ROVING,     /* the same, with one random item changed each time */
    FAMILY_PERIODIC,   /* `period` random items over and over; the key breaks that at `broken` */
    FAMILY_BINARY,     /* two values, at random */
    FAMILY_DNA,        /* four letters, at random */
    FAMILY_SPARSE,     /* zeros, with a 1 about once a key; the key has two 1s a third along */
    FAMILY_THUE_MORSE, /* the parity of an item's number; the key has three 1s in its middle */
    FAMILY_RUNS        /* the key is one value, and the input has runs of it one item too short */
} input_family;

/* For find_end, input and key are mirrored, which puts the match at the very start. */
typedef enum search_call { CALL_SEARCH, CALL_FIND_END, CALL_COUNT, CALLS } search_call;

typedef struct search_case {
    cprim_type type;
    cprim_compare compare;
    void *input, *key;
    size_t n, m;
    search_call call;
    const cprim_predicate *predicate; /* if set, it stands in for `compare` */
    uint32_t flags;
} search_case;

typedef struct input_recipe {
    input_family family;
    size_t period, broken;
} input_recipe;

extern const cprim_predicate equal_i32, at_least_f32;

/* Fills the case's input and key. */
hipError_t launch_make_input(const search_case *search, const input_recipe *recipe);
/* Lowers *position to the first match of a byte key, by the plainest means. */
hipError_t launch_plain_search(const search_case *search, unsigned long long *position);
/* Adds the matches to *count, with a thread for each start: for NE on U8, or GE on F32. */
hipError_t launch_plain_count(const search_case *search, unsigned long long *count);

#ifdef __cplusplus
}
#endif

#endif
