/* memcpy, memmove, memset, fill and the 2-D copy give the right bytes, and touch no others. */
#include "copy/arena.h"
#include "copy/tuning.h"

#include <stdlib.h>

static void copy_rows(range to, size_t to_pitch, range from, size_t from_pitch, size_t row_bytes,
                      size_t rows) {
    ASSERT_OK(cprim_memcpy_2d(test_queue(), to.data, to_pitch, from.data, from_pitch, row_bytes,
                              rows, NULL));
    for (size_t row = 0; row < rows; row++) {
        memcpy(to.model + row * to_pitch, from.model + row * from_pitch, row_bytes);
    }
}

static void copy(range to, range from) {
    ASSERT_OK(cprim_memcpy(test_queue(), to.data, from.data, to.bytes, NULL));
    memcpy(to.model, from.model, to.bytes);
}

static void move(range both, size_t to, size_t from, size_t bytes) {
    ASSERT_OK(cprim_memmove(test_queue(), both.data + to, both.data + from, bytes, NULL));
    memmove(both.model + to, both.model + from, bytes);
}

static void set(range to, int byte) {
    ASSERT_OK(cprim_memset(test_queue(), to.data, byte, to.bytes, NULL));
    memset(to.model, byte, to.bytes);
}

static void fill(range to, range pattern) {
    const size_t repeats = to.bytes / pattern.bytes;
    ASSERT_OK(cprim_fill(test_queue(), to.data, pattern.data, pattern.bytes, repeats, NULL));
    for (size_t i = 0; i < repeats; i++) {
        memcpy(to.model + i * pattern.bytes, pattern.model, pattern.bytes);
    }
}

/* Copies and sets `bytes` at one in `thinning` of the 16 x 16 alignments. */
static void check_size(size_t bytes, size_t thinning, uint64_t seed) {
    arena memory =
        arena_new(ARENA_DEVICE, (256 / thinning + 1) * 3 * (bytes + ARENA_OVERHEAD), seed);
    for (size_t k = (seed + bytes) % thinning; k < 256; k += thinning) {
        arena_case(&memory, "%zu bytes, to + %zu, from + %zu", bytes, k % 16, k / 16);
        const range to = arena_take(&memory, bytes, k % 16);
        copy(to, arena_take(&memory, bytes, k / 16));
        set(arena_take(&memory, bytes, k % 16), (int)k - 300);
    }
    arena_finish(&memory);
}

Test(copy, memcpy_and_memset_at_the_standard_sizes) {
    const test_list seeds = test_seeds();
    for (size_t s = 0; s < seeds.count; s++) {
        const test_list sizes = test_sizes(seeds.at[s]);
        for (size_t i = 0; i < sizes.count; i++) {
            check_size(sizes.at[i], sizes.at[i] > 50000 ? 67 : 7, seeds.at[s]);
        }
    }
}

Test(copy, memcpy_and_memset_around_a_chunk_a_line_and_a_tile) {
    const size_t edges[] = {16,
                            32,
                            128,
                            160,
                            256,
                            CPRIM_COPY_TILE_BYTES,
                            CPRIM_COPY_TILE_BYTES + 144,
                            CPRIM_SET_TILE_BYTES,
                            CPRIM_SET_TILE_BYTES + 144};
    for (size_t i = 0; i < 3 * COUNT_OF(edges); i++) {
        check_size(edges[i / 3] + i % 3 - 1, test_by_effort(23, 3, 1), test_seeds().at[0]);
    }
}

Test(copy, unaligned_tail_and_odd_pattern) {
    unsigned char got[80];
    test_buffer buffer = test_buffer_new(sizeof got, 0);
    ASSERT_OK(cprim_memset(test_queue(), (char *)buffer.data + 3, 7, 70, NULL));
    test_buffer_read(&buffer, got);
    for (size_t i = 0; i < sizeof got; i++) {
        ASSERT_EQUAL(got[i], i >= 3 && i <= 72 ? 7 : TEST_GARBAGE);
    }
    ASSERT_OK(cprim_fill(test_queue(), buffer.data, "\1\2\3", 3, 5, NULL));
    test_buffer_read(&buffer, got);
    ASSERT_EQUAL(memcmp(got, "\1\2\3\1\2\3\1\2\3\1\2\3\1\2\3\7", 16), 0);
    test_buffer_free(&buffer);
}

Test(copy, fill_with_patterns_of_every_short_length_and_some_long) {
    const size_t long_patterns[] = {100,
                                    255,
                                    CPRIM_FILL_LONGEST_PATTERN - 1,
                                    CPRIM_FILL_LONGEST_PATTERN,
                                    CPRIM_FILL_LONGEST_PATTERN + 1,
                                    11001};
    const uint64_t seed = test_seeds().at[0];
    uint64_t state = seed;
    for (size_t i = 0; i < 65 + COUNT_OF(long_patterns); i++) {
        const size_t length = i < 65 ? i + 1 : long_patterns[i - 65];
        /* The last is more than the kernel's blocks write before they start the pattern over. */
        const size_t stretch = (size_t)CPRIM_COPY_THREADS * CPRIM_FILL_STORES * 16;
        const size_t repeats[] = {0, 1, 2, 1 + test_random_below(&state, 300),
                                  length < test_by_effort(8, 17, 66) ? stretch + 77 : 99};
        arena memory =
            arena_new(ARENA_DEVICE, length * (repeats[4] + 310) + 6 * ARENA_OVERHEAD, seed);
        const range pattern = arena_take(&memory, length, test_random(&state));
        for (size_t k = 0; k < COUNT_OF(repeats); k++) {
            arena_case(&memory, "%zu repeats of %zu bytes", repeats[k], length);
            fill(arena_take(&memory, length * repeats[k], test_random(&state)), pattern);
        }
        arena_finish(&memory);
    }
}

static void check_rows(size_t row_bytes, uint64_t seed) {
    uint64_t state = seed + row_bytes;
    const size_t to_16 = 16 - row_bytes % 16;
    const size_t gaps[][2] = {{0, 0}, {0, 4}, {33, 0}, {to_16, to_16}, {to_16 + 4, 1}, {2, 7}};
    const size_t most_rows = 3 + 20000 / (row_bytes + 16);
    arena memory = arena_new(
        ARENA_DEVICE, 4 * COUNT_OF(gaps) * (most_rows * (row_bytes + 33) + ARENA_OVERHEAD), seed);
    for (size_t i = 0; i < 2 * COUNT_OF(gaps); i++) {
        const size_t to_pitch = row_bytes + gaps[i / 2][0];
        const size_t from_pitch = row_bytes + gaps[i / 2][1];
        const size_t rows = i % 2 == 0 ? most_rows : 1 + test_random_below(&state, most_rows);
        const size_t places = i % 2 == 0 ? 0 : test_random_below(&state, 256);
        arena_case(&memory, "%zu rows of %zu, to + %zu by %zu, from + %zu by %zu", rows, row_bytes,
                   places % 16, to_pitch, places / 16, from_pitch);
        const range to = arena_take(&memory, (rows - 1) * to_pitch + row_bytes, places);
        const range from = arena_take(&memory, (rows - 1) * from_pitch + row_bytes, places / 16);
        copy_rows(to, to_pitch, from, from_pitch, row_bytes, rows);
    }
    arena_finish(&memory);
}

Test(copy, rows_of_many_lengths_and_pitches) {
    const size_t edges[] = {
        1, 12, 16, 32, 100, CPRIM_COPY_LONGEST_BY_CELLS, 1000, CPRIM_ROW_PART_BYTES, 34567};
    const test_list seeds = test_seeds();
    for (size_t s = 0; s < seeds.count; s++) {
        for (size_t i = 0; i < 3 * COUNT_OF(edges); i++) {
            check_rows(edges[i / 3] + i % 3 - 1, seeds.at[s]);
        }
    }
}

/* Every small layout of two sets of rows in one buffer is refused exactly if they share a byte. */
Test(copy, rows_may_interleave_but_not_overlap) {
    enum { ROWS = 3, ROW_BYTES = 2, FROM = 16, BYTES = 48 };
    arena memory = arena_new(ARENA_DEVICE, 36 * 32 * (BYTES + ARENA_OVERHEAD), test_seeds().at[0]);
    for (size_t i = 0; i < 36 * 32; i++) {
        const size_t to = i % 32;
        const size_t to_pitch = ROW_BYTES + i / 32 % 6;
        const size_t from_pitch = ROW_BYTES + i / 32 / 6;
        uint64_t written = 0;
        uint64_t read = 0;
        for (size_t row = 0; row < ROWS; row++) {
            written |= UINT64_C(3) << (to + row * to_pitch);
            read |= UINT64_C(3) << (FROM + row * from_pitch);
        }
        arena_case(&memory, "to %zu by %zu, from by %zu", to, to_pitch, from_pitch);
        const range both = arena_take(&memory, BYTES, 0);
        if ((written & read) != 0) {
            ASSERT_REFUSED(cprim_memcpy_2d(test_queue(), both.data + to, to_pitch, both.data + FROM,
                                           from_pitch, ROW_BYTES, ROWS, NULL),
                           CPRIM_ERROR_INVALID_VALUE, "overlap");
        } else {
            copy_rows((range){both.data + to, both.model + to, 0}, to_pitch,
                      (range){both.data + FROM, both.model + FROM, 0}, from_pitch, ROW_BYTES, ROWS);
        }
    }
    arena_finish(&memory);
}

static void check_moves(arena_kind kind, size_t bytes, size_t distance) {
    arena memory = arena_new(kind, 2 * (bytes + distance + ARENA_OVERHEAD), test_seeds().at[0]);
    arena_case(&memory, "%zu bytes up by %zu", bytes, distance);
    move(arena_take(&memory, bytes + distance, 0), distance, 0, bytes);
    arena_case(&memory, "%zu bytes down by %zu", bytes, distance);
    move(arena_take(&memory, bytes + distance, 3), 0, distance, bytes);
    arena_finish(&memory);
}

Test(copy, memmove_by_any_distance_in_any_memory) {
    const size_t cases[][2] = {{0, 1},    {1, 0},       {53, 1},       {53, 52},      {53, 53},
                               {2345, 0}, {2345, 2344}, {34567, 1000}, {34567, 40000}};
    for (arena_kind kind = ARENA_DEVICE; kind < ARENA_KINDS; kind++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            check_moves(kind, cases[i][0], cases[i][1]);
        }
    }
}

Test(copy, memmove_of_several_pieces) {
    const size_t piece = CPRIM_MOVE_PART_BYTES;
    check_moves(ARENA_DEVICE, piece + 4097, 5);
    if (test_effort() > 1) {
        check_moves(ARENA_DEVICE, piece + 4097, piece - 1);
        check_moves(ARENA_DEVICE, 2 * piece + 1, piece);
    }
}

Test(copy, overlap_is_right_for_memmove_and_refused_by_memcpy) {
    const size_t bytes = sizeof(uint32_t) << 20;
    arena memory = arena_new(ARENA_DEVICE, bytes + 2 * ARENA_OVERHEAD, test_seeds().at[0]);
    const range both = arena_take(&memory, bytes + 4, 0);
    ASSERT_REFUSED(cprim_memcpy(test_queue(), both.data + 4, both.data, bytes, NULL),
                   CPRIM_ERROR_INVALID_VALUE, "cprim_memmove");
    move(both, 4, 0, bytes);
    arena_finish(&memory);
}

Test(copy, between_all_kinds_of_memory) {
    const size_t rows[] = {1, 28, 29, 1000}; /* 1 KiB, the most that goes by value, is 28.4 rows */
    const size_t row_bytes = 36;
    for (unsigned kinds = 0; kinds < ARENA_KINDS * ARENA_KINDS; kinds++) {
        arena targets = arena_new(kinds % ARENA_KINDS, 250000, test_seeds().at[0]);
        arena sources = arena_new(kinds / ARENA_KINDS, 60000, test_seeds().at[0]);
        for (size_t i = 0; i < COUNT_OF(rows); i++) {
            arena_case(&targets, "%zu rows from kind %d", rows[i], (int)sources.kind);
            const range from = arena_take(&sources, rows[i] * 41, 1);
            copy(arena_take(&targets, rows[i] * row_bytes, 2), from);
            copy_rows(arena_take(&targets, rows[i] * 39, 3), 39, from, 41, row_bytes, rows[i]);
            if (targets.kind != ARENA_OTHER_DEVICE && sources.kind != ARENA_OTHER_DEVICE) {
                fill(arena_take(&targets, 2 * from.bytes, 4), from);
                set(arena_take(&targets, from.bytes, 5), 0xa5);
            }
        }
        arena_finish(&targets);
        arena_finish(&sources);
    }
}
