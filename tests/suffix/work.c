/* On `host`, which counts loads: the work does not grow with `longest`. */
#include "harness.h"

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
