/* Bad arguments get a status and a sentence, and write nothing. */
#include "support/support.h"

static const uint32_t items[] = {1, 2, 3, 4};

Test(arguments, bad_operands) {
    cprim_queue *const queue = test_queue();
    const cprim_view view = CPRIM_VIEW(items, 4);
    const cprim_view opaque = CPRIM_VIEW_AS(CPRIM_OPAQUE(4), items, 4);
    uint32_t room[8] = {0};
    const cprim_out out = CPRIM_OUT(room, 4);
    const cprim_status invalid = CPRIM_ERROR_INVALID_VALUE;

    ASSERT_REFUSED(cprim_lower_bound(NULL, view, view, out, NULL), CPRIM_ERROR_NULL_HANDLE,
                   "cprim_lower_bound: queue");
    ASSERT_REFUSED(cprim_upper_bound(queue, CPRIM_VIEW_AS(CPRIM_U32, NULL, 4), view, out, NULL),
                   CPRIM_ERROR_NULL_POINTER, "cprim_upper_bound: sorted.data");
    ASSERT_REFUSED(cprim_lower_bound(queue, view, CPRIM_VIEW_AS(0, items, 4), out, NULL),
                   CPRIM_ERROR_INVALID_ENUM, "values.type");
    ASSERT_REFUSED(cprim_lower_bound(queue, view, CPRIM_VIEW_AS(CPRIM_I32, items, 4), out, NULL),
                   invalid, "values.type is I32");
    ASSERT_REFUSED(cprim_lower_bound(queue, opaque, opaque, out, NULL), invalid, "no comparison");
    ASSERT_REFUSED(cprim_lower_bound(queue, view, view, CPRIM_OUT(room, 3), NULL), invalid,
                   "positions.count is 3");
    ASSERT_REFUSED(cprim_lower_bound(queue, view, view, CPRIM_OUT_AS(CPRIM_F32, room, 4), NULL),
                   invalid, "positions.type is F32");
    ASSERT_REFUSED(cprim_equal_range(queue, view, view, out, CPRIM_OUT(room + 4, 3), NULL), invalid,
                   "cprim_equal_range: upper.count is 3");
    ASSERT_REFUSED(cprim_binary_search(queue, view, view, out, NULL), invalid,
                   "cprim_binary_search: found.type is U32");
    ASSERT_REFUSED(cprim_lower_bound(queue, CPRIM_VIEW(items, (size_t)INT32_MAX + 1), view,
                                     CPRIM_OUT_AS(CPRIM_I32, room, 4), NULL),
                   invalid, "cannot hold");
    cr_assert_arr_eq(room, (uint32_t[8]){0}, sizeof room);
}

Test(arguments, overlap) {
    cprim_queue *const queue = test_queue();
    const cprim_view view = CPRIM_VIEW(items, 4);
    uint32_t room[8] = {0};
    const cprim_view early = CPRIM_VIEW(room, 4);
    const cprim_status invalid = CPRIM_ERROR_INVALID_VALUE;

    ASSERT_REFUSED(cprim_lower_bound(queue, early, view, CPRIM_OUT(room + 3, 4), NULL), invalid,
                   "overlaps sorted");
    ASSERT_REFUSED(cprim_upper_bound(queue, view, early, CPRIM_OUT(room, 4), NULL), invalid,
                   "overlaps values");
    ASSERT_REFUSED(
        cprim_equal_range(queue, view, view, CPRIM_OUT(room + 3, 4), CPRIM_OUT(room, 4), NULL),
        invalid, "overlaps lower");
    cr_assert_arr_eq(room, (uint32_t[8]){0}, sizeof room);

    /* Only what is written counts, and neighbours are fine. */
    ASSERT_OK(
        cprim_equal_range(queue, view, view, CPRIM_OUT(room, 8), CPRIM_OUT(room + 4, 4), NULL));
    cr_assert_arr_eq(room, ((uint32_t[]){0, 1, 2, 3, 1, 2, 3, 4}), sizeof room);
}

Test(arguments, options_that_these_calls_lack) {
    const cprim_view view = CPRIM_VIEW(items, 4);
    uint32_t room[4] = {0};
    const cprim_options lacking[] = {
        {.size = sizeof(cprim_options), .compare = CPRIM_GT},
        {.size = sizeof(cprim_options), .flags = CPRIM_BITWISE},
        {.size = sizeof(cprim_options), .flags = CPRIM_IGNORE_CASE},
        {.size = sizeof(cprim_options), .flags = CPRIM_NON_OVERLAPPING},
        {.size = sizeof(cprim_options), .predicate = (const cprim_predicate *)room}};
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        cprim_index *index = (cprim_index *)room;
        if (lacking[i].predicate == NULL) {
            ASSERT_REFUSED(
                cprim_lower_bound(test_queue(), view, view, CPRIM_OUT(room, 4), &lacking[i]),
                CPRIM_ERROR_INVALID_VALUE, "does not take");
        }
        ASSERT_REFUSED(cprim_index_create(test_queue(), view, &index, &lacking[i]),
                       CPRIM_ERROR_INVALID_VALUE, "does not take");
        cr_assert_null(index);
    }
    cr_assert_arr_eq(room, (uint32_t[4]){0}, sizeof room);
}
