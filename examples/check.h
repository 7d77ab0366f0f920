/* How the examples end on an error. */
#ifndef CPRIM_EXAMPLES_CHECK_H
#define CPRIM_EXAMPLES_CHECK_H

#include <cprim.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(int holds, const char *complaint) {
    if (!holds) {
        (void)fprintf(stderr, "%s\n", complaint);
        exit(2);
    }
}

#define CHECK(call) require((call) == CPRIM_SUCCESS, cprim_last_error())
#define CHECK_HIP(call) require((call) == hipSuccess, #call " failed")

#endif
