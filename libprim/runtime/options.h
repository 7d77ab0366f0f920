#ifndef CPRIM_RUNTIME_OPTIONS_H
#define CPRIM_RUNTIME_OPTIONS_H

#include "runtime/error.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The options that a call takes: these, and the public flags other than CPRIM_SYNCHRONOUS. */
enum {
    CPRIM_TAKES_COMPARE = 1 << 16,
    CPRIM_TAKES_PREDICATE = 1 << 17,
    CPRIM_TAKES_INDEX = 1 << 18
};

/* What a call writes where it finds nothing among `count` items. */
static inline uint64_t cprim_not_found(const cprim_options *options, uint64_t count) {
    return (options->flags & CPRIM_MINUS_ONE) != 0 ? UINT64_MAX : count;
}

/* Checks the caller's options, which may be NULL or of another size, and copies them. */
cprim_status cprim_read_options(const cprim_options *given, uint32_t takes, cprim_options *options);

#ifdef __cplusplus
}
#endif

#endif
