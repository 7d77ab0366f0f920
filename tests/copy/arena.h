/* Many cases in one allocation, so that they wait for the device only once. A test takes ranges
 * from an arena, does each operation both on the memory and, by a plain loop, on the model, and
 * compares the two at the end. All bytes start random, so the gaps between ranges are guards, and
 * under AddressSanitizer even reading a gap is an error. */
#ifndef CPRIM_TESTS_ARENA_H
#define CPRIM_TESTS_ARENA_H

#include "support/support.h"

typedef enum arena_kind {
    ARENA_DEVICE,
    ARENA_PINNED,
    ARENA_PAGEABLE,
    ARENA_MANAGED,
    ARENA_OTHER_DEVICE, /* this one, if there is no other */
    ARENA_KINDS
} arena_kind;

/* The most that a range adds to its size. */
enum { ARENA_OVERHEAD = 64 };

typedef struct range {
    unsigned char *data, *model;
    size_t bytes;
} range;

typedef struct arena {
    arena_kind kind;
    uint64_t seed;
    range all;
    size_t used;
    struct arena_case *cases;
    size_t case_count;
} arena;

arena arena_new(arena_kind kind, size_t bytes, uint64_t seed);
/* The range starts `misalignment` bytes past a multiple of 16. */
range arena_take(arena *memory, size_t bytes, size_t misalignment);
/* Names the case that owns the ranges taken from now on, for the message of a failure. */
void arena_case(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Sends the model of a range to its memory, after the device's work. */
void range_upload(range part);
/* Waits for the device, asserts that the memory equals the model, and frees both. */
void arena_finish(arena *memory);

#endif
