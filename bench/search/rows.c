/* Rows of text, and rows of tokens. */
#include "letters.h"
#include "measure.h"

#include <stdlib.h>
#include <string.h>

/* On the host. `bounds` has the rows' begins, their ends, and the same two for the keys. */
typedef struct table {
    cprim_view items, key_items;
    size_t rows, keys;
    uint64_t *bounds;
} table;

typedef struct timed {
    cprim_rows input, keys;
    cprim_out positions;
} timed;

static void run(void *argument) {
    const timed *const self = argument;
    bench_ok(cprim_search_rows(bench.queue, self->input, self->keys, self->positions, NULL));
}

static uint64_t search_on_host(const table *self, size_t row) {
    const uint64_t *const key = self->bounds + 2 * self->rows + (self->keys == 1 ? 0 : row);
    const size_t size = cprim_type_size(self->items.type);
    const char *const items = (const char *)self->items.data + self->bounds[row] * size;
    const char *const key_items = (const char *)self->key_items.data + *key * size;
    const size_t n = self->bounds[self->rows + row] - self->bounds[row];
    const size_t m = key[self->rows] - *key;
    for (const char *at = items;
         (at = memchr(at, *key_items, n * size - (size_t)(at - items))) != NULL; at++) {
        const size_t offset = (size_t)(at - items);
        if (offset % size == 0 && offset / size + m <= n && memcmp(at, key_items, m * size) == 0) {
            return offset / size;
        }
    }
    return n;
}

/* The items are on the device already. */
static void measure(const table *self, const void *items, const void *key_items) {
    const size_t rows = self->rows;
    const size_t bytes = self->items.count * cprim_type_size(self->items.type);
    uint64_t *const bounds = bench_device_alloc(5 * rows * sizeof *bounds);
    bench_copy(bounds, self->bounds, 4 * rows * sizeof *bounds);
    timed call = {{self->items, CPRIM_VIEW(bounds, rows), CPRIM_VIEW(bounds + rows, rows)},
                  {self->key_items, CPRIM_VIEW(bounds + 2 * rows, self->keys),
                   CPRIM_VIEW(bounds + 3 * rows, self->keys)},
                  CPRIM_OUT(bounds + 4 * rows, rows)};
    call.input.items.data = items;
    call.keys.items.data = key_items;
    const bench_figure figures[] = {{"cprim", bench_time(run, &call), false},
                                    {"R", bench_read_time(items, bytes), false}};
    uint64_t *const got = bench_malloc(rows * sizeof *got);
    bench_copy(got, call.positions.data, rows * sizeof *got);
    size_t wrong = 0;
    for (size_t row = 0; row < rows; row++) {
        wrong += got[row] != search_on_host(self, row) ? 1 : 0;
    }
    bench_expect(wrong == 0, "%zu rows have the wrong position", wrong);
    bench_record(bytes, figures, COUNT_OF(figures));
    free(got);
    bench_device_free(bounds);
}

static void run_text(const char *name, bool one_huge, bool key_each, void *input, void *key) {
    if (!bench_begin_case("rows/%s", name) || bench_text()->size == 0) {
        return;
    }
    const size_t most_rows = 2000000 * (bench.bytes >> 20) / 1024;
    const size_t rows = one_huge ? most_rows / 2 : most_rows;
    const char word[] = "import";
    char *const text = bench_malloc(bench.bytes);
    fill_with(input, bench_text());
    bench_copy(text, input, bench.bytes);
    bench_copy(key, word, strlen(word));
    table self = {CPRIM_VIEW(text, 0), CPRIM_VIEW(word, strlen(word)), rows, key_each ? rows : 1,
                  bench_malloc(4 * rows * sizeof(uint64_t))};
    uint64_t random = 1;
    for (size_t row = 0; row < rows; row++) {
        const size_t length =
            one_huge && row == rows / 2 ? 528 * rows : 32 + next_random(&random) % 993;
        self.bounds[row] = self.items.count;
        self.items.count =
            self.items.count + length < bench.bytes ? self.items.count + length : bench.bytes;
        self.bounds[rows + row] = self.items.count;
        self.bounds[2 * rows + row] = 0;
        self.bounds[3 * rows + row] = strlen(word);
    }
    measure(&self, input, key);
    free(self.bounds);
    free(text);
}

/* Random bytes in rows of one length, with 12-byte keys of which every other is in its row. With
 * a `spacing` above 1, most items are in no row, and the rows share a key. */
static void run_random(size_t length, size_t spacing, void *input) {
    enum { KEY = 12 };
    if (!bench_begin_case("rows/random-%s/%zu", spacing == 1 ? "key-each" : "scattered", length)) {
        return;
    }
    const size_t rows = bench.bytes / length / spacing;
    uint64_t *const words = bench_malloc(bench.bytes);
    char *const keys = bench_malloc(rows * KEY);
    table self = {CPRIM_VIEW((char *)words, bench.bytes), CPRIM_VIEW(keys, rows * KEY), rows,
                  spacing == 1 ? rows : 1, bench_malloc(4 * rows * sizeof(uint64_t))};
    uint64_t random = 1;
    for (size_t i = 0; i < bench.bytes / sizeof *words; i++) {
        words[i] = next_random(&random);
    }
    for (size_t row = 0; row < rows; row++) {
        self.bounds[row] = row * length * spacing;
        self.bounds[rows + row] = self.bounds[row] + length;
        self.bounds[2 * rows + row] = row * KEY;
        self.bounds[3 * rows + row] = (row + 1) * KEY;
        memcpy(keys + row * KEY,
               (char *)words + self.bounds[row] + next_random(&random) % (length - KEY + 1), KEY);
        ((unsigned char *)keys)[row * KEY + KEY / 2] ^= (unsigned char)(row % 2);
    }
    void *const device_keys = bench_device_alloc(rows * KEY);
    bench_copy(input, words, bench.bytes);
    bench_copy(device_keys, keys, rows * KEY);
    measure(&self, input, device_keys);
    bench_device_free(device_keys);
    free(self.bounds);
    free(keys);
    free(words);
}

/* Each row's key is its own last three tokens, as in prompt lookup. */
static void run_tokens(void *input) {
    enum { LENGTH = 50000, MOST_ROWS = 256 };
    const size_t fitting = bench.bytes / sizeof(int32_t) / LENGTH;
    const size_t rows = fitting < MOST_ROWS ? fitting : MOST_ROWS;
    if (!bench_begin_case("rows/tokens")) {
        return;
    }
    int32_t *const tokens = bench_malloc(rows * LENGTH * sizeof *tokens);
    uint64_t bounds[4 * MOST_ROWS];
    uint64_t random = 1;
    for (size_t i = 0; i < rows * LENGTH; i++) {
        tokens[i] = (int32_t)(next_random(&random) % 50000);
    }
    for (size_t row = 0; row < rows; row++) {
        bounds[row] = row * LENGTH;
        bounds[rows + row] = bounds[3 * rows + row] = (row + 1) * LENGTH;
        bounds[2 * rows + row] = (row + 1) * LENGTH - 3;
    }
    bench_copy(input, tokens, rows * LENGTH * sizeof *tokens);
    const cprim_view items = CPRIM_VIEW(tokens, rows * LENGTH);
    measure(&(table){items, items, rows, rows, bounds}, input, input);
    free(tokens);
}

void bench_search_rows(void *input, void *key) {
    run_text("short", false, false, input, key);
    run_text("one-huge", true, false, input, key);
    run_text("short-key-each", false, true, input, key);
    run_text("one-huge-key-each", true, true, input, key);
    const size_t lengths[] = {32, 256, 300, 5000, 70001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        run_random(lengths[i], 1, input);
    }
    run_random(300, 100, input);
    run_tokens(input);
}
