#include "scan.h"
#include "segmented/job.h"

/* Its rows are to lie within the first `*used` items. Those behind may make it long enough for the
 * work to be balanced. */
static column make_input(trial *self, cprim_op op, cprim_type from, cprim_type to, size_t *used) {
    *used = size_near(self, scan_tile_items(from, to, CPRIM_TILE_BYTES, CPRIM_ROW_TILE_ITEMS));
    const column items = operands_for(self, op, from, to, *used);
    if (one_in(self, 3)) {
        return items;
    }
    const column longer = new_column(self, from, *used + CPRIM_FEW_ROW_UNITS);
    memset(longer.bytes, 0, longer.count * size_of(from));
    memcpy(longer.bytes, items.bytes, *used * size_of(from));
    return longer;
}

static void try_reduce_rows(trial *self, cprim_op op, cprim_type from, cprim_type to) {
    size_t used = 0;
    const column input = make_input(self, op, from, to, &used);
    row_set made = make_rows(self, used, true);
    made.items = input.count;
    made.rows.items = counted(self, view_of(self, input), &made.items);
    const column results = new_column(self, to, made.begins.count);
    ASSERT_OK(cprim_reduce_rows(test_queue(), made.rows, op, out_of(self, results), NULL));
    for (size_t row = 0; row < made.count; row++) {
        set(results, row,
            plain_scan(self, op, input, row_begin(&made, row), row_end(&made, row),
                       (column){to, 0, NULL}));
    }
}

TYPED_TEST(reduce_rows) {
    for_each_arithmetic(*type, CPRIM_XOR, try_reduce_rows);
}

static void try_scan_rows(trial *self, cprim_op op, cprim_type from, cprim_type to) {
    const bool is_in_place = from == to && one_in(self, 3);
    size_t used = 0;
    const column input = make_input(self, op, from, to, &used);
    const column output = is_in_place ? input : new_column(self, to, input.count);
    const cprim_out out = out_of(self, output);
    row_set made = make_rows(self, used, false);
    made.items = input.count;
    made.rows.items =
        counted(self, is_in_place ? view_of_out(out) : view_of(self, input), &made.items);
    choose_exclusive(self);
    ASSERT_OK(cprim_scan_rows(test_queue(), made.rows, op, out, &self->options));
    for (size_t row = 0; row < made.count; row++) {
        plain_scan(self, op, input, row_begin(&made, row), row_end(&made, row), output);
    }
}

TYPED_TEST(scan_rows) {
    for_each_arithmetic(*type, CPRIM_XOR, try_scan_rows);
}

/* No gap is over twice as long as the row behind it, so tiles are copied with their gaps. */
static void try_close_rows(trial *self, cprim_type type) {
    const size_t longest = PICK(self, 3, 40, 3000, 30000);
    const size_t n = PICK(self, 20000, CPRIM_FEW_ROW_UNITS);
    const column input = operands_for(self, CPRIM_ADD, type, type, n);
    column begins = new_column(self, any_count_type(self), n);
    column ends = new_column(self, any_count_type(self), n);
    size_t count = 0;
    for (size_t at = 0; at < n; count++) {
        const size_t length = below(self, longest);
        at += below(self, 2 * length + 1);
        set_bits(begins, count, at < n ? at : n);
        at += length;
        set_bits(ends, count, at < n ? at : n);
    }
    begins.count = ends.count = count;
    const bool is_in_place = one_in(self, 2);
    const column results = new_column(self, type, count);
    const column output = is_in_place ? input : new_column(self, type, n);
    const cprim_out out = out_of(self, output);
    const cprim_rows rows = {is_in_place ? view_of_out(out) : view_of(self, input),
                             view_of(self, begins), view_of(self, ends)};
    ASSERT_OK(cprim_reduce_rows(test_queue(), rows, CPRIM_ADD, out_of(self, results), NULL));
    choose_exclusive(self);
    ASSERT_OK(cprim_scan_rows(test_queue(), rows, CPRIM_ADD, out, &self->options));
    for (size_t row = 0; row < count; row++) {
        set(results, row,
            plain_scan(self, CPRIM_ADD, input, get_bits(begins, row), get_bits(ends, row), output));
    }
}

Test(rows, with_short_gaps) {
    const cprim_type types[] = {CPRIM_U8, CPRIM_I16, CPRIM_F32, CPRIM_U64};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        repeat_trial(types[i], 2, try_close_rows);
    }
}

/* The buffers' guards are the check. */
Test(rows, wild_bounds_write_nothing_outside_the_output) {
    for (cprim_type type = CPRIM_U32; type <= CPRIM_I64; type++) {
        trial self = trial_new(type, "wild bounds");
        self.is_plain = true;
        const cprim_view items = view_of(&self, odd_items(&self, CPRIM_U32, 150000));
        const cprim_rows rows = {items, view_of(&self, odd_items(&self, type, 40)),
                                 view_of(&self, odd_items(&self, type, 40))};
        ASSERT_OK(cprim_scan_rows(test_queue(), rows, CPRIM_ADD,
                                  CPRIM_OUT((uint32_t *)items.data, 150000), NULL));
        trial_end(&self);
    }
}

/* With the most effort, a part has several tiles, of the rows and of their work. */
Test(rows, many_windows_of_the_same_items) {
    trial self = trial_new(1, "windows");
    self.is_plain = true;
    const size_t rows = test_by_effort(30000, 40000, 16000000);
    const size_t longest = test_by_effort(20, 1000, 20);
    const column input = odd_items(&self, CPRIM_U32, 50000);
    const column sums = new_column(&self, CPRIM_U64, input.count + 1);
    const column begins = new_column(&self, CPRIM_U32, rows);
    const column ends = new_column(&self, CPRIM_U32, rows);
    const column results = new_column(&self, CPRIM_U64, rows);
    const cprim_out out = out_of(&self, results);
    for (size_t i = 0; i < input.count; i++) {
        set_bits(sums, i + 1, get_bits(sums, i) + get_bits(input, i));
    }
    for (size_t row = 0; row < rows; row++) {
        const size_t length = below(&self, row % 9999 == 0 ? input.count : longest);
        const size_t begin = below(&self, input.count - length);
        set_bits(begins, row, begin);
        set_bits(ends, row, begin + length);
        set_bits(results, row, get_bits(sums, begin + length) - get_bits(sums, begin));
    }
    const cprim_rows windows = {view_of(&self, input), view_of(&self, begins),
                                view_of(&self, ends)};
    ASSERT_OK(cprim_reduce_rows(test_queue(), windows, CPRIM_ADD, out, NULL));
    trial_end(&self);
}
