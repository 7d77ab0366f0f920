/* The header's example, bad arguments, and a graph that serves a growing batch. */
#include "support/support.h"

static const int32_t example[] = {1, 2, 9, 1, 2, 7, 1, 2};
static const int32_t offsets[] = {0, 8};
#define EXAMPLE                                                                                    \
    ((cprim_rows){CPRIM_VIEW(example, 8), CPRIM_VIEW(offsets, 1), CPRIM_VIEW(offsets + 1, 1)})

/* `wanted` is the position, the length and the draft. */
static void check_example(size_t shortest, uint32_t flags, const int32_t wanted[6]) {
    int32_t found[6] = {0};
    const cprim_options options = {.size = sizeof options, .flags = flags};
    ASSERT_OK(cprim_longest_suffix(test_queue(), EXAMPLE, shortest, 3, CPRIM_OUT(found, 1),
                                   CPRIM_OUT(found + 1, 1), CPRIM_OUT(found + 2, 4), &options));
    ASSERT_EQUAL(memcmp(found, wanted, sizeof found), 0);
}

Test(cases, the_example) {
    check_example(1, 0, (int32_t[]){0, 2, 9, 1, 2, 7});
    check_example(1, CPRIM_LATEST, (int32_t[]){3, 2, 7, 1, 2, -1});
    check_example(3, 0, (int32_t[]){8, 0, -1, -1, -1, -1});
    check_example(3, CPRIM_MINUS_ONE, (int32_t[]){-1, 0, -1, -1, -1, -1});
}

Test(cases, no_rows_and_room_that_is_left_over) {
    const int32_t begins[] = {0, 0};
    const int32_t ends[] = {8, 5};
    int32_t drafts[3] = {7, 7, 7};
    for (size_t rows = 0; rows <= 2; rows += 2) {
        const cprim_rows input = {CPRIM_VIEW(example, 8), CPRIM_VIEW(begins, rows),
                                  CPRIM_VIEW(ends, rows)};
        ASSERT_OK(cprim_longest_suffix(test_queue(), input, 1, 3, CPRIM_NO_OUT, CPRIM_NO_OUT,
                                       CPRIM_OUT(drafts, 3), NULL));
        ASSERT_EQUAL(drafts[0], rows == 0 ? 7 : 9);
        ASSERT_EQUAL(drafts[1], rows == 0 ? 7 : 9);
        ASSERT_EQUAL(drafts[2], 7);
    }
}

#define REFUSED(change, fragment)                                                                  \
    do {                                                                                           \
        cprim_rows input = EXAMPLE;                                                                \
        size_t shortest = 1;                                                                       \
        cprim_out positions = CPRIM_OUT(written, 1);                                               \
        cprim_out lengths = CPRIM_OUT(written + 1, 1);                                             \
        cprim_out drafts = CPRIM_OUT(written + 2, 1);                                              \
        cprim_options options = CPRIM_OPTIONS_INIT;                                                \
        (change);                                                                                  \
        ASSERT_REFUSED(cprim_longest_suffix(test_queue(), input, shortest, 3, positions, lengths,  \
                                            drafts, &options),                                     \
                       CPRIM_ERROR_INVALID_VALUE, fragment);                                       \
        ASSERT_EQUAL(written[0] + written[1] + written[2], 21);                                    \
    } while (0)

Test(cases, bad_arguments_write_nothing) {
    int32_t written[3] = {7, 7, 7};
    REFUSED(shortest = 0, "shortest is 0");
    REFUSED(shortest = 4, "shortest is 4 and longest is 3");
    REFUSED(input.items.type = CPRIM_F32, "input.items.type is F32");
    REFUSED(input.items.type = CPRIM_TUPLE(CPRIM_I16, 2), "input.items.type is 2 x I16");
    REFUSED((input.items.stride = 8, input.items.count = 4), "input.items has a stride");
    REFUSED(input.ends.count = 0, "input.ends.count is 0");
    REFUSED(positions.count = 0, "positions.count is 0");
    REFUSED(lengths.type = CPRIM_U8, "lengths.type is U8");
    REFUSED(drafts.type = CPRIM_U32, "drafts.type is U32");
    REFUSED(options.flags = CPRIM_NON_OVERLAPPING, "CPRIM_NON_OVERLAPPING");
    REFUSED(options.compare = CPRIM_GE, "compare");
}

/* Row r counts from 0 to r + 1, over and over. The wider rows are each shared among blocks. */
Test(cases, a_graph_follows_the_tokens_and_the_lengths) {
    enum { ROWS = 2, WIDEST = 70000 };
    static struct batch {
        int32_t begins[ROWS], ends[ROWS], lengths[ROWS], drafts[ROWS], tokens[ROWS * WIDEST];
    } batch;
    test_buffer buffer = test_buffer_new(sizeof batch, 0);
    struct batch *const device = buffer.data;
    for (int32_t width = 70; width <= WIDEST; width *= 1000) {
        const cprim_rows input = {CPRIM_VIEW(device->tokens, (size_t)(ROWS * width)),
                                  CPRIM_VIEW(device->begins, ROWS), CPRIM_VIEW(device->ends, ROWS)};
        test_capture_begin(test_stream());
        ASSERT_OK(cprim_longest_suffix(test_queue(), input, 1, SIZE_MAX, CPRIM_NO_OUT,
                                       CPRIM_OUT(device->lengths, ROWS),
                                       CPRIM_OUT(device->drafts, ROWS), NULL));
        hipGraphExec_t graph = test_capture_end(test_stream());
        for (int32_t step = 1; step <= 4; step++) {
            const int32_t n = step == 4 ? 1 : step * (width / 3);
            for (int32_t row = 0; row < ROWS; row++) {
                batch.begins[row] = row * width;
                batch.ends[row] = row * width + n;
                for (int32_t i = 0; i < n; i++) {
                    batch.tokens[row * width + i] = 100 * step + i % (row + 2);
                }
            }
            test_buffer_write(&buffer, &batch);
            test_replay(graph, test_stream());
            test_buffer_read(&buffer, &batch);
            for (int32_t row = 0; row < ROWS; row++) {
                ASSERT_EQUAL(batch.lengths[row], n == 1 ? 0 : n - (row + 2));
                ASSERT_EQUAL(batch.drafts[row], n == 1 ? -1 : 100 * step + n % (row + 2));
            }
        }
        ASSERT_HIP(hipGraphExecDestroy(graph));
    }
    test_buffer_free(&buffer);
}

Test(cases, a_row_past_4_gib) {
    const size_t bounds[] = {0, ((size_t)1 << 32) + 5000};
    const size_t n = bounds[1];
    if (test_on_host() || test_device_info().memory_bytes < 2 * n) {
        cr_skip_test("this needs a GPU with 8 GiB");
    }
    char *text = NULL;
    ASSERT_OK(cprim_alloc(test_queue(), CPRIM_MEMORY_DEVICE, n, (void **)&text));
    ASSERT_OK(cprim_memset(test_queue(), text, '.', n, NULL));
    ASSERT_OK(cprim_memcpy(test_queue(), text + 7, "0123456789!", 11, NULL));
    ASSERT_OK(cprim_memcpy(test_queue(), text + n - 11, "?0123456789", 11, NULL));
    const cprim_rows input = {CPRIM_VIEW(text, n), CPRIM_VIEW(bounds, 1),
                              CPRIM_VIEW(bounds + 1, 1)};
    size_t found[2] = {0};
    char draft = 0;
    ASSERT_OK(cprim_longest_suffix(test_queue(), input, 1, 99, CPRIM_OUT(found, 1),
                                   CPRIM_OUT(found + 1, 1), CPRIM_OUT(&draft, 1), NULL));
    ASSERT_EQUAL(found[0], 7);
    ASSERT_EQUAL(found[1], 10);
    ASSERT_EQUAL(draft, '!');
    ASSERT_OK(cprim_free(test_queue(), text));
}
