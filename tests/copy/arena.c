#include "copy/arena.h"

#include <inttypes.h>
#include <sanitizer/asan_interface.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct arena_case {
    size_t start;
    char name[120];
};

static void *allocate(arena_kind kind, size_t bytes) {
    void *memory = NULL;
    const int device = test_device();
    if (kind == ARENA_PAGEABLE) {
        return test_malloc(bytes);
    }
    ASSERT_HIP(hipSetDevice(kind == ARENA_OTHER_DEVICE ? other_device() : device));
    ASSERT_HIP(kind == ARENA_PINNED    ? hipHostMalloc(&memory, bytes, 0)
               : kind == ARENA_MANAGED ? hipMallocManaged(&memory, bytes, hipMemAttachGlobal)
                                       : hipMalloc(&memory, bytes));
    ASSERT_HIP(hipSetDevice(device));
    return memory;
}

void range_upload(range part) {
    const test_buffer buffer = {.data = part.data, .bytes = part.bytes};
    test_buffer_write(&buffer, part.model);
}

arena arena_new(arena_kind kind, size_t bytes, uint64_t seed) {
    bytes += ARENA_OVERHEAD;
    const arena memory = {kind, seed, .all = {allocate(kind, bytes), test_malloc(bytes), bytes}};
    uint64_t state = seed ^ bytes << 32; /* so that a test's arenas differ */
    state += kind;
    test_random_bytes(&state, memory.all.model, bytes);
    range_upload(memory.all);
    ASAN_POISON_MEMORY_REGION(memory.all.data, bytes);
    return memory;
}

range arena_take(arena *memory, size_t bytes, size_t misalignment) {
    const size_t start = (memory->used + 15) / 16 * 16 + 32 + misalignment % 16;
    memory->used = start + bytes;
    ASSERT_EQUAL(memory->used + ARENA_OVERHEAD <= memory->all.bytes, true);
    ASAN_UNPOISON_MEMORY_REGION(memory->all.data + start, bytes);
    return (range){memory->all.data + start, memory->all.model + start, bytes};
}

void arena_case(arena *memory, const char *format, ...) {
    const size_t count = memory->case_count++;
    if ((count & (count + 1)) == 0) {
        struct arena_case *const grown = test_malloc((2 * count + 1) * sizeof *grown);
        for (size_t i = 0; i < count; i++) {
            grown[i] = memory->cases[i];
        }
        free(memory->cases);
        memory->cases = grown;
    }
    struct arena_case *const added = &memory->cases[count];
    added->start = memory->used + 16; /* the gap is shared with the case before */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(added->name, sizeof added->name, format, arguments);
    va_end(arguments);
    test_describe("%s, seed %" PRIu64, added->name, memory->seed);
}

static void report_difference(const arena *memory, const unsigned char *contents) {
    size_t at = 0;
    while (contents[at] == memory->all.model[at]) {
        at++;
    }
    const char *name = test_description();
    for (size_t i = 0; i < memory->case_count && memory->cases[i].start <= at; i++) {
        name = memory->cases[i].name;
    }
    cr_assert_fail("byte %zu of an arena of kind %d is %d, not %d [%s, seed %" PRIu64 "]", at,
                   (int)memory->kind, contents[at], memory->all.model[at], name, memory->seed);
}

void arena_finish(arena *memory) {
    const test_buffer buffer = {.data = memory->all.data, .bytes = memory->all.bytes};
    unsigned char *const contents = test_malloc(buffer.bytes);
    ASSERT_HIP(hipDeviceSynchronize());
    ASAN_UNPOISON_MEMORY_REGION(buffer.data, buffer.bytes);
    test_buffer_read(&buffer, contents);
    if (memcmp(contents, memory->all.model, buffer.bytes) != 0) {
        report_difference(memory, contents);
    }
    if (memory->kind == ARENA_PAGEABLE) {
        free(buffer.data);
    } else {
        ASSERT_HIP(memory->kind == ARENA_PINNED ? hipHostFree(buffer.data) : hipFree(buffer.data));
    }
    free(contents);
    free(memory->all.model);
    free(memory->cases);
}
