/* Times one search case, checks its answer, and records it. */
#ifndef CPRIM_BENCH_SEARCH_MEASURE_H
#define CPRIM_BENCH_SEARCH_MEASURE_H

#include "inputs.h"

typedef enum peer_timing {
    PEER_IN_FULL,     /* the median on the whole input */
    PEER_MAY_SCALE,   /* on a prefix, if the whole would take long */
    PEER_LOWER_BOUND, /* only the first few starts, since each takes milliseconds */
    PEER_NONE         /* one of its threads would compare the whole key, for many seconds */
} peer_timing;

extern const char *const call_names[CALLS];

double read_time_of(const search_case *search);
/* Our time alone, for a call that must give that answer. */
double time_call(const search_case *search, size_t answer);
/* For a count, which the plain kernel checks. */
void measure_against_plain(search_case *search);
/* Our time alone. `expected` is where the only match is, before any mirroring, or n. */
double time_search(const search_case *search, size_t expected);
/* `aligned_us` is our time on the same input at an aligned address, or 0. */
void measure_search(const search_case *search, size_t expected, peer_timing timing,
                    double aligned_us);

typedef struct contents {
    char *bytes;
    size_t size;
} contents;
/* The text that was given, read once. If there is none it has no bytes, and the report says so. */
const contents *bench_text(void);

/* More cases. `input` has room for bench.bytes, and `key` for 2^20 items. */
void bench_search_text(void *input, void *key);
void bench_search_genome(void *input, void *key);
void bench_dense(void *input, void *key);
void bench_find_all(void *input, void *key);
void bench_search_rows(void *input, void *key);

/* Repeats the bytes until they fill bench.bytes of `input`. */
void fill_with(void *input, const contents *data);

#endif
