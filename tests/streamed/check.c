#include "check.h"

#include <stdlib.h>

matches plain_matches(cprim_view input, cprim_view key) {
    const size_t size = cprim_type_size(input.type);
    const char *const items = input.data;
    matches found = {0, test_malloc(input.count * sizeof *found.at)};
    for (size_t start = 0; start + key.count <= input.count; start++) {
        if (items[start * size] == *(const char *)key.data &&
            memcmp(items + start * size, key.data, key.count * size) == 0) {
            found.at[found.count++] = start;
        }
    }
    return found;
}

static void check_listing(cprim_view input, cprim_view key, const cprim_options *options,
                          matches expected, cprim_type position_type, size_t room) {
    const size_t width = cprim_type_size(position_type);
    const size_t gap = (options->flags & CPRIM_NON_OVERLAPPING) != 0 ? key.count : 1;
    unsigned char *const positions = test_malloc((room + 1) * width);
    memset(positions, TEST_GARBAGE, (room + 1) * width);
    size_t total = 0;
    size_t counted = 0;
    ASSERT_OK(cprim_find_all(test_queue(), input, key, CPRIM_OUT_AS(position_type, positions, room),
                             CPRIM_OUT(&total, 1), options));
    ASSERT_OK(cprim_count(test_queue(), input, key, CPRIM_OUT(&counted, 1), options));

    size_t taken = 0;
    for (size_t i = 0, from = 0; i < expected.count; i++) {
        if (expected.at[i] < from) {
            continue;
        }
        if (taken < room) {
            size_t position = 0;
            memcpy(&position, positions + taken * width, width);
            ASSERT_EQUAL(position, expected.at[i]);
        }
        taken++;
        from = expected.at[i] + gap;
    }
    ASSERT_EQUAL(total, taken);
    ASSERT_EQUAL(counted, taken);
    for (size_t i = (taken < room ? taken : room) * width; i < (room + 1) * width; i++) {
        ASSERT_EQUAL(positions[i], TEST_GARBAGE);
    }
    free(positions);
}

void check_searches(cprim_view input, cprim_view key, cprim_options options, matches expected,
                    cprim_type position_type, size_t room) {
    size_t at = 0;
    ASSERT_OK(cprim_search(test_queue(), input, key, CPRIM_OUT(&at, 1), &options));
    ASSERT_EQUAL(at, expected.count > 0 ? expected.at[0] : input.count);
    ASSERT_OK(cprim_find_end(test_queue(), input, key, CPRIM_OUT(&at, 1), &options));
    ASSERT_EQUAL(at, expected.count > 0 ? expected.at[expected.count - 1] : input.count);
    check_listing(input, key, &options, expected, position_type, room);
    options.flags |= CPRIM_NON_OVERLAPPING;
    check_listing(input, key, &options, expected, position_type, room);
}
