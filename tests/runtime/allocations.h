/* Counts this thread's allocations, of host and of device memory, and makes them fail. */
#ifndef CPRIM_TESTS_RUNTIME_ALLOCATIONS_H
#define CPRIM_TESTS_RUNTIME_ALLOCATIONS_H

#include <stddef.h>

typedef struct allocation_counts {
    size_t made;          /* of both kinds */
    size_t device, freed; /* of device memory */
    size_t live_bytes;    /* of device memory */
} allocation_counts;
allocation_counts allocations_so_far(void);

/* `count` allocations in a row fail, from the n-th on, counting from 1. 0 calls it off. */
void allocations_fail(size_t nth, size_t count);

#endif
