/* Bad arguments get a status and a sentence, and nothing is written. Scratch stays within its
 * limit. */
#include "keys.h"

static uint64_t in[64] = {3, 2, 1};
static uint64_t out[64];

#define V(type, count) CPRIM_VIEW_AS(type, in, count)
#define O(type, count) CPRIM_OUT_AS(type, out, count)
#define U32 V(CPRIM_U32, 8)
#define OUT O(CPRIM_U32, 8)
#define IN_PLACE CPRIM_OUT_AS(CPRIM_U32, in, 8)
#define NONE CPRIM_NO_OUT
#define ROWS_OF(items, rows)                                                                       \
    ((cprim_rows){items, CPRIM_VIEW_AS(CPRIM_U32, in + 32, rows),                                  \
                  CPRIM_VIEW_AS(CPRIM_U32, in + 40, rows)})
#define ROWS ROWS_OF(U32, 2)

static void check_untouched(void) {
    for (size_t i = 0; i < COUNT_OF(out); i++) {
        ASSERT_EQUAL(out[i], 0);
        ASSERT_EQUAL(in[i], i < 3 ? 3 - i : 0);
    }
}

#define REFUSED(fragment, name, ...)                                                               \
    (ASSERT_REFUSED(cprim_##name(test_queue(), __VA_ARGS__, NULL), CPRIM_ERROR_INVALID_VALUE,      \
                    fragment),                                                                     \
     check_untouched())

Test(refusals, types_that_do_not_match) {
    const cprim_view opaque = V(CPRIM_OPAQUE(4), 8);
    REFUSED("no comparison", sort, opaque, NONE, OUT);
    REFUSED("no comparison", top_k, opaque, 2, NONE, OUT);
    REFUSED("no comparison", merge, opaque, opaque, NONE, NONE);
    REFUSED("sorted.type", sort, U32, O(CPRIM_I32, 8), NONE);
    REFUSED("order.type", sort_rows, ROWS, NONE, O(CPRIM_U16, 8));
    REFUSED("sorted_values.type", sort_pairs, U32, U32, NONE, O(CPRIM_F32, 8));
    REFUSED("items.type", top_k_rows, ROWS, 2, O(CPRIM_F32, 8), NONE);
    REFUSED("positions.type", top_k, U32, 2, NONE, O(CPRIM_F32, 8));
    REFUSED("b.type", merge, U32, V(CPRIM_I32, 8), O(CPRIM_U32, 16), NONE);
    REFUSED("cannot hold", sort, V(CPRIM_U8, (size_t)1 << 33), NONE, OUT);
}

Test(refusals, lengths_that_do_not_match) {
    REFUSED("room for 8", sort, U32, O(CPRIM_U32, 7), NONE);
    REFUSED("room for 8", sort_rows, ROWS, NONE, O(CPRIM_U32, 7));
    REFUSED("values.count", sort_pairs, U32, V(CPRIM_U32, 7), NONE, OUT);
    REFUSED("room for 9", top_k, U32, 9, OUT, NONE);
    REFUSED("room for 10", top_k_rows, ROWS, 5, NONE, OUT);
    REFUSED("no output has room", top_k_rows, ROWS, SIZE_MAX, NONE, OUT);
    REFUSED("room for 16", merge, U32, U32, OUT, NONE);
    ASSERT_EQUAL(cprim_sort_pairs(test_queue(), U32, U32, OUT, NONE, NULL) != CPRIM_SUCCESS, true);
    check_untouched();
}

Test(refusals, an_output_replaces_only_the_packed_input_of_its_kind) {
    const cprim_view values = CPRIM_VIEW_AS(CPRIM_U32, out, 8);
    cprim_view strided = U32;
    strided.stride *= 2;
    REFUSED("overlaps", sort_pairs, U32, values, OUT, IN_PLACE);
    REFUSED("overlaps", sort, U32, NONE, IN_PLACE);
    REFUSED("overlaps", sort, U32, OUT, OUT);
    REFUSED("overlaps", sort, strided, IN_PLACE, NONE);
    REFUSED("overlaps", sort, U32, CPRIM_OUT_AS(CPRIM_U32, in + 1, 8), NONE);
    REFUSED("overlaps", top_k, U32, 2, IN_PLACE, NONE);
    REFUSED("overlaps", merge, U32, V(CPRIM_U32, 0), IN_PLACE, NONE);
}

/* ---- A query reads no operand, so they need not exist. */

#define ASSERT_SCRATCH(most, name, ...)                                                            \
    do {                                                                                           \
        size_t needed = 0;                                                                         \
        ASSERT_OK(                                                                                 \
            cprim_##name(test_queue(), __VA_ARGS__,                                                \
                         &(cprim_options){sizeof(cprim_options), .scratch_needed = &needed}));     \
        ASSERT_EQUAL(needed <= (most) + (16 << 20), true);                                         \
    } while (0)

/* Far apart, so that they do not overlap. */
static void *region(uintptr_t which) {
    return (void *)(which << 42);
}

Test(scratch, stays_within_its_limits) {
    const cprim_type pair = CPRIM_TUPLE(CPRIM_U32, 2);
    const cprim_type key_types[] = {CPRIM_U8,  CPRIM_F16, CPRIM_U32,
                                    CPRIM_F64, pair,      CPRIM_TUPLE(CPRIM_U8, 3)};
    const cprim_type value_types[] = {CPRIM_U8, CPRIM_U32, CPRIM_U64, CPRIM_OPAQUE(33)};
    const size_t n = UINT32_MAX;
    for (size_t i = 0; i < COUNT_OF(key_types); i++) {
        const cprim_view keys = CPRIM_VIEW_AS(key_types[i], region(1), n);
        const cprim_out sorted = CPRIM_OUT_AS(keys.type, region(1), n);
        const cprim_out order = CPRIM_OUT_AS(CPRIM_U32, region(2), n);
        const size_t bytes = n * size_of(keys.type);
        const size_t most = bytes + bytes / 4 + (keys.type >> 8 != 0 ? 8 * n : 0);
        test_describe("keys of type %u", keys.type);
        ASSERT_SCRATCH(most, sort, keys, sorted, NONE);
        ASSERT_SCRATCH(most + 5 * n, sort, keys, sorted, order);
        ASSERT_SCRATCH(most + 5 * n + bytes, sort, keys, NONE, order);
        ASSERT_SCRATCH(bytes / 30, top_k, keys, 1000, NONE, order);
        for (size_t rows = 1; rows < n; rows *= 30) {
            const cprim_view bounds = CPRIM_VIEW_AS(CPRIM_U32, region(3), rows);
            ASSERT_SCRATCH(most + 32 * rows, sort_rows, (cprim_rows){keys, bounds, bounds}, sorted,
                           NONE);
            ASSERT_SCRATCH(bytes / 30, top_k_rows, (cprim_rows){keys, bounds, bounds}, 5, NONE,
                           order);
        }
        for (size_t j = 0; j < COUNT_OF(value_types); j++) {
            const cprim_view values = CPRIM_VIEW_AS(value_types[j], region(2), n);
            ASSERT_SCRATCH(most + n * size_of(values.type) * 5 / 4, sort_pairs, keys, values,
                           sorted, CPRIM_OUT_AS(values.type, region(2), n));
        }
    }
}
