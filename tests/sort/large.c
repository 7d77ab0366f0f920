/* On a GPU, more than 2^32 keys. They are U16, and each stretch of 65,536 has every value once. */
#include "keys.h"

enum { VALUES = 1 << 16, STEP = 40503 /* odd */, WINDOW = 2000 };

static uint16_t key_at(uint64_t position) {
    return (uint16_t)(position * STEP);
}

static size_t stretches(void) {
    return !test_on_host() && test_effort() >= 3 ? VALUES + 17 : test_by_effort(1, 3, 5);
}

static test_buffer new_keys(void) {
    const size_t count = stretches() * VALUES;
    const test_buffer keys = test_buffer_new(count * sizeof(uint16_t), 0);
    ASSERT_OK(cprim_iota(test_queue(), 0, STEP, CPRIM_OUT((uint16_t *)keys.data, count), NULL));
    return keys;
}

/* At the start, the end, and around 2^32. Each key is there `copies` times. `order` may be NULL. */
static void check_sorted(const uint16_t *sorted, const uint64_t *order, size_t copies) {
    const size_t last = copies * VALUES - WINDOW;
    const size_t wrap = ((size_t)1 << 32) - WINDOW / 2;
    const size_t starts[] = {0, last / 3, wrap < last ? wrap : last / 2, last};
    for (size_t k = 0; k < COUNT_OF(starts); k++) {
        uint16_t keys[WINDOW];
        uint64_t positions[WINDOW];
        ASSERT_OK(cprim_memcpy(test_queue(), keys, sorted + starts[k], sizeof keys, NULL));
        if (order != NULL) {
            ASSERT_OK(
                cprim_memcpy(test_queue(), positions, order + starts[k], sizeof positions, NULL));
        }
        for (size_t i = 0; i < WINDOW; i++) {
            const size_t place = starts[k] + i;
            test_describe("place %zu", place);
            ASSERT_EQUAL(keys[i], place / copies);
            if (order != NULL) {
                ASSERT_EQUAL(key_at(positions[i]), keys[i]);
                ASSERT_EQUAL(positions[i] / VALUES, place % copies);
            }
        }
    }
}

Test(large, top_k_sort_and_merge) {
    cprim_queue *const queue = test_queue();
    const size_t count = stretches() * VALUES;
    test_buffer buffer = new_keys();
    uint16_t *const keys = buffer.data;
    const cprim_view view = CPRIM_VIEW(keys, count);

    /* Only the last key is 0 for a while. */
    ASSERT_OK(cprim_transform(queue, view, CPRIM_OR, CPRIM_VIEW(&(uint16_t){1}, 1),
                              CPRIM_OUT(keys, count), NULL));
    ASSERT_OK(cprim_memset(queue, keys + count - 1, 0, sizeof *keys, NULL));
    const size_t ks[] = {1, 2, 3000};
    for (size_t i = 0; i < COUNT_OF(ks); i++) {
        uint64_t positions[3000] = {0, 0};
        ASSERT_OK(cprim_top_k(queue, view, ks[i], CPRIM_NO_OUT, CPRIM_OUT(positions, ks[i]), NULL));
        ASSERT_EQUAL(positions[0], count - 1);
        ASSERT_EQUAL(positions[1], 0);
    }

    const uint64_t bounds[] = {0, count};
    const cprim_rows row = {view, CPRIM_VIEW(bounds, 1), CPRIM_VIEW(bounds + 1, 1)};
    for (int as_row = 0; as_row < 2; as_row++) {
        const cprim_out in_place = CPRIM_OUT(keys, count);
        ASSERT_OK(cprim_iota(queue, 0, STEP, in_place, NULL));
        ASSERT_OK(as_row != 0 ? cprim_sort_rows(queue, row, in_place, CPRIM_NO_OUT, NULL)
                              : cprim_sort(queue, view, in_place, CPRIM_NO_OUT, NULL));
        check_sorted(keys, NULL, stretches());
    }

    test_buffer merged = test_buffer_new((count + VALUES) * sizeof *keys, 0);
    cprim_view each_once = CPRIM_VIEW(keys, VALUES);
    each_once.stride *= (ptrdiff_t)stretches();
    ASSERT_OK(cprim_merge(queue, view, each_once,
                          CPRIM_OUT((uint16_t *)merged.data, count + VALUES), CPRIM_NO_OUT, NULL));
    check_sorted(merged.data, NULL, stretches() + 1);
    test_buffer_free(&merged);
    test_buffer_free(&buffer);
}

Test(large, a_stable_order) {
    const size_t count = stretches() * VALUES;
    /* The keys and the order, and their scratch. */
    if (test_device_info().memory_bytes < 27 * count) {
        cr_skip_test("this needs %zu GiB of device memory", 27 * count >> 30);
    }
    test_buffer keys = new_keys();
    test_buffer order = test_buffer_new(count * sizeof(uint64_t), 0);
    ASSERT_OK(cprim_sort(test_queue(), CPRIM_VIEW((uint16_t *)keys.data, count),
                         CPRIM_OUT((uint16_t *)keys.data, count),
                         CPRIM_OUT((uint64_t *)order.data, count), NULL));
    check_sorted(keys.data, order.data, stretches());
    test_buffer_free(&order);
    test_buffer_free(&keys);
}
