#include "support/support.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char description[512];

void test_describe(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

const char *test_description(void) {
    return description;
}

void test_check_status(cprim_status got, cprim_status wanted, const char *fragment,
                       const char *call, int line) {
    if (got != wanted) {
        cr_assert_fail("line %d: %s gave %s, not %s (last error: %s) [%s]", line, call,
                       cprim_status_name(got), cprim_status_name(wanted), cprim_last_error(),
                       description);
    }
    if (fragment != NULL && strstr(cprim_last_error(), fragment) == NULL) {
        cr_assert_fail("line %d: \"%s\" does not say \"%s\" [%s]", line, cprim_last_error(),
                       fragment, description);
    }
}

void test_check_hip(hipError_t error, const char *call, int line) {
    if (error != hipSuccess) {
        cr_assert_fail("line %d: %s: %s [%s]", line, call, hipGetErrorString(error), description);
    }
}

void test_check_equal(uint64_t got, uint64_t wanted, const char *what, int line) {
    if (got != wanted) {
        cr_assert_fail("line %d: %s is %" PRIu64 ", not %" PRIu64 " [%s]", line, what, got, wanted,
                       description);
    }
}
