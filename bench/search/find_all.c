/* Every match: in text, and where every start matches. */
#include "measure.h"

#include <stdlib.h>
#include <string.h>

typedef struct listing {
    cprim_view input, key;
    uint64_t *output; /* the total, and then the positions */
    size_t room;      /* 0 counts */
    uint32_t flags;
} listing;

static void run(void *argument) {
    const listing *const self = argument;
    const cprim_out total = CPRIM_OUT(self->output, 1);
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.flags = self->flags;
    bench_ok(self->room == 0
                 ? cprim_count(bench.queue, self->input, self->key, total, &options)
                 : cprim_find_all(bench.queue, self->input, self->key,
                                  CPRIM_OUT(self->output + 1, self->room), total, &options));
}

/* `expected` is laid out as the output is. */
static void measure(void *input, void *device_key, const char *key, uint32_t flags,
                    const uint64_t *expected, size_t room) {
    const size_t bytes = (room + 1) * sizeof *expected;
    listing self = {CPRIM_VIEW_AS(CPRIM_U8, input, bench.bytes),
                    CPRIM_VIEW_AS(CPRIM_U8, device_key, strlen(key)), bench_device_alloc(bytes),
                    room, flags};
    bench_copy(device_key, key, strlen(key));
    const double us = bench_time(run, &self);
    const bench_figure figures[] = {
        {"cprim", us, false},
        {"R", bench_read_time(input, bench.bytes), false},
        {"output", room > 0 ? bench_read_time(self.output, bytes) : 0, false}};
    uint64_t *const got = bench_malloc(bytes);
    bench_copy(got, self.output, bytes);
    bench_expect(memcmp(got, expected, bytes) == 0, "the total or a position is wrong");
    bench_record(bench.bytes, figures, COUNT_OF(figures));
    free(got);
    bench_device_free(self.output);
}

/* In the text as fill_with() repeats it. `positions` may be NULL. */
static size_t find_on_host(const contents *text, const char *key, uint64_t *positions) {
    const size_t m = strlen(key);
    size_t count = 0;
    for (size_t copy = 0; copy < bench.bytes; copy += text->size) {
        for (const char *at = text->bytes;
             (at = memchr(at, *key, text->size - (size_t)(at - text->bytes))) != NULL; at++) {
            const size_t offset = (size_t)(at - text->bytes);
            size_t j = 1;
            while (j < m && key[j] == text->bytes[(offset + j) % text->size]) {
                j++;
            }
            if (j == m && copy + offset + m <= bench.bytes) {
                if (positions != NULL) {
                    positions[count] = copy + offset;
                }
                count++;
            }
        }
    }
    return count;
}

static void run_text(const char *name, const char *word, bool lists, void *input, void *key) {
    if (!bench_begin_case("%s/text/%s", lists ? "find_all" : "count", name) ||
        bench_text()->size == 0) {
        return;
    }
    fill_with(input, bench_text());
    const size_t count = find_on_host(bench_text(), word, NULL);
    const size_t room = lists ? count : 0;
    uint64_t *const expected = bench_malloc((room + 1) * sizeof *expected);
    expected[0] = lists ? find_on_host(bench_text(), word, expected + 1) : count;
    bench_note("The text has %zu matches of the %s.", count, name);
    measure(input, key, word, 0, expected, room);
    free(expected);
}

static void run_constant(size_t m, size_t room, void *input, void *key) {
    if (!bench_begin_case("%s/non-overlapping/%zu", room == 0 ? "count" : "find_all", m)) {
        return;
    }
    char *const letters = bench_malloc(m + 1);
    memset(letters, 'a', m);
    letters[m] = '\0';
    uint64_t *const expected = bench_malloc((room + 1) * sizeof *expected);
    expected[0] = bench.bytes / m;
    for (size_t i = 0; i < room; i++) {
        expected[i + 1] = i * m;
    }
    bench_hip(hipMemsetAsync(input, 'a', bench.bytes, bench.stream));
    measure(input, key, letters, CPRIM_NON_OVERLAPPING, expected, room);
    free(expected);
    free(letters);
}

void bench_find_all(void *input, void *key) {
    run_text("rare-word", "Fibonacci", true, input, key);
    run_text("short-rare-word", "Fibonacc", true, input, key);
    run_text("newline", "\n", true, input, key);
    run_text("space", " ", true, input, key);
    run_text("parenthesis", "(", true, input, key);
    run_text("self", "self.", true, input, key);
    run_text("return", "return ", false, input, key);
    run_text("8-spaces", "        ", false, input, key);
    run_text("indented-return", "                return", false, input, key);
    run_constant(2, 0, input, key);
    run_constant(2, 1000, input, key);
    run_constant(1000, 0, input, key);
}
