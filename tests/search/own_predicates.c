/* Users' predicates. matrix.c also runs one through every size. */
#include "harness.h"
#include "predicates.h"

#include <cprim/detail/predicate.h>
#include <cprim/detail/sorted_query.h>
#include <stdlib.h>

static cprim_options using(const cprim_predicate *predicate) {
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.predicate = predicate;
    return options;
}

static void check_calls(cprim_view input, cprim_view key, cprim_options options,
                        const size_t *matches, size_t count) {
    size_t result = 0;
    const cprim_out out = CPRIM_OUT(&result, 1);
    ASSERT_OK(cprim_search(test_queue(), input, key, out, &options));
    ASSERT_EQUAL(result, count > 0 ? matches[0] : input.count);
    ASSERT_OK(cprim_find_end(test_queue(), input, key, out, &options));
    ASSERT_EQUAL(result, count > 0 ? matches[count - 1] : input.count);
    ASSERT_OK(cprim_count(test_queue(), input, key, out, &options));
    ASSERT_EQUAL(result, count);
    size_t *const positions = test_malloc(count * sizeof *positions);
    ASSERT_OK(cprim_find_all(test_queue(), input, key, CPRIM_OUT(positions, count), out, &options));
    ASSERT_EQUAL(result, count);
    for (size_t i = 0; i < count; i++) {
        ASSERT_EQUAL(positions[i], matches[i]);
    }
    free(positions);
}

Test(predicates, a_struct_whose_padding_differs) {
    enum { N = 5000, M = 40 };
    static tagged items[N + M];
    uint64_t random = test_seeds().at[0];
    test_random_bytes(&random, items, sizeof items);
    for (size_t i = 0; i < N + M; i++) {
        const size_t number = i >= N ? i - N : i % 2000;
        items[i].tag = (char)('a' + number % 26);
        items[i].value = (double)number;
    }
    items[2000 + M - 3].value = -1;
    const cprim_type type = CPRIM_OPAQUE(sizeof(tagged));
    check_calls(CPRIM_VIEW_AS(type, items, N), CPRIM_VIEW_AS(type, items + N, M),
                using(&same_tagged), (size_t[]){0, 4000}, 2);
    check_calls(CPRIM_VIEW_AS(type, items, 60), CPRIM_VIEW("def", 3), using(&has_tag),
                (size_t[]){3, 29, 55}, 3);
}

Test(predicates, the_largest_item) {
    static page pages[700];
    pages[5].words[511] = pages[699].words[511] = 9;
    check_calls(CPRIM_VIEW_AS(CPRIM_OPAQUE(sizeof(page)), pages, 700),
                CPRIM_VIEW(((uint32_t[]){0, 9}), 2), using(&ends_with), (size_t[]){4, 698}, 2);
}

Test(predicates, a_tolerance_through_predicate_data) {
    const cprim_view input = CPRIM_VIEW(((const float[]){1.3F, 2, 1.05F, 1.95F, 0.8F, 2.2F}), 6);
    const cprim_view key = CPRIM_VIEW(((const float[]){1, 2}), 2);
    test_buffer tolerance = test_buffer_from(&(float){0.1F}, sizeof(float), 0);
    cprim_options options = using(&close_floats);
    options.predicate_data = tolerance.data;
    check_calls(input, key, options, (size_t[]){2}, 1);
    test_buffer_write(&tolerance, &(float){0.25F});
    check_calls(input, key, options, (size_t[]){2, 4}, 2);
    test_buffer_write(&tolerance, &(float){0});
    check_calls(input, key, options, NULL, 0);
    test_buffer_free(&tolerance);
}

Test(predicates, dna_with_a_wildcard) {
    enum { N = 30000 };
    const char *const motifs[] = {"GANTC", "NNNNNNNNNNNNNNNNNNACNNNNNNNNNNNNNNNNNNNNNGNN", "NN"};
    static char genome[N];
    static size_t matches[N];
    uint64_t random = test_seeds().at[0];
    for (size_t i = 0; i < N; i++) {
        genome[i] = "ACGT"[test_random(&random) % 4];
    }
    for (size_t k = 0; k < COUNT_OF(motifs); k++) {
        const char *const motif = motifs[k];
        const size_t m = strlen(motif);
        size_t count = 0;
        for (size_t start = 0; start + m <= N; start++) {
            size_t j = 0;
            while (j < m && (motif[j] == 'N' || motif[j] == genome[start + j])) {
                j++;
            }
            matches[count] = start;
            count += j == m ? 1 : 0;
        }
        check_calls(CPRIM_VIEW(genome, N), CPRIM_VIEW(motif, m), using(&same_base), matches, count);
    }
}

/* Item i has the value i / 4, and tags rise within each value in pairs. */
static void check_order(size_t count, bool descending) {
    enum { N = 1000 };
    tagged *const items = test_malloc((N + count) * sizeof *items);
    uint32_t *const bounds = test_malloc(2 * count * sizeof *bounds);
    uint8_t *const found = test_malloc(count);
    for (size_t i = 0; i < N; i++) {
        items[descending ? N - 1 - i : i] = (tagged){i % 4 < 2 ? 'b' : 'd', (double)(i >> 2)};
    }
    for (size_t i = 0; i < count; i++) {
        items[N + i] = (tagged){(char)('a' + i % 5), (double)(i * 7 % (N / 4))};
    }
    const cprim_view sorted = CPRIM_VIEW_AS(CPRIM_OPAQUE(sizeof(tagged)), items, N);
    const cprim_view values = CPRIM_VIEW_AS(sorted.type, items + N, count);
    cprim_options options = using(&tagged_before);
    options.flags = descending ? CPRIM_DESCENDING : 0;
    ASSERT_OK(cprim_equal_range(test_queue(), sorted, values, CPRIM_OUT(bounds, count),
                                CPRIM_OUT(bounds + count, count), &options));
    ASSERT_OK(cprim_binary_search(test_queue(), sorted, values, CPRIM_OUT(found, count), &options));
    for (size_t i = 0; i < count; i++) {
        const size_t lower = i * 7 % (N / 4) * 4 + i % 5 / 2 * 2;
        const size_t upper = lower + i % 5 % 2 * 2;
        ASSERT_EQUAL(bounds[i], descending ? N - upper : lower);
        ASSERT_EQUAL(bounds[count + i], descending ? N - lower : upper);
        ASSERT_EQUAL(found[i], lower != upper);
    }
    free(found);
    free(bounds);
    free(items);
}

Test(predicates, the_order_of_a_sorted_search) {
    for (size_t i = 0; i < 4; i++) {
        check_order(i < 2 ? 5 : 20000, i % 2 == 1);
    }
    const tagged item = {0};
    const cprim_options options = using(&has_tag);
    size_t position = 0;
    ASSERT_REFUSED(cprim_lower_bound(test_queue(),
                                     CPRIM_VIEW_AS(CPRIM_OPAQUE(sizeof item), &item, 1),
                                     CPRIM_VIEW("a", 1), CPRIM_OUT(&position, 1), &options),
                   CPRIM_ERROR_INVALID_VALUE, "no order");
}

Test(predicates, refusals) {
    const int32_t items[4] = {0};
    const cprim_view view = CPRIM_VIEW(items, 2);
    size_t result = 7;
    const cprim_out out = CPRIM_OUT(&result, 1);
    cprim_options options = using(&equal_i32);
#define REFUSED(input, key, fragment)                                                              \
    ASSERT_REFUSED(cprim_search(test_queue(), input, key, out, &options),                          \
                   CPRIM_ERROR_INVALID_VALUE, fragment)
    REFUSED(CPRIM_VIEW("ab", 2), view, "input.type is U8");
    REFUSED(view, CPRIM_VIEW("ab", 2), "key.type is U8");
    cprim_view odd = CPRIM_VIEW_AS(CPRIM_OPAQUE(4), (const char *)items + 2, 2);
    REFUSED(odd, view, "multiples of 4");
    test_buffer on_device = test_buffer_new(sizeof items, 0);
    odd.data = on_device.data;
    odd.stride = 6;
    REFUSED(view, odd, "multiples of 4");
    test_buffer_free(&on_device);
    options.predicate_data = items;
    REFUSED(view, view, "pageable host memory");
    options.compare = CPRIM_GE;
    REFUSED(view, view, "also compare");

    cprim_predicate other = equal_i32;
    options = using(&other);
    memcpy(other.platform, "other", 6);
    REFUSED(view, view, "compiled for other");
    other = equal_i32;
    for (other.version = 0; other.version <= CPRIM_PREDICATE_VERSION + 1; other.version++) {
        if (other.version != CPRIM_PREDICATE_VERSION) {
            REFUSED(view, view, "rebuild it");
        }
    }
    other = equal_i32;
    other.search = NULL;
    REFUSED(view, view, "damaged");
    ASSERT_EQUAL(result, 7);
}

/* Users' binaries hold these layouts. */
Test(predicates, the_structs_of_this_version_stay_as_they_are) {
    ASSERT_EQUAL(CPRIM_PREDICATE_VERSION, 4);
    ASSERT_EQUAL(sizeof(cprim_sweep), 248);
    ASSERT_EQUAL(sizeof(cprim_counters), 24);
    ASSERT_EQUAL(sizeof(cprim_ending), 4);
    ASSERT_EQUAL(sizeof(cprim_sorted_query), 248);
    ASSERT_EQUAL(CPRIM_PAGE_STARTS, 4096);
}
