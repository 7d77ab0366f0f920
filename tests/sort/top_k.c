#include "keys.h"
#include "top_k/job.h"

static void check_top_k(trial *self, column keys, size_t k) {
    const optional_out first = maybe_out(self, keys.type, k);
    const optional_out positions = maybe_out(self, any_count_type(self), k);
    size_t count = keys.count;
    ASSERT_OK(cprim_top_k(test_queue(), counted(self, view_of(self, keys), &count), k, first.out,
                          positions.out, &self->options));
    const column plain = plain_order(self, keys, 0, count);
    for (size_t i = 0; i < k; i++) {
        if (i < count) {
            expect_item(first, i, keys, get_bits(plain, i));
        }
        expect_position(positions, i, i < count ? get_bits(plain, i) : UINT64_MAX);
    }
}

static void try_top_k(trial *self, cprim_type scalar) {
    const cprim_type type = choose_keys(self, scalar);
    const size_t k =
        PICK(self, 0, 1, 1, 2, 10, 33, 257, CPRIM_MOST_SMALL_K, CPRIM_MOST_SMALL_K + 1);
    const size_t with_a_tree = CPRIM_MOST_TOP_NODES(k % 1000) + below(self, 3);
    const size_t count = PICK(self, sort_size(self, type), with_a_tree, k + below(self, 2), k / 2);
    check_top_k(self, any_keys(self, type, count), k);
}

TYPED_TEST(top_k) {
    repeat_trial(*type, 6, try_top_k);
}

/* A tree of two levels, and a k for which the lowest nodes are sorted. */
Test(top_k, many_times_more_keys) {
    const size_t large_k = CPRIM_MOST_SMALL_K + 1;
    const cprim_type types[] = {CPRIM_F32, CPRIM_TUPLE(CPRIM_I8, 2), CPRIM_I64, CPRIM_F16};
    for (size_t i = 0; i < test_by_effort(3, 8, 40); i++) {
        const cprim_type type = types[i / 2 % COUNT_OF(types)];
        trial self = trial_new(test_seeds().at[0] + i, "type %u", type);
        self.options.flags = one_in(&self, 2) ? CPRIM_DESCENDING : 0;
        const size_t k = i % 2 == 0 ? 5 : large_k;
        const size_t least = CPRIM_FAN_OUT * (k == large_k ? 4 * k : CPRIM_MOST_TOP_NODES(k) + 1);
        check_top_k(&self, any_keys(&self, type, least + below(&self, 5000)), k);
        trial_end(&self);
    }
}

/* Each key of a row is in turn the only one that counts, so no node at an end can be missed. */
Test(top_k, the_ends_of_a_long_row) {
    enum { COUNT = 80000, BEGIN = 1061, END = COUNT - 1093, K = 2 };
    trial self = trial_new(1, "ends");
    self.is_plain = true;
    const column keys = new_column(&self, CPRIM_U32, COUNT);
    const size_t places[] = {BEGIN, BEGIN + 26, BEGIN + 27, 2047,
                             2048,  END - 60,   END - 27,   END - 1};
    const cprim_view bounds = CPRIM_VIEW(((uint32_t[]){BEGIN, END}), 1);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (size_t j = 0; j < COUNT; j++) {
            set_bits(keys, j, j < BEGIN || j >= END ? 0 : j == places[i] ? 1 : 2);
        }
        uint32_t positions[K];
        const cprim_rows row = {view_of(&self, keys), bounds,
                                CPRIM_VIEW((const uint32_t *)bounds.data + 1, 1)};
        ASSERT_OK(
            cprim_top_k_rows(test_queue(), row, K, CPRIM_NO_OUT, CPRIM_OUT(positions, K), NULL));
        ASSERT_EQUAL(positions[0], places[i] - BEGIN);
        ASSERT_EQUAL(positions[1], i == 0 ? 1 : 0);
    }
    trial_end(&self);
}
