/* Sums of floats have the same bits everywhere, and a small error at any length. */
#include "trial.h"

#include <math.h>

enum { COUNT = 250001, FEW = 100003, ROWS = 60, CALLS = 6 };

typedef struct sums {
    trial memory;
    cprim_view items, keys;
    cprim_rows rows;
    cprim_out output;
} sums;

/* The items start `offset` items past an aligned address. Their sums are not exact. */
static sums sums_new(cprim_type type, size_t offset) {
    sums self = {.memory = trial_new(7, "type %u at offset %zu", type, offset)};
    trial *const memory = &self.memory;
    memory->is_plain = true;
    const column items = new_column(memory, type, offset + COUNT);
    const column keys = new_column(memory, CPRIM_U32, COUNT);
    const column offsets = new_column(memory, CPRIM_U32, ROWS + 1);
    for (size_t i = 0; i < COUNT; i++) {
        set(items, offset + i,
            ldexpl((number)below(memory, 2000001) - 1e6L, -20 - (int)(i % 9)) / 3);
        set_bits(keys, i, (size_t)sqrt((double)i / 100));
    }
    for (size_t row = 0; row <= ROWS; row++) {
        set_bits(offsets, row, row * row * row * COUNT / (ROWS * ROWS * ROWS));
    }
    const size_t skipped = offset * size_of(type);
    const uint32_t *const bounds = view_of(memory, offsets).data;
    self.items = CPRIM_VIEW_AS(type, (const char *)view_of(memory, items).data + skipped, COUNT);
    self.keys = view_of(memory, keys);
    self.rows = (cprim_rows){self.items, CPRIM_VIEW(bounds, ROWS), CPRIM_VIEW(bounds + 1, ROWS)};
    self.output = CPRIM_OUT_AS(type, (char *)view_of(memory, items).data + skipped, COUNT);
    return self;
}

/* Of all that the call writes. */
static uint64_t hash_of_call(const sums *self, size_t call) {
    static uint64_t words[COUNT];
    cprim_queue *const queue = test_queue();
    const cprim_out out = self->output;
    const size_t written =
        (size_t[CALLS]){1, COUNT, self->rows.begins.count, COUNT, 51, COUNT}[call];
    ASSERT_OK(call == 0   ? cprim_reduce(queue, self->items, CPRIM_ADD, out, NULL)
              : call == 1 ? cprim_scan(queue, self->items, CPRIM_ADD, out, CPRIM_NO_OUT, NULL)
              : call == 2 ? cprim_reduce_rows(queue, self->rows, CPRIM_ADD, out, NULL)
              : call == 3 ? cprim_scan_rows(queue, self->rows, CPRIM_ADD, out, NULL)
              : call == 4
                  ? cprim_reduce_by_key(queue, self->keys, self->items, CPRIM_ADD, CPRIM_NO_OUT,
                                        out, CPRIM_NO_OUT, NULL)
                  : cprim_scan_by_key(queue, self->keys, self->items, CPRIM_ADD, out, NULL));
    const size_t bytes = written * size_of(out.type);
    words[(bytes - 1) / 8] = 0;
    ASSERT_OK(cprim_memcpy(queue, words, out.data, bytes, NULL));
    uint64_t hash = 0;
    for (size_t i = 0; i * 8 < bytes; i++) {
        hash ^= words[i];
        hash = test_random(&hash);
    }
    return hash;
}

static uint64_t hash_of_even_rows(sums *self, size_t count, size_t pitch, size_t length) {
    const column begins = new_column(&self->memory, CPRIM_U32, count);
    const column ends = new_column(&self->memory, CPRIM_U32, count);
    for (size_t row = 0; row < count; row++) {
        set_bits(begins, row, row * pitch);
        set_bits(ends, row, row * pitch + length);
    }
    self->rows =
        (cprim_rows){self->items, view_of(&self->memory, begins), view_of(&self->memory, ends)};
    const uint64_t reduced = hash_of_call(self, 2);
    return reduced * 31 + hash_of_call(self, 3);
}

/* Of each way that a call may take. */
static uint64_t hash_of_all(sums *self) {
    uint64_t hash = 0;
    for (size_t call = 0; call < CALLS; call++) {
        hash = hash * 31 + hash_of_call(self, call);
    }
    hash = hash * 31 + hash_of_even_rows(self, 2000, 103, 100);
    self->items.count = self->keys.count = FEW;
    hash = hash * 31 + hash_of_even_rows(self, 200, 100, 100);
    hash = hash * 31 + hash_of_call(self, 4);
    return hash * 31 + hash_of_call(self, 5);
}

/* Every platform and width of wave must give these. They change only with the order of additions.
 */
Test(floats, have_the_same_bits_everywhere) {
    const uint64_t wanted[] = {0xfcd0b5f7b4296c32, 0xf48e54fd0e5ff6b7, 0xac16f1d03f9304bd,
                               0x46a5ce771b3287c1};
    for (cprim_type type = CPRIM_F16; type <= CPRIM_F64; type++) {
        for (size_t offset = 0; offset < 2; offset++) {
            sums self = sums_new(type, offset);
            ASSERT_EQUAL(hash_of_all(&self), wanted[type - CPRIM_F16]);
            trial_end(&self.memory);
        }
    }
}

Test(floats, have_the_same_bits_beside_a_busy_stream) {
    const size_t busy_bytes = test_on_host() ? 1 << 20 : 64 << 20;
    sums self = sums_new(CPRIM_F32, 0);
    test_buffer busy = test_buffer_new(busy_bytes, 0);
    cprim_queue *other = NULL;
    ASSERT_OK(cprim_queue_create(test_context(), test_device(), CPRIM_QUEUE_NON_BLOCKING, &other));
    for (size_t call = 0; call < CALLS; call++) {
        const uint64_t first = hash_of_call(&self, call);
        for (size_t run = 0; run < (test_on_host() ? 2 : call < 2 ? 1000 : 100); run++) {
            const cprim_out all = CPRIM_OUT((uint32_t *)busy.data, busy_bytes / 4);
            ASSERT_OK(cprim_scan(other, view_of_out(all), CPRIM_ADD, all, CPRIM_NO_OUT, NULL));
            ASSERT_EQUAL(hash_of_call(&self, call), first);
        }
    }
    ASSERT_OK(cprim_queue_destroy(other));
    test_buffer_free(&busy);
    trial_end(&self.memory);
}

Test(floats, an_actual_count_gives_the_bits_of_that_count) {
    sums whole = sums_new(CPRIM_F32, 0);
    for (uint64_t actual = FEW; actual < COUNT; actual *= 2) {
        sums counted = whole;
        sums cut = whole;
        counted.rows.items = counted.items = cprim_first(whole.items, &actual);
        cut.rows.items.count = cut.items.count = cut.keys.count = actual;
        for (size_t call = 0; call < CALLS; call++) {
            ASSERT_EQUAL(hash_of_call(&counted, call), hash_of_call(&cut, call));
        }
    }
    trial_end(&whole.memory);
}

/* Added one by one in F32, they would stop at 2^21. */
Test(floats, many_tenths_add_up_within_the_bound) {
    const size_t n = (size_t)1 << test_by_effort(18, 22, 28);
    const float tenth = 0.1F;
    const uint64_t bounds[] = {0, n};
    float results[3];
    test_buffer buffer = test_buffer_new(n * sizeof tenth, 0);
    const cprim_view items = CPRIM_VIEW((float *)buffer.data, n);
    const cprim_rows row = {items, CPRIM_VIEW(bounds, 1), CPRIM_VIEW(bounds + 1, 1)};
    ASSERT_OK(cprim_fill(test_queue(), buffer.data, &tenth, sizeof tenth, n, NULL));
    ASSERT_OK(cprim_reduce(test_queue(), items, CPRIM_ADD, CPRIM_OUT(results, 1), NULL));
    ASSERT_OK(cprim_reduce_rows(test_queue(), row, CPRIM_ADD, CPRIM_OUT(results + 1, 1), NULL));
    ASSERT_OK(cprim_scan(test_queue(), items, CPRIM_ADD, CPRIM_OUT((float *)buffer.data, n),
                         CPRIM_OUT(results + 2, 1), NULL));
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        ASSERT_EQUAL(fabs(results[i] / ((double)n * tenth) - 1) <= 1e-5, true);
    }
    test_buffer_free(&buffer);
}
