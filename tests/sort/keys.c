#include "keys.h"
#include "sort/short_rows.h"
#include "sort/sort.h"

#include <math.h>
#include <stdlib.h>

/* ---- Keys */

column spread_keys(trial *self, spread kind, cprim_type type, size_t count) {
    if (kind == ODD) {
        return odd_items(self, type, count);
    }
    const column keys = new_column(self, type, count);
    const column scalars = fields_of(keys);
    const size_t width = 8 * size_of(scalars.type);
    const uint64_t base = test_random(&self->random);
    const uint64_t step = test_random(&self->random) >> below(self, 64) | 1;
    const uint64_t window = UINT64_MAX >> below(self, 64) << below(self, width);
    const size_t distinct = PICK(self, 2, 3, 100);
    for (size_t i = 0; i < scalars.count; i++) {
        const uint64_t bits = test_random(&self->random);
        const uint64_t rising = i * (UINT64_MAX / scalars.count) >> (65 - width);
        const uint64_t outlier = one_in(self, 200) ? bits >> below(self, 64) : bits % 200;
        const uint64_t of_spread[] = {[UNIFORM] = bits,
                                      [FEW] = base + bits % distinct * step,
                                      [NARROW] = base ^ (bits & window),
                                      [PEELED] = base ^ outlier,
                                      [CLUSTERS] = bits >> 62 << (width - 2) | bits % 3001,
                                      [RISING] = rising,
                                      [FALLING] = ~rising,
                                      [EQUAL] = base};
        set_bits(scalars, i, of_spread[kind]);
    }
    return keys;
}

cprim_type choose_keys(trial *self, cprim_type scalar) {
    self->options.flags = one_in(self, 2) ? CPRIM_DESCENDING : 0;
    return one_in(self, 5) ? CPRIM_TUPLE(scalar, PICK(self, 2, 2, 3, 5)) : scalar;
}

column any_keys(trial *self, cprim_type type, size_t count) {
    return spread_keys(self, one_in(self, 5) ? ODD : (spread)below(self, SPREAD_COUNT), type,
                       count);
}

size_t range_keys(size_t item_bytes) {
    cprim_device_traits traits;
    ASSERT_OK(cprim_device_read_traits(test_device(), &traits));
    return cprim_most_range_keys(&traits, (uint32_t)item_bytes);
}

size_t sort_size(trial *self, cprim_type type) {
    const size_t scalar_bytes = size_of(type & 0xff);
    const size_t range = range_keys(one_in(self, 2) ? scalar_bytes : PICK(self, 4, 8));
    const size_t most = test_by_effort(13000, 40000, one_in(self, 8) ? 3000000 : 200000);
    return PICK(self, range - 1, range, range + 1, below(self, range), below(self, most),
                size_near(self, 1024), 4096 * below(self, 4) + 4095 + below(self, 3));
}

/* ---- The plain sort */

static struct comparison {
    number *values;
    size_t fields;
    int direction;
} present;

static int compare_numbers(number a, number b) {
    return isnan(a) || isnan(b) ? (isnan(a) != 0) - (isnan(b) != 0) : (a > b) - (a < b);
}

static int compare_positions(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    for (size_t field = 0; field < present.fields; field++) {
        const int side = compare_numbers(present.values[a * present.fields + field],
                                         present.values[b * present.fields + field]);
        if (side != 0) {
            return side * present.direction;
        }
    }
    return (a > b) - (a < b);
}

column plain_order(const trial *self, column keys, size_t begin, size_t end) {
    static uint64_t *positions;
    const size_t count = end - begin;
    const column scalars = fields_of((column){keys.type, count, item_at(keys, begin)});
    present = (struct comparison){test_malloc(scalars.count * sizeof(number)), (keys.type >> 8) + 1,
                                  (self->options.flags & CPRIM_DESCENDING) != 0 ? -1 : 1};
    for (size_t i = 0; i < scalars.count; i++) {
        present.values[i] = get(scalars, i);
    }
    free(positions);
    positions = test_malloc(count * sizeof *positions);
    for (size_t i = 0; i < count; i++) {
        positions[i] = i;
    }
    qsort(positions, count, sizeof *positions, compare_positions);
    free(present.values);
    return (column){CPRIM_U64, count, (unsigned char *)positions};
}

void merge_equal_floats(column keys) {
    const column scalars = fields_of(keys);
    for (size_t i = 0; is_float(scalars.type) && i < scalars.count; i++) {
        const number value = get(scalars, i);
        if (value == 0 || isnan(value)) {
            set_bits(scalars, i, value == 0 ? 0 : UINT64_MAX);
        }
    }
}

/* ---- Outputs */

optional_out maybe_out(trial *self, cprim_type type, size_t count) {
    if (one_in(self, 3)) {
        return (optional_out){.out = CPRIM_NO_OUT};
    }
    const column wanted = new_column(self, type, count);
    return (optional_out){wanted, out_of(self, wanted)};
}

void expect_item(optional_out out, size_t i, column from, size_t j) {
    if (out.wanted.bytes != NULL) {
        copy_item(out.wanted, i, from, j);
    }
}

void expect_position(optional_out out, size_t i, uint64_t position) {
    if (out.wanted.bytes != NULL) {
        set_bits(out.wanted, i, position);
    }
}

moved moved_items(trial *self, column items, bool is_optional) {
    if (is_optional && one_in(self, 5)) {
        return (moved){view_of(self, items), {.out = CPRIM_NO_OUT}};
    }
    const bool is_in_place = one_in(self, 3);
    const column wanted = new_column(self, items.type, items.count);
    if (is_in_place) {
        memcpy(wanted.bytes, items.bytes, items.count * size_of(items.type));
    }
    const cprim_out out = out_of(self, wanted);
    return (moved){is_in_place ? view_of_out(out) : view_of(self, items), {wanted, out}};
}
