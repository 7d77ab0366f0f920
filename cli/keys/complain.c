#include "keys/keys.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool complain_of_key(const key_list *keys, uint32_t line, const char *format, ...) {
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line == 0) {
        complain("the key %s", cause);
    } else {
        complain("line %" PRIu32 " of %s %s", line, keys->path, cause);
    }
    return false;
}
