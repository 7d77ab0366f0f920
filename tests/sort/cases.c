/* The header's examples, and inputs that other libraries have got wrong. */
#include "keys.h"

#include <math.h>

#define ASSERT_ITEMS(got, type, ...)                                                               \
    ASSERT_EQUAL(memcmp(got, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})), 0)

static const cprim_options descending = {sizeof descending, .flags = CPRIM_DESCENDING};

Test(cases, the_examples_in_the_header) {
    cprim_queue *const queue = test_queue();
    int items[5];
    int order[5];
    char letters[3];
    const cprim_out items_out = CPRIM_OUT(items, 5);
    const cprim_out order_out = CPRIM_OUT(order, 5);
    const int bounds[] = {0, 2, 5, 0, 3, 4};

    ASSERT_OK(
        cprim_sort(queue, CPRIM_VIEW(((int[]){30, 10, 30, 20}), 4), items_out, order_out, NULL));
    ASSERT_ITEMS(items, int, 10, 20, 30, 30);
    ASSERT_ITEMS(order, int, 1, 3, 0, 2);
    ASSERT_OK(cprim_sort_pairs(queue, CPRIM_VIEW(((int[]){2, 1, 2}), 3), CPRIM_VIEW("abc", 3),
                               items_out, CPRIM_OUT(letters, 3), NULL));
    ASSERT_ITEMS(items, int, 1, 2, 2);
    ASSERT_ITEMS(letters, char, 'b', 'a', 'c');
    const cprim_rows rows = {CPRIM_VIEW(((int[]){9, 4, 7, 8, 5}), 5), CPRIM_VIEW(bounds, 2),
                             CPRIM_VIEW(bounds + 1, 2)};
    ASSERT_OK(cprim_sort_rows(queue, rows, items_out, order_out, NULL));
    ASSERT_ITEMS(items, int, 4, 9, 5, 7, 8);
    ASSERT_ITEMS(order, int, 1, 0, 2, 0, 1);
    ASSERT_OK(cprim_top_k(queue, CPRIM_VIEW(((int[]){5, 9, 2, 9}), 4), 3, items_out, order_out,
                          &descending));
    ASSERT_ITEMS(items, int, 9, 9, 5, 7);
    ASSERT_ITEMS(order, int, 1, 3, 0);
    const cprim_rows uneven = {CPRIM_VIEW(((int[]){8, 3, 6, 4}), 4), CPRIM_VIEW(bounds + 3, 2),
                               CPRIM_VIEW(bounds + 4, 2)};
    ASSERT_OK(cprim_top_k_rows(queue, uneven, 2, items_out, order_out, NULL));
    ASSERT_ITEMS(items, int, 3, 6, 4, 7);
    ASSERT_ITEMS(order, int, 1, 2, 0, -1);
    ASSERT_OK(cprim_merge(queue, CPRIM_VIEW(((int[]){1, 4}), 2), CPRIM_VIEW(((int[]){2, 4, 7}), 3),
                          items_out, order_out, NULL));
    ASSERT_ITEMS(items, int, 1, 2, 4, 4, 7);
    ASSERT_ITEMS(order, int, 0, 2, 1, 3, 4);
}

Test(cases, ties_keep_their_order_when_descending) {
    int sorted[4];
    int order[4];
    ASSERT_OK(cprim_sort(test_queue(), CPRIM_VIEW(((int[]){30, 10, 30, 20}), 4),
                         CPRIM_OUT(sorted, 4), CPRIM_OUT(order, 4), &descending));
    ASSERT_ITEMS(sorted, int, 30, 30, 20, 10);
    ASSERT_ITEMS(order, int, 0, 2, 3, 1);
}

Test(cases, the_zeros_are_equal_and_keep_their_bits) {
    const float keys[] = {0.0F, -0.0F, 1, 0.0F, -1, -0.0F};
    float sorted[6];
    int order[6];
    ASSERT_OK(cprim_sort(test_queue(), CPRIM_VIEW(keys, 6), CPRIM_OUT(sorted, 6),
                         CPRIM_OUT(order, 6), NULL));
    ASSERT_ITEMS(order, int, 4, 0, 1, 3, 5, 2);
    ASSERT_EQUAL(signbit(sorted[1]) == 0 && signbit(sorted[2]) != 0 && signbit(sorted[3]) == 0,
                 true);
}

/* As a whole input, and as a row, where padding meets the keys. */
Test(cases, negative_nans_come_last_with_their_bits) {
    enum { COUNT = 129, NANS = 6, NUMBERS = COUNT - NANS };
    const uint32_t bounds[] = {0, COUNT};
    float keys[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t nan = UINT32_MAX - i;
        keys[i] = 60 - (float)i;
        if (i % 25 == 0) {
            memcpy(&keys[i], &nan, sizeof nan);
        }
    }
    const cprim_rows row = {CPRIM_VIEW(keys, COUNT), CPRIM_VIEW(bounds, 1),
                            CPRIM_VIEW(bounds + 1, 1)};
    for (int way = 0; way < 4; way++) {
        float sorted[COUNT];
        uint32_t order[COUNT];
        const cprim_out out = CPRIM_OUT(sorted, COUNT);
        const cprim_out order_out = way % 2 == 0 ? CPRIM_OUT(order, COUNT) : CPRIM_NO_OUT;
        ASSERT_OK(way < 2 ? cprim_sort(test_queue(), row.items, out, order_out, NULL)
                          : cprim_sort_rows(test_queue(), row, out, order_out, NULL));
        for (size_t i = 1; i < NUMBERS; i++) {
            ASSERT_EQUAL(sorted[i - 1] < sorted[i], true);
        }
        ASSERT_ITEMS((const void *)(sorted + NUMBERS), uint32_t, ~0U, ~25U, ~50U, ~75U, ~100U,
                     ~125U);
    }
}

/* With no order, equal floats may change places, but in the same way for any order of the input. */
Test(cases, a_sort_of_floats_alone_depends_only_on_their_bits) {
    enum { COUNT = 20000 };
    trial self = trial_new(test_seeds().at[0], "odd floats");
    const column keys = odd_items(&self, CPRIM_F32, COUNT);
    static float forward[COUNT];
    static float backward[COUNT];
    cprim_view view = CPRIM_VIEW_AS(CPRIM_F32, item_at(keys, COUNT - 1), COUNT);
    view.stride = -view.stride;
    ASSERT_OK(cprim_sort(test_queue(), view, CPRIM_OUT(backward, COUNT), CPRIM_NO_OUT, NULL));
    ASSERT_OK(cprim_sort(test_queue(), view_of(&self, keys), CPRIM_OUT(forward, COUNT),
                         CPRIM_NO_OUT, NULL));
    const column sorted = {CPRIM_F32, COUNT, (unsigned char *)forward};
    const column plain = plain_order(&self, keys, 0, COUNT);
    uint64_t difference = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const number wanted = get(keys, get_bits(plain, i));
        ASSERT_EQUAL(forward[i] == wanted || (isnan(forward[i]) && isnan(wanted)), true);
        difference += get_bits(sorted, i) - get_bits(keys, i);
    }
    ASSERT_EQUAL(difference, 0);
    ASSERT_EQUAL(memcmp(sorted.bytes, (const void *)backward, sizeof backward), 0);
    trial_end(&self);
}

Test(cases, a_top_2048_where_most_keys_share_their_top_bits) {
    enum { COUNT = 16384, K = 2048 };
    static float keys[COUNT];
    static uint32_t positions[K];
    /* 5 is odd, so each of these neighbouring floats occurs once. */
    for (size_t i = 0; i < COUNT; i++) {
        keys[i * 5 % COUNT] = 1 + ldexpf((float)i, -23);
    }
    const uint32_t bounds[] = {0, COUNT};
    const cprim_rows row = {CPRIM_VIEW(keys, COUNT), CPRIM_VIEW(bounds, 1),
                            CPRIM_VIEW(bounds + 1, 1)};
    for (int as_row = 0; as_row < 2; as_row++) {
        const cprim_out out = CPRIM_OUT((uint32_t *)memset(positions, 0, sizeof positions), K);
        ASSERT_OK(as_row != 0
                      ? cprim_top_k_rows(test_queue(), row, K, CPRIM_NO_OUT, out, &descending)
                      : cprim_top_k(test_queue(), row.items, K, CPRIM_NO_OUT, out, &descending));
        for (size_t i = 0; i < K; i++) {
            ASSERT_EQUAL(positions[i], (COUNT - 1 - i) * 5 % COUNT);
        }
    }
}

/* The sort drops keys behind the k-th. Whatever the scratch held before would come first here. */
Test(cases, a_large_top_k_that_ends_inside_a_range) {
    enum { COUNT = 1 << 17, K = 2100 };
    static uint32_t keys[COUNT];
    static uint32_t positions[K];
    for (uint32_t i = 0; i < COUNT; i++) {
        keys[i * 5 % COUNT] = 0xfffe0000 + i;
    }
    ASSERT_OK(cprim_top_k(test_queue(), CPRIM_VIEW(keys, COUNT), K, CPRIM_NO_OUT,
                          CPRIM_OUT(positions, K), NULL));
    for (size_t i = 0; i < K; i++) {
        ASSERT_EQUAL(positions[i], i * 5 % COUNT);
    }
}

Test(cases, nans_and_infinities_in_a_top_k) {
    const cprim_view keys =
        CPRIM_VIEW(((float[]){-INFINITY, -NAN, 1, -INFINITY, NAN, INFINITY}), 6);
    int positions[6];
    const cprim_out out = CPRIM_OUT(positions, 6);
    ASSERT_OK(cprim_top_k(test_queue(), keys, 6, CPRIM_NO_OUT, out, &descending));
    ASSERT_ITEMS(positions, int, 1, 4, 5, 2, 0, 3);
    ASSERT_OK(cprim_top_k(test_queue(), keys, 5, CPRIM_NO_OUT, out, NULL));
    ASSERT_ITEMS(positions, int, 0, 3, 2, 5, 1);
    ASSERT_OK(cprim_top_k(test_queue(), keys, 1, CPRIM_NO_OUT, out, &descending));
    ASSERT_EQUAL(positions[0], 1);
    ASSERT_OK(cprim_top_k(test_queue(), CPRIM_VIEW(((float[]){-INFINITY, -INFINITY}), 2), 1,
                          CPRIM_NO_OUT, out, &descending));
    ASSERT_EQUAL(positions[0], 0);
}

Test(cases, a_graph_sorts_as_many_keys_as_there_are_at_each_replay) {
    enum { COUNT = 12000 };
    typedef struct memory {
        uint64_t count;
        uint32_t keys[COUNT], order[COUNT], least[3];
    } memory;
    static memory wanted;
    static memory got;
    test_buffer buffer = test_buffer_new(sizeof wanted, 0);
    memory *const data = buffer.data;
    const cprim_view keys = cprim_first(CPRIM_VIEW(data->keys, COUNT), &data->count);
    test_capture_begin(test_stream());
    ASSERT_OK(cprim_top_k(test_queue(), keys, 3, CPRIM_NO_OUT, CPRIM_OUT(data->least, 3), NULL));
    ASSERT_OK(cprim_sort(test_queue(), keys, CPRIM_NO_OUT, CPRIM_OUT(data->order, COUNT), NULL));
    hipGraphExec_t graph = test_capture_end(test_stream());
    const size_t counts[] = {COUNT, 3, 9000, 700};
    for (size_t replay = 0; replay < COUNT_OF(counts); replay++) {
        trial self = trial_new(test_seeds().at[0] + replay, "replay %zu", replay);
        const column made = any_keys(&self, CPRIM_U32, COUNT);
        memcpy(wanted.keys, made.bytes, sizeof wanted.keys);
        wanted.count = counts[replay];
        test_buffer_write(&buffer, &wanted);
        test_replay(graph, test_stream());
        test_buffer_read(&buffer, &got);
        const column plain = plain_order(&self, made, 0, wanted.count);
        for (size_t i = 0; i < plain.count; i++) {
            wanted.order[i] = (uint32_t)get_bits(plain, i);
        }
        memcpy(wanted.least, wanted.order, sizeof wanted.least);
        ASSERT_EQUAL(memcmp(got.order, wanted.order, sizeof got.order + sizeof got.least), 0);
        trial_end(&self);
    }
    ASSERT_HIP(hipGraphExecDestroy(graph));
    test_buffer_free(&buffer);
}
