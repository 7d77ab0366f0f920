#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void give_up(const char *message) {
    flockfile(stdout);
    (void)fflush(stdout);
    /* exit would take the GPU's runtime apart under the other threads. */
    _exit(complain("%s", message));
}

void require(cprim_status status) {
    if (status != CPRIM_SUCCESS) {
        give_up(cprim_last_error());
    }
}

void *require_memory(void *memory) {
    if (memory == NULL) {
        give_up("out of memory");
    }
    return memory;
}

void *allocate_zeros(size_t count, size_t item_bytes) {
    return require_memory(calloc(larger(count, 1), item_bytes));
}

void *grow(void *array, size_t *room, size_t count, size_t item_bytes) {
    if (array != NULL && count <= *room) {
        return array;
    }
    *room = larger(larger(count, 1), 2 * *room);
    return require_memory(reallocarray(array, *room, item_bytes));
}

char *new_text(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return require_memory(length < 0 ? NULL : text);
}

void append_bytes(byte_buffer *buffer, const void *bytes, size_t size) {
    buffer->data = grow(buffer->data, &buffer->room, buffer->size + size + 1, 1);
    memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

double seconds_now(void) {
    struct timespec now = {0, 0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
