/* Bad arguments, a motif's life, and the extremes. */
#include "search/common/stream.h"
#include "support/support.h"

#include <stdlib.h>

static cprim_motif *new_motif(const char *text, uint32_t mismatches) {
    cprim_motif *motif = NULL;
    ASSERT_OK(cprim_motif_create(text, CPRIM_SYNTAX_TEXT, mismatches, &motif));
    return motif;
}

Test(cases, handles) {
    cprim_motif *motif = NULL;
    size_t length = 0;
    ASSERT_REFUSED(cprim_motif_create("a", CPRIM_SYNTAX_TEXT, 0, NULL), CPRIM_ERROR_NULL_POINTER,
                   "motif");
    ASSERT_REFUSED(cprim_motif_create(NULL, CPRIM_SYNTAX_TEXT, 0, &motif), CPRIM_ERROR_NULL_POINTER,
                   "text");
    const int unknown = CPRIM_SYNTAX_DNA_REVERSE + (int)test_effort();
    ASSERT_REFUSED(cprim_motif_create("a", (cprim_syntax)unknown, 0, &motif),
                   CPRIM_ERROR_INVALID_ENUM, "syntax");
    ASSERT_REFUSED(cprim_motif_length(NULL, &length), CPRIM_ERROR_NULL_HANDLE, "motif");
    ASSERT_OK(cprim_motif_destroy(NULL));
    motif = new_motif("a", 0);
    ASSERT_REFUSED(cprim_motif_length(motif, NULL), CPRIM_ERROR_NULL_POINTER, "length");
    ASSERT_OK(cprim_motif_destroy(motif));
}

#define REFUSED(change, status, fragment)                                                          \
    do {                                                                                           \
        const cprim_motif *motif = made;                                                           \
        cprim_view input = CPRIM_VIEW(text, 256);                                                  \
        cprim_out positions = CPRIM_OUT(written, 2);                                               \
        cprim_out mismatches = CPRIM_OUT(written + 2, 2);                                          \
        cprim_out total = CPRIM_OUT(written + 4, 1);                                               \
        cprim_options options = CPRIM_OPTIONS_INIT;                                                \
        (change);                                                                                  \
        ASSERT_REFUSED(cprim_motif_find_all(test_queue(), input, motif, positions, mismatches,     \
                                            total, &options),                                      \
                       status, fragment);                                                          \
        ASSERT_EQUAL(written[0] + written[2] + written[4], 21);                                    \
    } while (0)

Test(cases, bad_arguments_write_nothing) {
    const cprim_status bad = CPRIM_ERROR_INVALID_VALUE;
    _Alignas(8) char text[257] = "";
    uint64_t written[5] = {7, 7, 7, 7, 7};
    memset(text, 'a', 256);
    cprim_motif *const made = new_motif(text, 256);
    REFUSED(motif = NULL, CPRIM_ERROR_NULL_HANDLE, "motif");
    REFUSED(input.data = NULL, CPRIM_ERROR_NULL_POINTER, "input");
    REFUSED(input = CPRIM_VIEW_AS(CPRIM_U16, text, 9), bad, "input.type is U16");
    REFUSED((input.stride = 2, input.count = 9), bad, "input has a stride");
    REFUSED(positions.type = CPRIM_U16, bad, "positions.type");
    REFUSED(total.count = 0, bad, "total.count");
    REFUSED(mismatches.count = 1, bad, "mismatches.count is 1");
    REFUSED(mismatches.type = CPRIM_F32, bad, "mismatches.type is F32");
    REFUSED(mismatches.type = CPRIM_U8, bad, "cannot hold 256");
    REFUSED(options.compare = CPRIM_NE, bad, "compare");
    REFUSED(options.flags = CPRIM_LATEST, bad, "CPRIM_LATEST");
    REFUSED(options.flags = CPRIM_MINUS_ONE, bad, "CPRIM_MINUS_ONE");
    ASSERT_OK(cprim_motif_destroy(made));
}

/* With 255 classes, the tables travel in several parts. */
Test(cases, a_graph_outlives_its_motif_and_sees_new_input) {
    char bytes[600] = "";
    char text[4 * 255 + 1];
    for (size_t i = 0; i < 255; i++) {
        memcpy(text + 4 * i,
               (char[]){'\\', 'x', "0123456789abcdef"[(i + 1) / 16],
                        "0123456789abcdef"[(i + 1) % 16], '\0'},
               5);
    }
    test_buffer input = test_buffer_new(sizeof bytes, 3);
    test_buffer out = test_buffer_new(3 * sizeof(uint32_t), 0);
    uint32_t *const to = out.data;
    cprim_motif *const motif = new_motif(text, 2);
    test_capture_begin(test_stream());
    ASSERT_OK(cprim_motif_find_all(test_queue(), CPRIM_VIEW_AS(CPRIM_U8, input.data, sizeof bytes),
                                   motif, CPRIM_OUT(to, 1), CPRIM_OUT(to + 1, 1),
                                   CPRIM_OUT(to + 2, 1), NULL));
    ASSERT_OK(cprim_motif_destroy(motif));
    hipGraphExec_t graph = test_capture_end(test_stream());
    for (size_t wrong = 0; wrong <= 2; wrong++) {
        memset(bytes, 0, sizeof bytes);
        for (size_t i = 0; i < 255 - wrong; i++) {
            bytes[100 * wrong + i] = (char)(i + 1);
        }
        uint32_t found[3];
        test_buffer_write(&input, bytes);
        test_replay(graph, test_stream());
        test_buffer_read(&out, found);
        ASSERT_EQUAL(found[0], 100 * wrong);
        ASSERT_EQUAL(found[1], wrong);
        ASSERT_EQUAL(found[2], 1);
    }
    ASSERT_HIP(hipGraphExecDestroy(graph));
    test_buffer_free(&input);
    test_buffer_free(&out);
}

Test(cases, streamed_into_pageable_outputs) {
    const size_t n = CPRIM_STREAMED_INPUT_BYTES;
    const size_t cut = CPRIM_SMALLEST_PIECE_BYTES;
    char *const text = memset(test_malloc(n), '.', n);
    text[cut - 2] = text[n - 3] = 'a';
    text[cut] = text[n - 1] = 'c';
    text[n - 2] = 'b';
    size_t positions[3] = {7, 7, 7};
    uint8_t mismatches[3] = {7, 7, 7};
    size_t total = 0;
    cprim_motif *const motif = new_motif("abc", 1);
    ASSERT_OK(cprim_motif_find_all(test_queue(), CPRIM_VIEW(text, n), motif,
                                   CPRIM_OUT(positions, 3), CPRIM_OUT(mismatches, 3),
                                   CPRIM_OUT(&total, 1), NULL));
    ASSERT_EQUAL(total, 2);
    ASSERT_EQUAL(memcmp(positions, (size_t[]){cut - 2, n - 3, 7}, sizeof positions), 0);
    ASSERT_EQUAL(memcmp(mismatches, (uint8_t[]){1, 0, 7}, sizeof mismatches), 0);
    ASSERT_OK(cprim_motif_destroy(motif));
    free(text);
}

Test(cases, positions_past_4_gib) {
    const size_t n = ((size_t)1 << 32) + 5000;
    if (test_on_host() || test_device_info().memory_bytes < 2 * n) {
        cr_skip_test("this needs a GPU with 8 GiB");
    }
    char *text = NULL;
    ASSERT_OK(cprim_alloc(test_queue(), CPRIM_MEMORY_DEVICE, n, (void **)&text));
    ASSERT_OK(cprim_memset(test_queue(), text, '.', n, NULL));
    ASSERT_OK(cprim_memcpy(test_queue(), text + n - 3, "abc", 3, NULL));
    for (uint32_t allowed = 0; allowed <= 1; allowed++) {
        size_t found[3] = {0};
        cprim_motif *const motif = new_motif(allowed == 0 ? "a?c" : "axc", allowed);
        ASSERT_OK(cprim_motif_find_all(test_queue(), CPRIM_VIEW(text, n), motif,
                                       CPRIM_OUT(found, 1), CPRIM_OUT(found + 1, 1),
                                       CPRIM_OUT(found + 2, 1), NULL));
        ASSERT_EQUAL(memcmp(found, (size_t[]){n - 3, allowed, 1}, sizeof found), 0);
        ASSERT_OK(cprim_motif_destroy(motif));
    }
    ASSERT_OK(cprim_free(test_queue(), text));
}
