/* Every match, when their number is not known beforehand. */
#ifndef CPRIM_EXAMPLES_FIND_ALL_H
#define CPRIM_EXAMPLES_FIND_ALL_H

#include "check.h"

#include <string.h>

static inline void *resize(void *memory, size_t bytes) {
    void *const resized = realloc(memory, bytes > 0 ? bytes : 1);
    require(resized != NULL, "out of memory");
    return resized;
}

/* Returns `*count` positions, to be freed. The text goes to the device once for both calls. */
static inline uint64_t *find_all(cprim_queue *queue, const char *text, size_t bytes,
                                 const char *key, size_t *count) {
    void *on_device = NULL;
    CHECK(cprim_alloc(queue, CPRIM_MEMORY_DEVICE, bytes, &on_device));
    CHECK(cprim_memcpy(queue, on_device, text, bytes, NULL));
    const cprim_view input = CPRIM_VIEW_AS(CPRIM_U8, on_device, bytes);
    const cprim_view wanted = CPRIM_VIEW(key, strlen(key));
    CHECK(cprim_count(queue, input, wanted, CPRIM_OUT(count, 1), NULL));
    uint64_t *const positions = resize(NULL, *count * sizeof *positions);
    CHECK(cprim_find_all(queue, input, wanted, CPRIM_OUT(positions, *count), CPRIM_OUT(count, 1),
                         NULL));
    CHECK(cprim_free(queue, on_device));

    /* An example's check, which an application would leave out. */
    size_t seen = 0;
    for (size_t at = 0; at + wanted.count <= bytes; at++) {
        if (memcmp(text + at, key, wanted.count) == 0) {
            require(seen < *count && positions[seen] == at, "a match is missing");
            seen++;
        }
    }
    require(seen == *count, "a match is false");
    return positions;
}

#endif
