/* Runs each test in a process of its own, as Criterion does. */
#include "criterion/criterion.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    const char *name;
    void (*body)(void);
} tests[64];
static size_t count;

void add_test(const char *name, void (*body)(void)) {
    if (count == sizeof tests / sizeof *tests) {
        end_test(1, "too many tests");
    }
    tests[count].name = name;
    tests[count++].body = body;
}

void end_test(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

int main(void) {
    size_t failing = 0;
    for (size_t i = 0; i < count; i++) {
        const pid_t child = fork();
        if (child == 0) {
            tests[i].body();
            return 0;
        }
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
            (void)fprintf(stderr, "%s failed\n", tests[i].name);
            failing++;
        }
    }
    printf("Tested: %zu | Failing: %zu\n", count, failing);
    return failing == 0 ? 0 : 1;
}
