#include "scan.h"
#include "segmented/job.h"

#include <math.h>

static bool are_equal(column keys, size_t i, size_t j) {
    const column scalars = fields_of(keys);
    const size_t fields = scalars.count / keys.count;
    bool equal = true;
    for (size_t k = 0;
         k < fields && memcmp(item_at(keys, i), item_at(keys, j), size_of(keys.type)) != 0; k++) {
        const number a = get(scalars, i * fields + k);
        const number b = get(scalars, j * fields + k);
        equal &= a == b || (isnan(a) && isnan(b));
    }
    return equal;
}

/* A new key often differs from the last in one field, or only in a sign. */
static column keys_in_runs(trial *self, cprim_type type, size_t count) {
    const column keys = odd_items(self, type, count);
    const column scalars = fields_of(keys);
    const size_t run = PICK(self, 1, 2, 30, 3000, count + 1);
    const size_t fields = (type >> 8) + 1;
    for (size_t i = 1; i < count; i++) {
        const size_t changed = i * fields + below(self, fields);
        const uint64_t fresh = get_bits(scalars, changed);
        copy_item(keys, i, keys, i - 1);
        if (one_in(self, run)) {
            const uint64_t sign = UINT64_C(1) << (8 * size_of(scalars.type) - 1);
            set_bits(scalars, changed, one_in(self, 3) ? get_bits(scalars, changed) ^ sign : fresh);
        }
    }
    return keys;
}

static size_t end_of_run(column keys, size_t begin, size_t count) {
    size_t end = begin + 1;
    while (end < count && are_equal(keys, end - 1, end)) {
        end++;
    }
    return end;
}

/* It may be short, or not wanted. */
static column some_room(trial *self, cprim_type type, size_t most, cprim_out *out) {
    const column room = new_column(self, type, one_in(self, 3) ? below(self, most / 2 + 2) : most);
    *out = one_in(self, 3) ? CPRIM_NO_OUT : out_of(self, room);
    return room;
}

static void try_unique(trial *self, cprim_type scalar) {
    size_t n = size_near(self, PICK(self, 2048, 8192, 9216));
    const column keys = keys_in_runs(self, CPRIM_TUPLE(scalar, PICK(self, 1, 1, 1, 2, 3)), n);
    cprim_out outs[3];
    const column unique = some_room(self, keys.type, n, &outs[0]);
    const column counts = some_room(self, any_count_type(self), n, &outs[1]);
    const column total = new_column(self, any_count_type(self), 1);
    outs[2] = one_in(self, 6) ? CPRIM_NO_OUT : out_of(self, total);
    ASSERT_OK(cprim_unique(test_queue(), counted(self, view_of(self, keys), &n), outs[0], outs[1],
                           outs[2], NULL));
    size_t runs = 0;
    for (size_t begin = 0, end = 0; begin < n; begin = end, runs++) {
        end = end_of_run(keys, begin, n);
        if (runs < unique.count) {
            copy_item(unique, runs, keys, begin);
        }
        if (runs < counts.count) {
            set_bits(counts, runs, end - begin);
        }
    }
    set_bits(total, 0, runs);
}

TYPED_TEST(unique) {
    repeat_trial(*type, 4, try_unique);
}

/* Near the edge of a tile, for few items or for many. */
static size_t size_by_key(trial *self, cprim_type from, cprim_type to) {
    const size_t tile = scan_tile_items(from, to, CPRIM_RUN_TILE_BYTES, CPRIM_RUN_TILE_ITEMS);
    if (one_in(self, 5)) {
        return CPRIM_FEW_RUN_ITEMS / tile * tile + size_near(self, tile);
    }
    return size_near(self, PICK(self, CPRIM_FEW_RUN_TILE_ITEMS, tile));
}

static void try_reduce_by_key(trial *self, cprim_op op, cprim_type from, cprim_type to) {
    size_t n = size_by_key(self, from, to);
    const column keys = keys_in_runs(self, any_type(self, false), n);
    const column values = operands_for(self, op, from, to, n);
    cprim_out outs[2];
    const column unique = some_room(self, keys.type, n, &outs[0]);
    const column results = some_room(self, to, n, &outs[1]);
    const column total = new_column(self, any_count_type(self), 1);
    const cprim_view key_view = counted(self, view_of(self, keys), &n);
    const cprim_view value_view = counted(self, view_of(self, values), &n);
    ASSERT_OK(cprim_reduce_by_key(test_queue(), key_view, value_view, op, outs[0], outs[1],
                                  out_of(self, total), NULL));
    size_t runs = 0;
    for (size_t begin = 0, end = 0; begin < n; begin = end, runs++) {
        end = end_of_run(keys, begin, n);
        if (runs < unique.count) {
            copy_item(unique, runs, keys, begin);
        }
        if (runs < results.count) {
            set(results, runs, plain_scan(self, op, values, begin, end, (column){to, 0, NULL}));
        }
    }
    set_bits(total, 0, runs);
}

TYPED_TEST(reduce_by_key) {
    for_each_arithmetic(*type, CPRIM_XOR, try_reduce_by_key);
}

static void try_scan_by_key(trial *self, cprim_op op, cprim_type from, cprim_type to) {
    size_t n = size_by_key(self, from, to);
    const bool is_in_place = from == to && one_in(self, 3);
    const column keys = keys_in_runs(self, any_type(self, false), n);
    const column values = operands_for(self, op, from, to, n);
    const column output = is_in_place ? values : new_column(self, to, n);
    const cprim_out out = out_of(self, output);
    const cprim_view key_view = counted(self, view_of(self, keys), &n);
    const cprim_view value_view =
        counted(self, is_in_place ? view_of_out(out) : view_of(self, values), &n);
    choose_exclusive(self);
    ASSERT_OK(cprim_scan_by_key(test_queue(), key_view, value_view, op, out, &self->options));
    for (size_t begin = 0, end = 0; begin < n; begin = end) {
        end = end_of_run(keys, begin, n);
        plain_scan(self, op, values, begin, end, output);
    }
}

TYPED_TEST(scan_by_key) {
    for_each_arithmetic(*type, CPRIM_XOR, try_scan_by_key);
}

/* Each tile's first key is then written while its neighbour may still want it. */
Test(runs, a_scan_may_replace_its_keys) {
    for (size_t n = CPRIM_FEW_RUN_ITEMS; n <= CPRIM_FEW_RUN_ITEMS + 1; n++) {
        trial self = trial_new(n, "%zu keys", n);
        self.is_plain = true;
        const column keys = new_column(&self, CPRIM_U32, n);
        const column values = odd_items(&self, CPRIM_U32, n);
        for (size_t i = 0; i < n; i++) {
            set_bits(keys, i, i / 1536);
        }
        const cprim_out out = out_of(&self, keys);
        ASSERT_OK(cprim_scan_by_key(test_queue(), view_of_out(out), view_of(&self, values),
                                    CPRIM_ADD, out, NULL));
        for (size_t begin = 0, end = 0; begin < n; begin = end) {
            end = end_of_run(keys, begin, n);
            plain_scan(&self, CPRIM_ADD, values, begin, end, keys);
        }
        trial_end(&self);
    }
}

Test(runs, a_nan_may_be_the_first_key_of_a_run) {
    const uint32_t keys[] = {0xffc00001, 0x7fc00002, 0x80000000, 0, 0x7fc00003};
    const int values[] = {1, 2, 4, 8, 16};
    uint32_t unique[5] = {0};
    int sums[5] = {0};
    uint64_t total = 0;
    ASSERT_OK(cprim_reduce_by_key(
        test_queue(), CPRIM_VIEW_AS(CPRIM_F32, keys, 5), CPRIM_VIEW(values, 5), CPRIM_ADD,
        CPRIM_OUT_AS(CPRIM_F32, unique, 5), CPRIM_OUT(sums, 5), CPRIM_OUT(&total, 1), NULL));
    ASSERT_EQUAL(total, 3);
    ASSERT_EQUAL(memcmp(unique, (uint32_t[5]){0xffc00001, 0x80000000, 0x7fc00003}, sizeof unique),
                 0);
    ASSERT_EQUAL(memcmp(sums, (int[5]){3, 12, 16}, sizeof sums), 0);
}
