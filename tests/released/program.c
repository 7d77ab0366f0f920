/* A user's program, which knows only what 0.1.0 declared. It ends at the first wrong answer. */
#include <cprim.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const cprim_predicate a_little_more, greater;

static cprim_queue *queue;

static void expect(const char *what, size_t got, size_t wanted) {
    if (got != wanted) {
        (void)fprintf(stderr, "%s gave %zu, and should give %zu\n", what, got, wanted);
        exit(1);
    }
}

static void check(cprim_status status) {
    expect(cprim_last_error(), status, CPRIM_SUCCESS);
}

static void *allocate(cprim_memory kind, size_t bytes) {
    void *memory = NULL;
    check(cprim_alloc(queue, kind, bytes, &memory));
    return memory;
}

typedef struct problem {
    const int32_t *input, *key;
    size_t n, m;
    int32_t margin; /* by which an item may exceed the key's */
} problem;

static bool matches_at(const problem *p, size_t start) {
    size_t j = 0;
    while (j < p->m && (uint32_t)(p->input[start + j] - p->key[j]) <= (uint32_t)p->margin) {
        j++;
    }
    return j == p->m;
}

static void check_matches(const problem *p, cprim_options options, size_t step) {
    const cprim_view input = CPRIM_VIEW(p->input, p->n);
    const cprim_view key = CPRIM_VIEW(p->key, p->m);
    size_t *const positions = allocate(CPRIM_MEMORY_PINNED, p->n * sizeof *positions);
    size_t total = 0;
    size_t count = 0;
    check(cprim_count(queue, input, key, CPRIM_OUT(&count, 1), &options));
    check(cprim_find_all(queue, input, key, CPRIM_OUT(positions, p->n), CPRIM_OUT(&total, 1),
                         &options));
    size_t found = 0;
    for (size_t start = 0; start + p->m <= p->n; start++) {
        if (matches_at(p, start)) {
            expect("find_all", positions[found++], start);
            start += step - 1;
        }
    }
    expect("count", count, found);
    expect("find_all's total", total, found);
    check(cprim_free(queue, positions));
}

static void check_searches(const problem *p, cprim_options options) {
    size_t first = p->n;
    size_t last = p->n;
    for (size_t start = 0; start + p->m <= p->n; start++) {
        if (matches_at(p, start)) {
            first = first < start ? first : start;
            last = start;
        }
    }
    const cprim_view input = CPRIM_VIEW(p->input, p->n);
    const cprim_view key = CPRIM_VIEW(p->key, p->m);
    size_t at = 0;
    check(cprim_search(queue, input, key, CPRIM_OUT(&at, 1), &options));
    expect("search", at, first);
    check(cprim_find_end(queue, input, key, CPRIM_OUT(&at, 1), &options));
    expect("find_end", at, last);
    options.flags = 0x20; /* a later release's CPRIM_MINUS_ONE, as a newer file would pass it */
    check(cprim_search(queue, input, key, CPRIM_OUT(&at, 1), &options));
    expect("search with -1", at, first < p->n ? first : SIZE_MAX);
    options.flags = 0;
    check_matches(p, options, 1);
    options.flags = CPRIM_NON_OVERLAPPING;
    check_matches(p, options, p->m);
}

static void check_problem(problem p) {
    int32_t *const margin = allocate(CPRIM_MEMORY_PINNED, sizeof *margin);
    *margin = p.margin;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.predicate = &a_little_more;
    options.predicate_data = margin;
    check_searches(&p, options);
    p.margin = 0;
    check_searches(&p, (cprim_options)CPRIM_OPTIONS_INIT);
    check(cprim_free(queue, margin));
}

/* The key is a piece of the input, which has few distinct items. */
static void check_made_up(size_t n, size_t m, uint32_t letters) {
    int32_t *const input = malloc(n * sizeof *input);
    expect("malloc", input != NULL, true);
    uint32_t state = 1;
    for (size_t i = 0; i < n; i++) {
        state = state * 1664525 + 1013904223;
        input[i] = (int32_t)((state >> 16) % letters);
    }
    check_problem((problem){input, input + (n - m) / 3, n, m, 1});
    free(input);
}

static void check_sorted(void) {
    const int32_t descending[] = {9, 7, 7, 2};
    const int32_t values[] = {7, 1};
    uint32_t lower[2];
    uint32_t upper[2];
    cprim_options by_predicate = CPRIM_OPTIONS_INIT;
    cprim_options by_flag = CPRIM_OPTIONS_INIT;
    by_predicate.predicate = &greater;
    by_flag.flags = CPRIM_DESCENDING;
    for (int i = 0; i < 2; i++) {
        check(cprim_equal_range(queue, CPRIM_VIEW(descending, 4), CPRIM_VIEW(values, 2),
                                CPRIM_OUT(lower, 2), CPRIM_OUT(upper, 2),
                                i == 0 ? &by_predicate : &by_flag));
        expect("the lower bound of 7", lower[0], 1);
        expect("the upper bound of 7", upper[0], 3);
        expect("the lower bound of 1", lower[1], 4);
    }
}

static void check_other_calls(void) {
    const cprim_view text = CPRIM_VIEW("a::bc::", 7);
    const uint32_t bounds[] = {0, 2, 4, 7};
    const cprim_rows rows = {text, CPRIM_VIEW(bounds, 3), CPRIM_VIEW(bounds + 1, 3)};
    const cprim_rows key = {CPRIM_VIEW("::", 2), CPRIM_VIEW(bounds, 1), CPRIM_VIEW(bounds + 1, 1)};
    uint64_t at[3];
    check(cprim_search_rows(queue, rows, key, CPRIM_OUT(at, 3), NULL));
    expect("the first row", at[0], 2);
    expect("the last row", at[2], 1);
    check(cprim_search_n(queue, text, CPRIM_VIEW(":", 1), 3, CPRIM_OUT(at, 1), NULL));
    expect("search_n", at[0], 7);
    check(cprim_find_first_of(queue, text, CPRIM_VIEW("cb", 2), CPRIM_OUT(at, 1), NULL));
    expect("find_first_of", at[0], 3);
    check(cprim_adjacent_find(queue, text, CPRIM_OUT(at, 1), NULL));
    expect("adjacent_find", at[0], 1);
    char rotated[8] = "";
    check(cprim_block_rotate(queue, text, CPRIM_OUT(rotated, 7), 7, 3, NULL));
    expect("block_rotate", strcmp(rotated, "bc::a::") == 0, true);
    cprim_device_info info = {.size = sizeof info};
    check(cprim_device_describe(0, &info));
    expect("the wave's width modulo 32", info.wave_width % 32, 0);
}

int main(void) {
    cprim_context *context = NULL;
    check(cprim_context_create(NULL, 0, &context));
    check(cprim_queue_create(context, 0, 0, &queue));
    /* This would not match with the input and the key swapped. */
    check_problem((problem){(const int32_t[]){2, 3, 4}, (const int32_t[]){1, 3, 3}, 3, 3, 1});
    check_made_up(50000, 1, 5);
    check_made_up(50000, 4, 3);
    check_made_up(50000, 40, 2);
    check_made_up(50000, 9000, 4);
    check_made_up(2200000, 6, 20); /* large enough to be streamed */
    check_sorted();
    check_other_calls();
    check(cprim_queue_destroy(queue));
    check(cprim_context_destroy(context));
    return 0;
}
