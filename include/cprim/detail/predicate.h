/* What CPRIM_PREDICATE makes, and the library reads. */
#ifndef CPRIM_DETAIL_PREDICATE_H
#define CPRIM_DETAIL_PREDICATE_H

#include <cprim.h>
#include <stdbool.h>

struct cprim_sweep;
struct cprim_sorted_query;

/* Of this struct, and of those that its launchers are given. */
enum { CPRIM_PREDICATE_VERSION = 4 };

typedef struct cprim_predicate_item {
    uint32_t bytes, alignment;
} cprim_predicate_item;

/* A launcher's `stream` is a hipStream_t or cudaStream_t, and it returns that runtime's status. */
struct cprim_predicate {
    uint32_t version;
    char platform[8]; /* as cprim_platform() has it */
    cprim_predicate_item input, key;
    int (*search)(const struct cprim_sweep *sweep, const void *data, void *stream);
    /* NULL if the two types differ. With `nary_threads` it takes a block for each value. */
    int (*sorted)(const struct cprim_sorted_query *query, uint32_t blocks, uint32_t nary_threads,
                  bool descending, const void *data, void *stream);
};

#endif
