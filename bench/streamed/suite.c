/* Searches of input in pageable host memory, against the vendor's copy of it to the device. Cases
 * are named streamed/CALL/BYTES. Every call has to read all of the input. */
#include "search/inputs.h"

#include <stdlib.h>

enum { KEY_BYTES = 10 };

typedef enum streamed_call { SEARCH, FIND_END, COUNT, FIND_ALL } streamed_call;

typedef struct streamed_case {
    streamed_call call;
    search_case device; /* random bytes that end in the key */
    char *input;        /* the same, in pageable memory */
    size_t *answers;    /* on the device: the result, and find_all's position */
} streamed_case;

static void run_call(void *argument) {
    const streamed_case *const what = argument;
    /* Without its last byte the input has no match, so find_end too reads it all. */
    const cprim_view input =
        CPRIM_VIEW(what->input, what->device.n - (what->call == FIND_END ? 1 : 0));
    const cprim_view key = CPRIM_VIEW_AS(CPRIM_U8, what->device.key, KEY_BYTES);
    const cprim_out result = CPRIM_OUT(what->answers, 1);
    cprim_options greedy = CPRIM_OPTIONS_INIT;
    greedy.flags = CPRIM_NON_OVERLAPPING;
    switch (what->call) {
    case SEARCH:
        bench_ok(cprim_search(bench.queue, input, key, result, NULL));
        break;
    case FIND_END:
        bench_ok(cprim_find_end(bench.queue, input, key, result, NULL));
        break;
    case COUNT:
        bench_ok(cprim_count(bench.queue, input, key, result, NULL));
        break;
    default:
        bench_ok(cprim_find_all(bench.queue, input, key, CPRIM_OUT(what->answers + 1, 1), result,
                                &greedy));
    }
}

static void run_copy(void *argument) {
    const streamed_case *const what = argument;
    bench_hip(hipMemcpyAsync(what->device.input, what->input, what->device.n, hipMemcpyDefault,
                             bench.stream));
}

static void measure(streamed_case *what, double copy_us) {
    const size_t n = what->device.n;
    const size_t expected[] = {
        [SEARCH] = n - KEY_BYTES, [FIND_END] = n - 1, [COUNT] = 1, [FIND_ALL] = 1};
    size_t answers[2] = {0, 0};
    bench_copy(what->answers, answers, sizeof answers);
    const bench_figure figures[] = {{"cprim", bench_time(run_call, what), false},
                                    {"pageable copy", copy_us, false}};
    bench_copy(answers, what->answers, sizeof answers);
    bench_expect(answers[0] == expected[what->call], "cprim gave %zu, not %zu", answers[0],
                 expected[what->call]);
    bench_expect(what->call != FIND_ALL || answers[1] == n - KEY_BYTES, "cprim listed %zu, not %zu",
                 answers[1], n - KEY_BYTES);
    bench_record(n, figures, COUNT_OF(figures));
}

static void run_size(size_t bytes) {
    static const char *const names[] = {"search", "find_end", "count", "find_all"};
    streamed_case what = {.device = {.type = CPRIM_U8, .n = bytes, .m = KEY_BYTES}};
    double copy_us = 0;
    for (; what.call <= FIND_ALL; what.call++) {
        if (!bench_begin_case("streamed/%s/%zu", names[what.call], bytes)) {
            continue;
        }
        if (what.input == NULL) {
            what.input = bench_malloc(bytes);
            what.device.input = bench_device_alloc(bytes);
            what.device.key = bench_device_alloc(KEY_BYTES);
            what.answers = bench_device_alloc(2 * sizeof *what.answers);
            bench_hip(launch_make_input(&what.device, &(input_recipe){FAMILY_RANDOM, 0, 0}));
            bench_copy(what.input, what.device.input, bytes);
            copy_us = bench_time(run_copy, &what);
        }
        measure(&what, copy_us);
    }
    free(what.input);
    bench_device_free(what.device.input);
    bench_device_free(what.device.key);
    bench_device_free(what.answers);
}

void bench_streamed(void) {
    for (size_t share = 64; share >= 1; share /= 8) {
        run_size(bench.bytes / share);
    }
}
