/* On `host`, which counts loads: the work for an item grows neither with `longest` nor
 * with the row. */
#include "harness.h"
#include "search/suffix/tuning.h"

#include <cprim_host.h>

/* A plain search makes up to `longest` loads an item on these families. */
Test(work, a_periodic_row_is_read_a_few_times_whatever_the_length) {
    static uint8_t letters[1 << 14];
    const size_t n = sizeof letters;
    const size_t lengths[] = {9, 100, 4096, SIZE_MAX};
    uint64_t random = test_seeds().at[0];
    for (row_family family = 0; family < ROW_FAMILIES; family++) {
        make_row(family, &random, letters, n);
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            const suffix_setup setup = one_row(letters, &n, lengths[i]);
            const uint64_t before = cprim_host_count().loads;
            check_suffixes(&setup);
            const double loads = (double)(cprim_host_count().loads - before) / (double)n;
            cr_assert(loads > 0.1 && loads < (family <= ROW_PERIODIC ? 16 : 48),
                      "family %d, %s: %.1f loads an item", family, test_description(), loads);
        }
    }
}

/* If each chunk extended its own shifts to the row's end, this would take over 40 loads an item. */
Test(work, a_long_periodic_row_is_read_a_few_times) {
    static uint8_t letters[20 * CPRIM_SUFFIX_CHUNK];
    const size_t n = sizeof letters;
    memset(letters, 7, n);
    const suffix_setup setup = one_row(letters, &n, n);
    const uint64_t before = cprim_host_count().loads;
    check_suffixes(&setup);
    const double loads = (double)(cprim_host_count().loads - before) / (double)n;
    cr_assert(loads > 1 && loads < 16, "%.1f loads an item", loads);
}
