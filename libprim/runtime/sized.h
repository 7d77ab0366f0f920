/* Public structs that start with their `size`. A caller's may be older or newer than ours. */
#ifndef CPRIM_RUNTIME_SIZED_H
#define CPRIM_RUNTIME_SIZED_H

#include "runtime/error.h"

/* Copies the fields that both sides know over the defaults in `ours`. The caller's other fields
 * must be zero. `initializer` names the macro that the caller should have started from. */
cprim_status cprim_sized_read(void *ours, size_t our_size, const void *theirs,
                              const char *initializer);

/* Checks the size of a struct for results. `name` is the argument's, and `type` the struct's. */
cprim_status cprim_sized_check(const void *theirs, size_t our_size, const char *name,
                               const char *type);
/* Copies the fields that both sides know, other than `size`. */
void cprim_sized_write(void *theirs, const void *ours, size_t our_size);

#endif
