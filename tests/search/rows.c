/* cprim_search_rows, against the oracle on each row. */
#include "harness.h"
#include "words.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct row_set {
    const unsigned char *items;
    size_t count, rows;
    int64_t *begins, *ends;
} row_set;

typedef struct rows_case {
    search_setup setup; /* its problem gives the type and the comparison */
    row_set input, keys;
} rows_case;

static size_t clamp(int64_t bound, size_t most) {
    return bound < 0 ? 0 : (size_t)bound > most ? most : (size_t)bound;
}

static const void *row_items(const row_set *set, cprim_type type, size_t row, size_t *count) {
    const size_t end = clamp(set->ends[row], set->count);
    const size_t begin = clamp(set->begins[row], end);
    *count = end - begin;
    return set->items + begin * cprim_type_size(type);
}

static cprim_rows add_rows(const row_set *set, cprim_view items, layout how) {
    /* The low halves of the ends serve as I32. */
    cprim_rows rows = {items,
                       add_view(CPRIM_I64, (const unsigned char *)set->begins, set->rows, how, 0),
                       add_view(CPRIM_I64, (const unsigned char *)set->ends, set->rows, PACKED, 0)};
    rows.ends.type = CPRIM_I32;
    return rows;
}

static void check_rows(const rows_case *self) {
    const search_setup *const setup = &self->setup;
    search_problem problem = setup->problem;
    const size_t rows = self->input.rows;
    const cprim_type position_type = CPRIM_U32 + (cprim_type)(rows % 4);
    test_describe(
        "%s, %zu items, %zu rows, %zu keys, compare %d, layouts %d %d, CPRIM_TEST_SEED=%" PRIu64,
        cprim_name_type(problem.type).text, self->input.count, rows, self->keys.rows,
        problem.compare, setup->input_layout, setup->key_layout, setup->seed);
    begin_image((self->input.count + self->keys.count) *
                    (cprim_type_size(problem.type) + LAYOUT_ROOM) +
                (rows + 1) * 100);
    const size_t positions_at = add_piece(rows * cprim_type_size(position_type), 0);
    const cprim_view items = add_view(problem.type, self->input.items, self->input.count,
                                      setup->input_layout, setup->input_skew);
    const cprim_view key_items =
        self->keys.items == self->input.items
            ? items
            : add_view(problem.type, self->keys.items, self->keys.count, setup->key_layout, 0);
    const cprim_rows input = add_rows(&self->input, items, setup->key_layout);
    const cprim_rows keys = add_rows(&self->keys, key_items, PACKED);
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.compare = problem.compare;
    const bool gives_minus_one = rows % 3 == 0;
    options.flags = problem.flags | (gives_minus_one ? CPRIM_MINUS_ONE : 0);
    upload_image();
    if (setup->captured) {
        test_capture_begin(test_stream());
    }
    ASSERT_OK(cprim_search_rows(test_queue(), input, keys,
                                CPRIM_OUT_AS(position_type, image.device + positions_at, rows),
                                &options));
    if (setup->captured) {
        test_capture_run_once(test_stream());
    }
    download_pieces(1);
    for (size_t row = 0; row < rows; row++) {
        problem.input = row_items(&self->input, problem.type, row, &problem.n);
        problem.key =
            row_items(&self->keys, problem.type, self->keys.rows == 1 ? 0 : row, &problem.m);
        const size_t match = oracle_search(&problem);
        assert_position(positions_at, position_type, row,
                        gives_minus_one && problem.m != 0 && match == problem.n ? UINT64_MAX
                                                                                : match);
    }
}

/* Anywhere, of up to `longest` items. A few are reversed, or stick out of the items. */
static row_set random_rows(const unsigned char *items, size_t count, size_t rows, size_t longest,
                           uint64_t *random) {
    const row_set set = {items, count, rows, test_malloc(rows * sizeof(int64_t)),
                         test_malloc(rows * sizeof(int64_t))};
    for (size_t row = 0; row < rows; row++) {
        set.begins[row] = (int64_t)test_random_below(random, count + 6) - 3;
        set.ends[row] =
            set.begins[row] - 1 +
            (int64_t)test_random_below(random, 3 + (longest >> test_random_below(random, 6)));
    }
    return set;
}

static void free_rows(const row_set *set) {
    free(set->begins);
    free(set->ends);
}

static void check_random_rows(cprim_type type, size_t round, uint64_t *random) {
    rows_case self = {.setup = {.problem.type = type,
                                .seed = test_seeds().at[0],
                                .captured = round % 5 == 0,
                                .input_skew = test_random_below(random, 16)}};
    if (round % 3 == 2) {
        self.setup.problem.compare = (cprim_compare)test_random_below(random, 6);
        self.setup.input_layout = (layout)test_random_below(random, LAYOUTS);
        self.setup.key_layout = (layout)test_random_below(random, LAYOUTS);
    }
    if (cprim_scalar_of(type) == CPRIM_U8 && self.setup.problem.compare == CPRIM_EQ &&
        test_random(random) % 2 == 0) {
        self.setup.problem.flags = CPRIM_IGNORE_CASE;
    }
    const size_t m = 1 + test_random_below(random, (size_t)2 << test_random_below(random, 9));
    const size_t n = m + test_random_below(random, 20000);
    const size_t rows = test_random_below(random, (size_t)2 << test_random_below(random, 9));
    unsigned char *const letters = test_malloc(n + m);
    make_words((word_family)test_random_below(random, WORD_FAMILIES), random, letters, n,
               letters + n, m);
    memcpy(letters + test_random_below(random, n - m + 1), letters + n, m);
    unsigned char *const items = spell(&self.setup.problem, letters, n + m, random);
    const bool inside = test_random(random) % 2 == 0;
    self.input = random_rows(items, n, rows, rows < 20 ? 2 * n : 1500, random);
    self.keys = random_rows(inside ? items : items + n * cprim_type_size(type), inside ? n : m,
                            round % 2 == 0 ? 1 : rows, 2 * m, random);
    check_rows(&self);
    free_rows(&self.input);
    free_rows(&self.keys);
    free(items);
    free(letters);
}

Test(rows, every_type_with_one_key_and_with_many) {
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < test_by_effort(2, 12, 60); round++) {
        for (size_t t = 0; t < COUNT_OF(scalar_types); t++) {
            check_random_rows(
                CPRIM_TUPLE(scalar_types[t], 1 + test_random_below(&random, 4) / 3 * 2),
                round + t / 2 * 2, &random);
        }
    }
}

Test(rows, one_huge_row_among_many_short_ones) {
    const size_t rows = test_by_effort(600, 70000, 1000000);
    const size_t huge = 4 * rows;
    uint64_t random = test_seeds().at[0];
    unsigned char *const items = test_malloc(huge + 3 * rows);
    int64_t *const offsets = test_malloc((rows + 1) * sizeof *offsets);
    int64_t *const key_ends = test_malloc(rows * sizeof *key_ends);
    int64_t *const key_begins = test_malloc(rows * sizeof *key_begins);
    offsets[0] = 0;
    for (size_t row = 0; row < rows; row++) {
        /* Most rows are too short for their key, or empty. */
        const size_t length =
            row == rows / 3 ? huge : test_random_below(&random, row % 64 == 0 ? 20 : 2);
        offsets[row + 1] = offsets[row] + (int64_t)length;
        key_begins[row] = 0;
        key_ends[row] = 2;
        for (int64_t i = offsets[row]; i < offsets[row + 1]; i++) {
            items[i] = length == huge && i + 2 < offsets[row + 1] ? 2
                       : length == huge                           ? 1
                                                                  : test_random(&random) % 2;
        }
    }
    rows_case self = {.setup.problem.type = CPRIM_U8,
                      .input = {items, (size_t)offsets[rows], rows, offsets, offsets + 1},
                      .keys = {(const unsigned char *)"\1\1", 2, 1, key_begins, key_ends}};
    check_rows(&self);
    self.keys.rows = rows;
    check_rows(&self);
    free_rows(&self.keys);
    free(offsets);
    free(items);
}

static cprim_rows arrow_rows(cprim_view items, const uint32_t *offsets, size_t rows) {
    return (cprim_rows){items, CPRIM_VIEW(offsets, rows), CPRIM_VIEW(offsets + 1, rows)};
}

Test(rows, no_match_crosses_rows) {
    const cprim_rows input =
        arrow_rows(CPRIM_VIEW("a::bc::", 7), (const uint32_t[]){0, 2, 4, 7}, 3);
    const uint32_t key_offsets[] = {0, 2, 4, 6};
    for (size_t keys = 1; keys <= 3; keys += 2) {
        uint32_t positions[4] = {9, 9, 9, 9};
        ASSERT_OK(cprim_search_rows(test_queue(), input,
                                    arrow_rows(CPRIM_VIEW("::::::", 6), key_offsets, keys),
                                    CPRIM_OUT(positions, 4), NULL));
        cr_assert_arr_eq(positions, ((uint32_t[]){2, 2, 1, 9}), sizeof positions);
    }
}

Test(rows, a_nan_matches_nowhere_and_nothing_matches_at_once) {
    const uint32_t bits[] = {0x3f800000, 0x7fc00000, 0x3f800000};
    const cprim_view floats = CPRIM_VIEW_AS(CPRIM_F32, bits, 3);
    const uint32_t offsets[] = {0, 3};
    size_t position = 9;
    const cprim_out out = CPRIM_OUT(&position, 1);
    ASSERT_OK(cprim_search_rows(test_queue(), arrow_rows(floats, offsets, 1),
                                arrow_rows(floats, (const uint32_t[]){1, 2}, 1), out, NULL));
    ASSERT_EQUAL(position, 3);
    const cprim_view nothing = CPRIM_VIEW_AS(CPRIM_F32, NULL, 0);
    ASSERT_OK(cprim_search_rows(test_queue(), arrow_rows(floats, offsets, 1),
                                arrow_rows(nothing, offsets, 1), out, NULL));
    ASSERT_EQUAL(position, 0);
    position = 9;
    ASSERT_OK(cprim_search_rows(test_queue(), arrow_rows(nothing, offsets, 1),
                                arrow_rows(floats, offsets, 1), out, NULL));
    ASSERT_EQUAL(position, 0);
}

Test(rows, refusals) {
    const uint32_t offsets[] = {0, 1, 2, 3};
    const cprim_rows good = arrow_rows(CPRIM_VIEW("abc", 3), offsets, 3);
    size_t positions[3] = {7, 7, 7};
#define REFUSED(input, keys, room, fragment)                                                       \
    ASSERT_REFUSED(cprim_search_rows(test_queue(), input, keys, CPRIM_OUT(positions, room), NULL), \
                   CPRIM_ERROR_INVALID_VALUE, fragment)
    REFUSED(good, good, 2, "positions");
    REFUSED(good, arrow_rows(good.items, offsets, 2), 3, "keys has 2 rows");
    REFUSED(good, arrow_rows(CPRIM_VIEW(offsets, 3), offsets, 3), 3, "keys.items");
    cprim_rows bad = good;
    bad.ends.count = 2;
    REFUSED(bad, good, 3, "input.ends.count is 2");
    bad.begins.type = CPRIM_F32;
    REFUSED(good, bad, 3, "keys.begins");
    ASSERT_EQUAL(positions[0], 7);
}

Test(rows, there_may_be_none) {
    const unsigned char items[] = "abc";
    int64_t bounds[] = {0, 1};
    for (size_t i = 0; i < 4; i++) {
        check_rows(&(rows_case){.setup.problem.type = CPRIM_U8,
                                .input = {items, i / 2 * 3, 0, bounds, bounds + 1},
                                .keys = {items, i / 2 * 3, i % 2, bounds, bounds + 1}});
    }
}
