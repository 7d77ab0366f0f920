/* Memory and fatal errors for `cprim find` and `cprim grep`. A fault in one file lets the others go
 * on, but without memory or the device nothing can, so any thread may end the program here. */
#ifndef CPRIM_CLI_SUPPORT_H
#define CPRIM_CLI_SUPPORT_H

#include "cli.h"
#include "runtime/sizes.h"

/* Complains and exits, once no other thread holds the lock of standard output. */
_Noreturn void give_up(const char *message);
/* Gives up with the library's sentence, unless the status is success. */
void require(cprim_status status);

/* Gives up if an allocation has returned NULL. */
void *require_memory(void *memory);
void *allocate_zeros(size_t count, size_t item_bytes);
/* Returns `array`, moved if need be, with `*room` of at least `count` items. */
void *grow(void *array, size_t *room, size_t count, size_t item_bytes);
/* Like sprintf, into memory to free. */
char *new_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

typedef struct byte_buffer {
    char *data; /* to free */
    size_t size, room;
} byte_buffer;

/* Keeps a 0 after the contents. */
void append_bytes(byte_buffer *buffer, const void *bytes, size_t size);

double seconds_now(void);

#endif
