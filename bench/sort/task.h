/* One case of the sorts' benchmark. Keys are U32, U64, F32 or F64; values and positions are U32. */
#ifndef CPRIM_BENCH_SORT_TASK_H
#define CPRIM_BENCH_SORT_TASK_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum bench_family {
    BENCH_UNIFORM,
    BENCH_NORMAL,    /* the bits of a float */
    BENCH_ZIPF,      /* over `number` random values */
    BENCH_FEW,       /* `number` random values */
    BENCH_COUNTING,  /* the index, modulo `number` unless that is 0 */
    BENCH_AND,       /* of `number` random words */
    BENCH_ANY_SCALE, /* a random word, shifted right by a random amount */
    BENCH_FAMILY_COUNT
} bench_family;

/* A key is (drawn & ~cleared) * (1 + factor_less_1) + base, and 2^run_bits neighbours share it. */
typedef struct bench_source {
    bench_family family;
    uint64_t number, cleared, factor_less_1, base;
    uint32_t run_bits;
} bench_source;

typedef struct bench_spread {
    bench_source usual, other;
    double other_share;
} bench_spread;

typedef enum bench_sort_call { BENCH_SORT, BENCH_PAIRS, BENCH_TOP_K, BENCH_MERGE } bench_sort_call;

typedef struct bench_sort_task {
    bench_sort_call call;
    cprim_type type;
    size_t count, k;
    size_t rows; /* 0 for a call without them */

    /* In device memory. A merge takes the two halves of the keys. */
    void *keys, *sorted;
    uint32_t *values, *positions; /* each value is its key's position */
    uint32_t *offsets;

    bool peer_counts_in_64_bits;
    void *peer_scratch; /* with none, the peer only says how much it needs */
    size_t peer_scratch_bytes;
} bench_sort_task;

void bench_make_keys(const bench_sort_task *task, const bench_spread *spread, uint64_t seed);
/* The outputs that are out of place, or 1 if keys were lost. */
uint64_t bench_check_sort(const bench_sort_task *task);

/* Rows of `least` keys or more. With an `exponent`, the lengths follow a power law, and with
 * `jitter` each is up to that much longer. */
typedef struct bench_lengths {
    size_t least, jitter;
    double exponent;
} bench_lengths;

typedef struct bench_sort_times {
    double ours, peer, read;
} bench_sort_times;
/* Makes the input, times and checks the call, and records the present case. */
bench_sort_times bench_time_sort(bench_sort_task task, const bench_spread *spread,
                                 const bench_lengths *lengths, uint64_t seed);
void bench_free_sort_memory(void);
uint64_t bench_sort_random(uint64_t *state);

/* NULL if this build has no peer. */
extern const char *const bench_sort_peer_name;
/* Gives false if the peer has no such call. */
bool bench_sort_peer(bench_sort_task *task);

#ifdef __cplusplus
}

/* Calls `body` with a key of the type. */
template <class Body>
auto with_key_of(cprim_type type, Body body) {
    return type == CPRIM_U32   ? body(uint32_t{})
           : type == CPRIM_U64 ? body(uint64_t{})
           : type == CPRIM_F32 ? body(float{})
                               : body(double{});
}
#endif

#endif
