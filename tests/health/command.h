/* Runs the `cprim` program: the one that $CPRIM_PROGRAM names, or else this build's. */
#ifndef CPRIM_TESTS_HEALTH_COMMAND_H
#define CPRIM_TESTS_HEALTH_COMMAND_H

#include "support/support.h"

/* Asserts the exit status of `cprim check ARGUMENTS`, which are words between spaces. Returns its
 * output and errors, which last until the next call. */
const char *run_check(const char *arguments, int status);

static inline void assert_contains(const char *text, const char *fragment) {
    cr_assert_not_null(strstr(text, fragment), "\"%s\" is not in: %s", fragment, text);
}

#endif
