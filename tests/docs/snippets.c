/* Runs the manual's snippets of C. Each test declares what its snippet uses, includes it, and
 * checks what it has done. */
#include "snippets.h"

#include "support/support.h"

#include <criterion/redirect.h>
#include <math.h>
#include <stdio.h>

static test_buffer buffers[8];
static size_t buffer_count;

/* A copy on the device, which lasts until finish(). */
static void *on_device(const void *contents, size_t bytes) {
    cr_assert(buffer_count < COUNT_OF(buffers));
    buffers[buffer_count] = test_buffer_from(contents, bytes, 0);
    return buffers[buffer_count++].data;
}
#define ON_DEVICE(array) on_device(array, sizeof(array))

static void download(void *to, const void *from, size_t bytes) {
    ASSERT_HIP(hipDeviceSynchronize());
    ASSERT_HIP(hipMemcpy(to, from, bytes, hipMemcpyDefault));
}

/* The snippets leave their statuses unchecked, but any failure leaves its sentence. */
static void finish(void) {
    cr_assert_str_empty(cprim_last_error(), "%s", cprim_last_error());
    while (buffer_count > 0) {
        test_buffer_free(&buffers[--buffer_count]);
    }
}

static const int numbers[] = {1, 5, -2, 7, 4, 9};
static const int wanted[] = {7, 4};
enum { WANTED_AT = 3 };

Test(manual, search, .init = cr_redirect_stdout) {
    cprim_queue *queue = test_queue();
    const char text[] = "hay needle hay";
    const char *d_text = ON_DEVICE(text);
    const size_t n = strlen(text);
    size_t at = 0;
#include "search.inc"
    (void)fflush(stdout);
    cr_assert_stdout_eq_str("found at 4\n");
    finish();
}

static void assert_view_has(cprim_view view, const void *items, size_t count) {
    unsigned char got[128];
    const size_t bytes = count * cprim_type_size(view.type);
    const size_t offsets[] = {0, 1, 2, 3, 4, 5, 6, 7};
    cr_assert(count <= COUNT_OF(offsets) && count <= view.count && bytes <= sizeof got);
    ASSERT_OK(cprim_gather(test_queue(), view, CPRIM_VIEW(offsets, count),
                           CPRIM_OUT_AS(view.type, got, count), NULL));
    cr_assert_arr_eq(got, items, bytes);
}

Test(manual, views) {
    int matrix[4 * 8];
    for (size_t i = 0; i < COUNT_OF(matrix); i++) {
        matrix[i] = (int)i;
    }
    const int indices[] = {2, 0};
    const uint16_t one_and_two[] = {0x3c00, 0x4000};
    const int *d_input = ON_DEVICE(matrix);
    const int *d_key = ON_DEVICE(indices);
    const char *d_text = ON_DEVICE(one_and_two);
    const size_t n = 4;
    const size_t m = COUNT_OF(indices);
#include "views.inc"
    assert_view_has(column, (int[]){3, 11, 19, 27}, 4);
    assert_view_has(backwards, (int[]){3, 2, 1, 0}, 4);
    assert_view_has(picked, (int[]){2, 0}, 2);
    assert_view_has(pairs, (int[]){0, 1, 2, 3}, 2);
    float sum = 0;
    ASSERT_OK(cprim_reduce(test_queue(), halves, CPRIM_ADD, CPRIM_OUT(&sum, 1), NULL));
    cr_assert(sum == 3);
    finish();
}

Test(manual, options_and_scratch) {
    cprim_queue *queue = test_queue();
    const cprim_view input = CPRIM_VIEW(numbers, COUNT_OF(numbers));
    const int least[] = {3, 8};
    const cprim_view key = CPRIM_VIEW(least, 2);
    size_t at = 0;
    const cprim_out position = CPRIM_OUT(&at, 1);
#include "options.inc"
    ASSERT_EQUAL(at, 4);

    at = 0;
#include "scratch.inc"
    ASSERT_EQUAL(at, 4);
    cr_assert_not_null(options.scratch);
    ASSERT_HIP(hipFree(options.scratch));
    finish();
}

Test(manual, pipeline) {
    cprim_queue *queue = test_queue();
    const int items[] = {3, -5, 0, 100000};
    const size_t n = COUNT_OF(items);
    const int *d_input = ON_DEVICE(items);
    int *d_kept = ON_DEVICE(items);
    int64_t *d_squares = ON_DEVICE(((int64_t[]){1, 1, 1, 1}));
    uint64_t *d_count = ON_DEVICE((uint64_t[]){0});
#include "pipeline.inc"
    ASSERT_EQUAL(sum, 10000000009);
    finish();
}

Test(manual, keys) {
    cprim_queue *queue = test_queue();
#include "keys.inc"
    cr_assert(counts[0] == 2 && counts[1] == 1 && counts[2] == 3);
    finish();
}

Test(manual, prompt_lookup) {
    cprim_queue *queue = test_queue();
    const int tokens[] = {1, 2, 9, 8, 1, 2, /* and a sequence that repeats nothing */ 4, 5, 6};
    const size_t n = COUNT_OF(tokens);
    const size_t count = 2;
    int drafts[2 * 8] = {0};
    const int *d_tokens = ON_DEVICE(tokens);
    const int *d_begins = ON_DEVICE(((int[]){0, 6}));
    const int *d_ends = ON_DEVICE(((int[]){6, 9}));
    int *d_drafts = ON_DEVICE(drafts);
#include "prompt_lookup.inc"
    download(drafts, d_drafts, sizeof drafts);
    const int expected[] = {9, 8, 1, 2, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    cr_assert_arr_eq(drafts, expected, sizeof expected);
    finish();
}

/* The next three snippets name device 0, which need not be test_device(). So their operands are in
 * host memory. */

Test(manual, wrap) {
    cprim_context *context = test_context();
    hipStream_t stream = NULL;
    ASSERT_HIP(hipSetDevice(0));
    ASSERT_HIP(hipStreamCreateWithFlags(&stream, hipStreamDefault));
    cprim_queue *queue = NULL;
    const cprim_view input = CPRIM_VIEW(numbers, COUNT_OF(numbers));
    const cprim_view key = CPRIM_VIEW(wanted, COUNT_OF(wanted));
    size_t at = 0;
    const cprim_out position = CPRIM_OUT(&at, 1);
#include "wrap.inc"
    ASSERT_EQUAL(at, WANTED_AT);
    ASSERT_HIP(hipStreamDestroy(stream));
    finish();
}

Test(manual, events) {
    cprim_context *context = test_context();
    cprim_queue *queue = NULL;
    const size_t n = 64;
    char *d_text = NULL;
    ASSERT_HIP(hipHostMalloc((void **)&d_text, n, hipHostMallocPortable | hipHostMallocCoherent));
    memset(d_text, 0, n);
    const cprim_view key = CPRIM_VIEW("ba", 2);
    size_t at = 0;
    const cprim_out position = CPRIM_OUT(&at, 1);
#include "events.inc"
    ASSERT_EQUAL(at, 1);
    cr_assert(ns > 0);
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_HIP(hipHostFree(d_text));
    finish();
}

Test(manual, from_rocprim) {
    cprim_context *context = test_context();
    hipStream_t stream = NULL;
    cprim_queue *queue = NULL;
    const int *d_input = numbers;
    const int *d_key = wanted;
    const size_t n = COUNT_OF(numbers);
    const size_t m = COUNT_OF(wanted);
    size_t d_output[] = {0};
#include "from_rocprim.inc"
    ASSERT_EQUAL(d_output[0], WANTED_AT);
    ASSERT_OK(cprim_queue_destroy(queue));
    finish();
}

Test(manual, predicate) {
    cprim_queue *queue = test_queue();
    cprim_options options = CPRIM_OPTIONS_INIT;
    const int *d_input = ON_DEVICE(numbers);
    const int *d_key = ON_DEVICE(wanted);
    const size_t n = COUNT_OF(numbers);
    const size_t m = COUNT_OF(wanted);
    size_t at = 0;
    const cprim_out position = CPRIM_OUT(&at, 1);
#include "use_predicate.inc"
    ASSERT_EQUAL(at, 1); /* 5 is odd and -2 is even, as 7 and 4 are */
    finish();
}

Test(manual, motif_set) {
    cprim_queue *queue = test_queue();
    const char genome[] = "TT"
                          "CCATTCTTCTTCTGCTCGGACTC" /* the other strand */
                          "GAGTCCGAGCAGAAGAAGATAGG" /* one mismatch */
                          "GAGTCCGAGCAGAAGAAGTTAGG" /* two */
                          "GAGTCCGAGCAGAAGAAGAAAGC" /* no PAM */;
    const char *d_genome = ON_DEVICE(genome);
    const size_t n = strlen(genome);
#include "motif_set.inc"
    ASSERT_EQUAL(found, 2);
    cr_assert(sites[0] == 2 && which[0] == 1 && sites[1] == 25 && which[1] == 0);
    finish();
}

Test(manual, smooth) {
    float values[2 * SNIPPET_THREADS] = {[100] = 9, [SNIPPET_THREADS] = 9};
    float *d_values = ON_DEVICE(values);
    ASSERT_HIP(launch_smooth(2, d_values, 2));
    download(values, d_values, sizeof values);
    const float expected[COUNT_OF(values)] = {[98] = 1, 2, 3, 2, 1, [SNIPPET_THREADS] = 5, 3, 1};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        ASSERT_EQUAL(lroundf(1000 * values[i]), lroundf(1000 * expected[i]));
    }
    finish();
}

Test(manual, pack) {
    char slots[2 * SNIPPET_THREADS][16];
    char records[2 * SNIPPET_THREADS][11] = {{0}};
    test_random_bytes(&(uint64_t){1}, slots, sizeof slots);
    char *d_records = ON_DEVICE(records);
    ASSERT_HIP(launch_pack(2, d_records, ON_DEVICE(slots)));
    download(records, d_records, sizeof records);
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        ASSERT_EQUAL(memcmp(records[i], slots[i], sizeof records[i]), 0);
    }
    finish();
}
