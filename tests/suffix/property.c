/* Rows of every family and type against the Z algorithm. */
#include "harness.h"
#include "search/suffix/tuning.h"

#include <stdlib.h>

static const cprim_type counts[] = {CPRIM_U32, CPRIM_I32, CPRIM_U64, CPRIM_I64, 0};

Test(matrix, every_type_at_the_standard_sizes) {
    const test_list seeds = test_seeds();
    for (size_t s = 0; s < seeds.count; s++) {
        uint64_t random = seeds.at[s];
        const test_list sizes = test_sizes(random);
        for (size_t i = 0; i < 8 * sizes.count; i++) {
            const size_t n = sizes.at[i / 8];
            uint8_t *const letters = test_malloc(n);
            make_row((row_family)(i % ROW_FAMILIES), &random, letters, n);
            suffix_setup setup = one_row(letters, &n, i % 3 == 0 ? 5 : 300);
            setup.type = CPRIM_U8 + (cprim_type)(i % 8);
            setup.bounds = counts[i / 3 % 4];
            setup.positions = counts[i % 5];
            setup.lengths = counts[i / 5 % 5];
            setup.draft_items = i % 7;
            setup.skew = i / 8;
            check_suffixes(&setup);
            free(letters);
        }
    }
}

/* Beyond the rows that each family makes, some overlap, some are empty, and some end too late. */
Test(property, batches_of_every_family) {
    enum { ROWS = ROW_FAMILIES + 3 };
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < test_by_effort(24, 80, 1200); round++) {
        const size_t most = (size_t)16 << round % 9;
        uint8_t *const letters = test_malloc(ROWS * most);
        size_t begins[ROWS];
        size_t ends[ROWS];
        size_t n = 0;
        for (size_t row = 0; row < ROWS; row++) {
            const bool is_own = row < ROW_FAMILIES;
            begins[row] = is_own ? n : test_random_below(&random, n + 1);
            ends[row] = is_own ? n += test_random_below(&random, most)
                               : test_random_below(&random, n + n / 4 + 1);
            if (is_own) {
                make_row((row_family)row, &random, letters + begins[row], n - begins[row]);
            }
        }
        const size_t longest =
            1 + test_random_below(&random, (size_t)4 << test_random_below(&random, 12));
        suffix_setup setup = one_row(letters, &n, round % 7 == 0 ? SIZE_MAX : longest);
        setup.rows = ROWS;
        setup.begins = begins;
        setup.ends = ends;
        setup.shortest = 1 + test_random_below(&random, longest < 12 ? longest : 12);
        setup.flags = (uint32_t)test_random(&random) & (CPRIM_LATEST | CPRIM_MINUS_ONE);
        setup.type = CPRIM_U8 + (cprim_type)test_random_below(&random, 8);
        setup.draft_items = round % 10 == 0 ? 700 : 4;
        setup.skew = test_random_below(&random, 32);
        check_suffixes(&setup);
        free(letters);
    }
}

/* Alone, a long row is shared among blocks. Beside many empty ones, one block takes its chunks. */
Test(property, repeats_that_span_parts_and_chunks) {
    enum { ROWS = 40 };
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < ROW_FAMILIES * test_by_effort(1, 2, 24); round++) {
        const size_t n = (1 + round / 2 % 3) * CPRIM_SUFFIX_CHUNK + round % 5 * 7 - 1;
        const size_t begins[ROWS] = {0};
        const size_t ends[ROWS] = {n};
        uint8_t *const letters = test_malloc(n);
        make_row((row_family)(round % ROW_FAMILIES), &random, letters, n);
        suffix_setup setup =
            one_row(letters, &n, (size_t[]){SIZE_MAX, 4096, n / 2, 9}[test_random(&random) % 4]);
        setup.rows = round % 2 == 0 ? 1 : ROWS;
        setup.begins = begins;
        setup.ends = ends;
        setup.flags = (uint32_t)test_random(&random) & CPRIM_LATEST;
        setup.skew = round;
        check_suffixes(&setup);
        free(letters);
    }
}

/* From the row's end, one period goes on in stretches that other letters end. */
static void make_stretches(uint64_t *random, uint8_t *letters, size_t n) {
    const size_t period = 1 + test_random_below(random, (size_t)2 << test_random_below(random, 18));
    uint8_t *const unit = test_malloc(period);
    test_random_bytes(random, unit, period);
    /* A few lengths, so that stretches often end just where the first does. */
    const size_t step = n / 12;
    size_t left = 0;
    for (size_t i = 0, phase = 0; i < n; i++) {
        if (left == 0) {
            left = (3 + test_random_below(random, 3)) * step + test_random_below(random, 2);
            phase = 0;
        }
        left--;
        letters[n - 1 - i] = (uint8_t)(unit[phase++ % period] ^ (left == 0 ? 1 : 0));
    }
    free(unit);
}

/* The grid takes the rounds of a row that is alone, and one block those of a row among many. */
Test(property, repeats_that_take_rounds) {
    enum { ROWS = 40 };
    const row_family families[] = {ROW_PERIODIC, ROW_FIBONACCI, ROW_NESTED, ROW_THUE_MORSE};
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < test_by_effort(2, 6, 400); round++) {
        const size_t n = (9 + round / 6 % 4 * 8) * CPRIM_SUFFIX_CHUNK + round;
        const size_t begins[ROWS] = {0};
        const size_t ends[ROWS] = {n};
        uint8_t *const letters = test_malloc(n);
        if (round % 3 == 1) {
            make_row(families[round / 3 % COUNT_OF(families)], &random, letters, n);
        } else {
            make_stretches(&random, letters, n);
        }
        const size_t longest = n / 4 + test_random_below(&random, n / 4);
        suffix_setup setup = one_row(letters, &n, test_random(&random) % 3 == 0 ? longest : n);
        setup.rows = round % 2 == 0 ? 1 : ROWS;
        setup.begins = begins;
        setup.ends = ends;
        setup.flags = (uint32_t)test_random(&random) & CPRIM_LATEST;
        setup.type = round < 6 ? CPRIM_U8 : CPRIM_U8 + (cprim_type)(round % 8);
        setup.skew = round;
        check_suffixes(&setup);
        free(letters);
    }
}

Test(property, many_short_rows) {
    enum { ROWS = 700, ITEMS = 40 };
    static uint8_t letters[ROWS * ITEMS];
    static size_t offsets[ROWS + 1];
    uint64_t random = test_seeds().at[0];
    const size_t rows = test_by_effort(100, 200, ROWS);
    for (size_t row = 0; row < rows; row++) {
        offsets[row + 1] = offsets[row] + row % ITEMS;
        make_row((row_family)(row % ROW_FAMILIES), &random, letters + offsets[row], row % ITEMS);
    }
    suffix_setup setup = one_row(letters, &offsets[rows], 20);
    setup.rows = rows;
    setup.begins = offsets;
    setup.ends = offsets + 1;
    check_suffixes(&setup);
}
