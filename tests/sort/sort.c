#include "sort/sort.h"
#include "keys.h"

/* The view's count chooses the method. So few keys go through the levels as the start of many. */
static column lengthened(trial *self, column items, size_t count) {
    const column longer = new_column(self, items.type, count > items.count ? count : items.count);
    memcpy(longer.bytes, items.bytes, items.count * size_of(items.type));
    return longer;
}

static size_t choose_view_count(trial *self) {
    return PICK(self, 0, 0, CPRIM_MOST_MERGED_KEYS, CPRIM_MOST_MERGED_KEYS + 1,
                CPRIM_MOST_MERGED_KEYS + 1);
}

static cprim_view first_of(trial *self, cprim_view view, size_t *count) {
    if (*count == view.count) {
        return counted(self, view, count);
    }
    const column actual = new_column(self, CPRIM_U64, 1);
    set_bits(actual, 0, *count);
    return cprim_first(view, packed_view_of(self, actual).data);
}

static void check_sort(trial *self, column used, size_t view_count, bool has_order) {
    if (!has_order) {
        merge_equal_floats(used);
    }
    const column keys = lengthened(self, used, view_count);
    const column positions = new_column(self, any_count_type(self), has_order ? keys.count : 0);
    const optional_out order = has_order ? (optional_out){positions, out_of(self, positions)}
                                         : (optional_out){.out = CPRIM_NO_OUT};
    const moved sorted = moved_items(self, keys, has_order);
    size_t count = used.count;
    ASSERT_OK(cprim_sort(test_queue(), first_of(self, sorted.input, &count), sorted.output.out,
                         order.out, &self->options));
    const column plain = plain_order(self, keys, 0, count);
    for (size_t i = 0; i < count; i++) {
        expect_item(sorted.output, i, keys, get_bits(plain, i));
        expect_position(order, i, get_bits(plain, i));
    }
}

static void try_sort(trial *self, cprim_type scalar) {
    const cprim_type type = choose_keys(self, scalar);
    const column keys = any_keys(self, type, sort_size(self, type));
    const size_t view_count = choose_view_count(self);
    check_sort(self, keys, view_count, one_in(self, 2));
}

TYPED_TEST(sort) {
    repeat_trial(*type, 6, try_sort);
}

static void try_pairs(trial *self, cprim_type scalar) {
    const cprim_type type = choose_keys(self, scalar);
    const column used = any_keys(self, type, sort_size(self, type));
    const column keys = lengthened(self, used, choose_view_count(self));
    const column values =
        lengthened(self, spread_keys(self, UNIFORM, any_type(self, true), used.count), keys.count);
    const moved sorted_keys = moved_items(self, keys, true);
    const moved sorted_values = moved_items(self, values, false);
    size_t count = used.count;
    const cprim_view value_view = first_of(self, sorted_values.input, &count);
    ASSERT_OK(cprim_sort_pairs(test_queue(), counted(self, sorted_keys.input, &count), value_view,
                               sorted_keys.output.out, sorted_values.output.out, &self->options));
    const column plain = plain_order(self, keys, 0, count);
    for (size_t i = 0; i < count; i++) {
        expect_item(sorted_keys.output, i, keys, get_bits(plain, i));
        expect_item(sorted_values.output, i, values, get_bits(plain, i));
    }
}

TYPED_TEST(sort_pairs) {
    repeat_trial(*type, 5, try_pairs);
}

/* Whatever the seed, each width goes down each way, with and without an order. */
Test(sort, every_spread) {
    const cprim_type types[] = {CPRIM_U8, CPRIM_I16, CPRIM_F32, CPRIM_U64};
    for (size_t i = 0; i < COUNT_OF(types) * SPREAD_COUNT * 2; i++) {
        const cprim_type type = types[i % COUNT_OF(types)];
        const spread kind = (spread)(i / COUNT_OF(types) / 2);
        trial self = trial_new(test_seeds().at[0] + i, "type %u, spread %d", type, kind);
        self.is_plain = true;
        const column keys = spread_keys(&self, kind, type, test_by_effort(9000, 30000, 500000));
        check_sort(&self, keys, CPRIM_MOST_MERGED_KEYS + 1, i / COUNT_OF(types) % 2 == 0);
        trial_end(&self);
    }
}
