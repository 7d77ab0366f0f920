/* Random problems for the sorted searches, with their answers. Items are drawn from a palette that
 * is sorted and ranked by plain arithmetic, so a bound is a count of ranks and needs no search. */
#ifndef CPRIM_TESTS_SORTED_PROBLEM_H
#define CPRIM_TESTS_SORTED_PROBLEM_H

#include "support/support.h"

typedef struct palette {
    cprim_type type;
    size_t count;
    unsigned char *items; /* ascending; the type's extremes are among them */
    size_t *ranks;        /* equal for equal items */
} palette;
palette palette_new(cprim_type type, size_t count, uint64_t seed);
void palette_free(palette *colors);

typedef enum spread {
    EVERYWHERE,
    LONG_RUNS,
    MIDDLE_ONLY, /* so that values lie below and above everything */
    SPREAD_COUNT
} spread;

typedef enum layout { PACKED, MISALIGNED, STRIDED, BACKWARDS, INDIRECT, LAYOUT_COUNT } layout;

typedef struct recipe {
    size_t n, values;
    uint64_t seed;
    spread spread;
    layout sorted_layout, values_layout;
    bool descending, values_in_order;
    cprim_type position_type; /* 0 is U32 */
} recipe;

typedef struct device_view {
    cprim_view view;
    test_buffer items, indices;
} device_view;
device_view device_view_new(cprim_type type, const void *items, size_t count, layout how);
void device_view_free(device_view *placed);

typedef struct problem {
    recipe recipe;
    unsigned char *sorted_items, *value_items;
    size_t *lower, *upper;
    device_view sorted, values;
    cprim_options options; /* with the order's flag */
} problem;
problem problem_new(const palette *colors, recipe how);
void problem_free(problem *task);

/* Runs all four searches on the last `counts[i]` values, for each i, and checks every result. */
void problem_check(const problem *task, const size_t *counts, size_t count_count);
/* `positions` are the lower bounds of all the values, as U32. */
void problem_check_lower(const problem *task, const test_buffer *positions);

/* The most values that get a block each, and the fewest for which a call builds a tree. */
size_t few_values(void);
size_t many_values(void);

#endif
