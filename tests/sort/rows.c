#include "keys.h"
#include "sort/short_rows.h"

/* Rows at the edges of each network, of the short rows, and of one block's. */
static row_set edge_rows(trial *self, cprim_type type, size_t *items) {
    const size_t range = range_keys(size_of(type & 0xff));
    const column offsets = new_column(self, any_count_type(self), 21);
    const size_t count = offsets.count - 1;
    *items = 0;
    for (size_t row = 0; row < count; row++) {
        const size_t slots = (size_t)CPRIM_SHORT_ROW_KEYS >> below(self, 8);
        const size_t edge = one_in(self, 12) ? range : slots / 4 * (3 + below(self, 2));
        set_bits(offsets, row, *items);
        *items += edge - 1 + below(self, 3);
    }
    set_bits(offsets, count, *items);
    const column begins = {offsets.type, count, offsets.bytes};
    const column ends = {offsets.type, count, item_at(offsets, 1)};
    return (row_set){count,
                     *items,
                     begins,
                     ends,
                     {.begins = view_of(self, begins), .ends = view_of(self, ends)}};
}

static row_set choose_rows(trial *self, cprim_type type, bool may_overlap, size_t *items) {
    if (one_in(self, 3)) {
        return edge_rows(self, type, items);
    }
    *items = sort_size(self, type) % 400000;
    return make_rows(self, *items, may_overlap);
}

static void try_sort_rows(trial *self, cprim_type scalar) {
    const cprim_type type = choose_keys(self, scalar);
    size_t items = 0;
    row_set made = choose_rows(self, type, false, &items);
    const column keys = any_keys(self, type, items);
    const optional_out order = maybe_out(self, any_count_type(self), items);
    if (order.wanted.bytes == NULL) {
        merge_equal_floats(keys);
    }
    const moved sorted = moved_items(self, keys, true);
    made.rows.items = counted(self, sorted.input, &made.items);
    ASSERT_OK(
        cprim_sort_rows(test_queue(), made.rows, sorted.output.out, order.out, &self->options));
    for (size_t row = 0; row < made.count; row++) {
        const size_t begin = row_begin(&made, row);
        const column plain = plain_order(self, keys, begin, row_end(&made, row));
        for (size_t i = 0; i < plain.count; i++) {
            expect_item(sorted.output, begin + i, keys, begin + get_bits(plain, i));
            expect_position(order, begin + i, get_bits(plain, i));
        }
    }
}

TYPED_TEST(sort_rows) {
    repeat_trial(*type, 6, try_sort_rows);
}

static void try_top_k_rows(trial *self, cprim_type scalar) {
    const cprim_type type = choose_keys(self, scalar);
    size_t items = 0;
    row_set made = choose_rows(self, type, true, &items);
    const column keys = any_keys(self, type, items);
    const size_t rows = made.begins.count;
    if (type != scalar && test_on_host() && made.count > 40) {
        /* Each row of tuples takes a whole block, which is slow there. */
        made.count = made.rows.begins.count = made.rows.ends.count = 40;
    }
    const size_t k = rows < 30 ? PICK(self, 1, 2, 8, 17, 33, 600, 2047) : PICK(self, 0, 1, 3, 17);
    const optional_out first = maybe_out(self, type, rows * k);
    const optional_out positions = maybe_out(self, any_count_type(self), rows * k);
    made.rows.items = counted(self, view_of(self, keys), &made.items);
    ASSERT_OK(
        cprim_top_k_rows(test_queue(), made.rows, k, first.out, positions.out, &self->options));
    for (size_t row = 0; row < made.count; row++) {
        const size_t begin = row_begin(&made, row);
        const column plain = plain_order(self, keys, begin, row_end(&made, row));
        for (size_t i = 0; i < k; i++) {
            if (i < plain.count) {
                expect_item(first, row * k + i, keys, begin + get_bits(plain, i));
            }
            expect_position(positions, row * k + i,
                            i < plain.count ? get_bits(plain, i) : UINT64_MAX);
        }
    }
}

TYPED_TEST(top_k_rows) {
    repeat_trial(*type, 4, try_top_k_rows);
}

/* The guards of the outputs and of the scratch are the check. */
Test(rows, rows_that_overlap_write_nothing_outside_the_outputs) {
    const cprim_type types[] = {CPRIM_U8, CPRIM_F32, CPRIM_U64, CPRIM_TUPLE(CPRIM_U16, 2)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        trial self = trial_new(test_seeds().at[0], "type %u", types[i]);
        self.is_plain = true;
        const size_t count = test_by_effort(30000, 30000, 3000000);
        const column begins = new_column(&self, CPRIM_I64, 200);
        const column ends = new_column(&self, CPRIM_I64, begins.count);
        for (size_t row = 0; row < begins.count; row++) {
            const size_t begin = below(&self, count / 8);
            set_bits(begins, row, begin);
            set_bits(ends, row, begin + (count / 3 >> below(&self, 8)));
        }
        const cprim_view keys = view_of(&self, spread_keys(&self, UNIFORM, types[i], count));
        const cprim_view order = view_of(&self, new_column(&self, CPRIM_U32, count));
        const cprim_rows rows = {keys, view_of(&self, begins), view_of(&self, ends)};
        const cprim_out outs[] = {CPRIM_OUT_AS(keys.type, (void *)keys.data, count),
                                  CPRIM_OUT_AS(order.type, (void *)order.data, count)};
        self.options.scratch_needed = &self.options.scratch_bytes;
        ASSERT_OK(cprim_sort_rows(test_queue(), rows, outs[0], outs[1], &self.options));
        test_buffer scratch = test_buffer_new(self.options.scratch_bytes, 0);
        self.options.scratch_needed = NULL;
        self.options.scratch = scratch.data;
        ASSERT_OK(cprim_sort_rows(test_queue(), rows, outs[0], outs[1], &self.options));
        trial_end(&self);
        test_buffer_free(&scratch);
    }
}
