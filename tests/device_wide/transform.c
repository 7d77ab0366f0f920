#include "runtime/sizes.h"
#include "transform/job.h"
#include "trial.h"

#include <math.h>

/* Rounding a long double to a double would round twice. */
static number result_of(cprim_op op, cprim_type type, number a, number b) {
    const double x = type == CPRIM_F64 ? (double)a : 0;
    const double y = type == CPRIM_F64 ? (double)b : 0;
    return type != CPRIM_F64      ? apply(op, type, a, b)
           : op == CPRIM_ADD      ? x + y
           : op == CPRIM_SUBTRACT ? x - y
           : op == CPRIM_MULTIPLY ? x * y
           : op == CPRIM_DIVIDE   ? x / y
                                  : apply(op, type, a, b);
}

/* An actual count of one or more does not limit a single item. */
static cprim_view operand(trial *self, cprim_view view, size_t *n) {
    size_t least = SIZE_MAX;
    view = counted(self, view, &least);
    if (least < *n && (view.count != 1 || least == 0)) {
        *n = least;
    }
    return view;
}

static size_t few_items(void) {
    return (size_t)test_device_info().compute_units * CPRIM_FEW_TRANSFORM_ITEMS;
}

static void try_transform(trial *self, cprim_op op, cprim_type from, cprim_type to, size_t n) {
    const size_t single = n > 1 ? below(self, 5) : 0;
    const bool is_in_place = single != 2 && one_in(self, 3);
    const column a = odd_items(self, from, single == 1 ? 1 : n);
    const column b =
        odd_items(self, is_in_place || one_in(self, 2) ? to : from, single == 2 ? 1 : n);
    const column output = is_in_place ? b : new_column(self, to, n + below(self, 2));
    const cprim_out out = out_of(self, output);
    const cprim_view a_view = operand(self, view_of(self, a), &n);
    const cprim_view b_view = operand(self, is_in_place ? view_of_out(out) : view_of(self, b), &n);
    ASSERT_OK(cprim_transform(test_queue(), a_view, op, b_view, out, NULL));
    for (size_t i = 0; i < n; i++) {
        set(output, i, result_of(op, to, get(a, i % a.count), get(b, i % b.count)));
    }
}

static void try_few(trial *self, cprim_op op, cprim_type from, cprim_type to) {
    try_transform(self, op, from, to, size_near(self, 256) % (few_items() + 1));
}

TYPED_TEST(transform_few) {
    for_each_arithmetic(*type, CPRIM_SHIFT_RIGHT, try_few);
}

static void try_tiles(trial *self, cprim_op op, cprim_type from, cprim_type to) {
    enum { TILE = 2048 };
    try_transform(self, op, from, to, round_up(few_items(), TILE) + size_near(self, TILE));
}

TYPED_TEST(transform) {
    for_each_arithmetic(*type, CPRIM_SHIFT_RIGHT, try_tiles);
}

Test(transform, gives_the_differences_of_neighbours) {
    const int x[] = {1, 4, 9, 7};
    int differences[3];
    ASSERT_OK(cprim_transform(test_queue(), CPRIM_VIEW(x + 1, 3), CPRIM_SUBTRACT, CPRIM_VIEW(x, 3),
                              CPRIM_OUT(differences, 3), NULL));
    ASSERT_EQUAL(memcmp(differences, (int[]){3, 5, -2}, sizeof differences), 0);
}

/* They are divided as floats, whose error would show where a quotient is whole, or nearly so. */
Test(transform, divides_by_every_small_integer) {
    const cprim_type types[] = {CPRIM_U8, CPRIM_I8, CPRIM_U16, CPRIM_I16};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        const cprim_type type = types[t];
        const size_t n = (1 << 17) + few_items();
        trial self = trial_new(t, "type %u", type);
        const column a = new_column(&self, type, n);
        const column b = new_column(&self, type, n);
        const column quotients = new_column(&self, type, n);
        const cprim_out out = out_of(&self, quotients);
        for (size_t i = 0; i < n; i++) {
            set_bits(b, i, i / 2);
            const number divisor = get(b, i);
            const number multiple =
                divisor != 0 ? highest(type) - fmodl(highest(type), divisor) : 1;
            set_bits(a, i, size_of(type) == 1 ? i / 512 : (uint64_t)multiple - i % 2);
            set(quotients, i, apply(CPRIM_DIVIDE, type, get(a, i), divisor));
        }
        ASSERT_OK(cprim_transform(test_queue(), view_of(&self, a), CPRIM_DIVIDE, view_of(&self, b),
                                  out, NULL));
        trial_end(&self);
    }
}

/* Some lie just beside a tie of the output, where rounding twice goes the wrong way. */
static column items_to_convert(trial *self, cprim_type from, cprim_type to, size_t count) {
    const column items = odd_items(self, from, count);
    for (size_t i = 0; i < count && is_float(to) && from != to; i += 3) {
        const uint64_t bits = bits_of(to, get(items, i));
        const number tie = (value_of(to, bits) + value_of(to, bits + 1)) / 2;
        if (tie >= lowest(from) && tie <= highest(from)) {
            set(items, i, is_float(from) ? tie : truncl(tie));
            set_bits(items, i, get_bits(items, i) + below(self, 3) - 1);
        }
    }
    return items;
}

static void try_convert(trial *self, cprim_type from, cprim_type to) {
    size_t n = size_near(self, 2048);
    const column input = items_to_convert(self, from, to, n);
    const bool is_in_place = size_of(from) == size_of(to) && one_in(self, 3);
    const column output = is_in_place ? (column){to, n, input.bytes} : new_column(self, to, n);
    const cprim_out out = out_of(self, output);
    ASSERT_OK(cprim_convert(
        test_queue(),
        counted(self, is_in_place ? CPRIM_VIEW_AS(from, out.data, n) : view_of(self, input), &n),
        out, NULL));
    for (size_t i = 0; i < n; i++) {
        if (from == to) {
            copy_item(output, i, input, i);
        } else if (is_float(from) && !is_float(to)) {
            const number value = get(input, i);
            set(output, i, isnan(value) ? 0 : fminl(fmaxl(truncl(value), lowest(to)), highest(to)));
        } else {
            set(output, i, get(input, i));
        }
    }
}

static void try_conversions(trial *self, cprim_type from) {
    for (cprim_type to = CPRIM_U8; to <= CPRIM_F64; to++) {
        test_describe("from type %u to %u", from, to);
        try_convert(self, from, to);
        trial_end(self);
    }
}

TYPED_TEST(convert) {
    repeat_trial(*type, 1, try_conversions);
}

static void try_packing(trial *self, cprim_type scalar) {
    size_t n = size_near(self, 1024);
    const column input =
        odd_items(self, one_in(self, 3) ? CPRIM_OPAQUE(scalar * 5) : CPRIM_TUPLE(scalar, 2), n);
    const column output = new_column(self, input.type, n);
    ASSERT_OK(cprim_convert(test_queue(), counted(self, view_of(self, input), &n),
                            out_of(self, output), NULL));
    memcpy(output.bytes, input.bytes, n * size_of(input.type));
}

TYPED_TEST(convert_packs_tuples) {
    repeat_trial(*type, 1, try_packing);
}

static void try_iota(trial *self, cprim_type type) {
    const column ends = odd_items(self, CPRIM_I64, 2);
    const column output = new_column(self, type, size_near(self, 4096));
    ASSERT_OK(cprim_iota(test_queue(), (int64_t)get(ends, 0), (int64_t)get(ends, 1),
                         out_of(self, output), NULL));
    for (size_t i = 0; i < output.count; i++) {
        set_bits(output, i, get_bits(ends, 0) + i * get_bits(ends, 1));
    }
}

TYPED_TEST(iota) {
    repeat_trial(is_float(*type) ? *type - CPRIM_U64 : *type, 2, try_iota);
}
