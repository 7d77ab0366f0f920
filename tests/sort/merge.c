#include "keys.h"
#include "merge/job.h"

static column sorted_part(trial *self, column keys, size_t begin, size_t end) {
    const column part = new_column(self, keys.type, end - begin);
    const column plain = plain_order(self, keys, begin, end);
    for (size_t i = 0; i < part.count; i++) {
        copy_item(part, i, keys, begin + get_bits(plain, i));
    }
    return part;
}

static void try_merge(trial *self, cprim_type scalar) {
    const cprim_type type = choose_keys(self, scalar);
    const size_t tile = CPRIM_MERGE_THREADS * CPRIM_MERGE_THREAD_KEYS(size_of(scalar));
    const column keys = any_keys(self, type, size_near(self, tile));
    const size_t split = PICK(self, 0, keys.count, keys.count / 2, below(self, keys.count + 1));
    const column a = sorted_part(self, keys, 0, split);
    const column b = sorted_part(self, keys, split, keys.count);
    const optional_out merged = maybe_out(self, type, keys.count);
    const optional_out order = maybe_out(self, any_count_type(self), keys.count);
    size_t a_count = a.count;
    size_t b_count = b.count;
    const cprim_view a_view = counted(self, view_of(self, a), &a_count);
    ASSERT_OK(cprim_merge(test_queue(), a_view, counted(self, view_of(self, b), &b_count),
                          merged.out, order.out, &self->options));
    memcpy(keys.bytes, a.bytes, a_count * size_of(type));
    memcpy(item_at(keys, a_count), b.bytes, b_count * size_of(type));
    const column plain = plain_order(self, keys, 0, a_count + b_count);
    for (size_t i = 0; i < plain.count; i++) {
        expect_item(merged, i, keys, get_bits(plain, i));
        expect_position(order, i, get_bits(plain, i));
    }
}

TYPED_TEST(merge) {
    repeat_trial(*type, 5, try_merge);
}

/* The buffers' guards are the check. */
Test(merge, inputs_that_are_not_sorted_write_nothing_outside_the_outputs) {
    for (spread kind = ODD; kind < SPREAD_COUNT; kind++) {
        trial self = trial_new(test_seeds().at[0], "spread %d", kind);
        self.is_plain = true;
        const cprim_view a = view_of(&self, spread_keys(&self, kind, CPRIM_U32, 9000));
        const cprim_view b = view_of(&self, spread_keys(&self, FALLING, CPRIM_U32, 20000));
        const cprim_view room = view_of(&self, new_column(&self, CPRIM_U32, a.count + b.count));
        ASSERT_OK(cprim_merge(test_queue(), a, b, CPRIM_OUT((uint32_t *)room.data, room.count),
                              CPRIM_NO_OUT, NULL));
        trial_end(&self);
    }
}
