#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("cprim: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return EXIT_TROUBLE;
}

bool succeeded(cprim_status status) {
    if (status != CPRIM_SUCCESS) {
        complain("%s", cprim_last_error());
    }
    return status == CPRIM_SUCCESS;
}

bool parse_number(const char *option, const char *text, uint64_t largest, uint64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end != '\0' || errno != 0 || *number > largest) {
        complain("%s is \"%s\"; use a whole number from 0 to %" PRIu64, option, text, largest);
        return false;
    }
    return true;
}
