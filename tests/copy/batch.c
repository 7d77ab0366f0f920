#include "copy/arena.h"
#include "copy/kernels.h"
#include "copy/tuning.h"

#include <stdlib.h>

enum { BYTE = 0x9d };

typedef struct batch {
    arena targets, sources;
    size_t count;
    void **to;
    const void **from;
    uint64_t *bytes;
} batch;

/* Gives each size its buffers, at random alignments, and does the batch on the model. An empty
 * buffer gets NULL. Takes over `bytes`. */
static batch make_batch(uint64_t *bytes, size_t count, bool copies, arena_kind to_kind,
                        arena_kind from_kind, uint64_t seed) {
    size_t room = 0;
    for (size_t i = 0; i < count; i++) {
        room += bytes[i] + ARENA_OVERHEAD;
    }
    batch made = {arena_new(to_kind, room, seed),
                  arena_new(from_kind, copies ? room + 1 : 0, seed),
                  count,
                  test_malloc(count * sizeof(void *)),
                  test_malloc(count * sizeof(void *)),
                  bytes};
    for (size_t i = 0; i < count; i++) {
        const range to = arena_take(&made.targets, bytes[i], test_random(&seed));
        made.to[i] = bytes[i] != 0 ? to.data : NULL;
        made.from[i] = NULL;
        if (copies && bytes[i] != 0) {
            const range from = arena_take(&made.sources, bytes[i], test_random(&seed));
            made.from[i] = from.data;
            memcpy(to.model, from.model, bytes[i]);
        } else {
            memset(to.model, BYTE, bytes[i]);
        }
    }
    return made;
}

static void finish_batch(batch *made) {
    arena_finish(&made->targets);
    arena_finish(&made->sources);
    free(made->to);
    free(made->from);
    free(made->bytes);
}

static uint64_t *random_sizes(size_t count, size_t least, size_t most, uint64_t seed) {
    uint64_t *const bytes = test_malloc(count * sizeof *bytes);
    for (size_t i = 0; i < count; i++) {
        bytes[i] = least + test_random_below(&seed, most - least + 1);
    }
    return bytes;
}

/* With all three arrays on the device. */
static void check_batch(uint64_t *bytes, size_t count, bool copies, uint64_t seed) {
    batch made = make_batch(bytes, count, copies, ARENA_DEVICE, ARENA_DEVICE, seed);
    test_buffer to = test_buffer_from(made.to, count * sizeof *made.to, 0);
    test_buffer from = test_buffer_from(made.from, count * sizeof *made.from, 0);
    test_buffer sizes = test_buffer_from(bytes, count * sizeof *bytes, 0);
    const cprim_view view = CPRIM_VIEW_AS(CPRIM_U64, sizes.data, count);
    ASSERT_OK(copies ? cprim_memcpy_batch(test_queue(), to.data, from.data, view, NULL)
                     : cprim_memset_batch(test_queue(), to.data, BYTE, view, NULL));
    finish_batch(&made);
    test_buffer_free(&to);
    test_buffer_free(&from);
    test_buffer_free(&sizes);
}

static size_t device_threads(void) {
    return (size_t)test_device_info().compute_units * CPRIM_BATCH_THREADS_PER_UNIT;
}

static void check_mixes(bool copies) {
    /* From no buffer to one for every lane of the device, and sizes across each limit. */
    const size_t full = test_effort() > 1 || test_on_host() ? device_threads() : 5000;
    const size_t mixes[][3] = {
        {0, 0, 0},
        {1, 1, 1},
        {211, 0, 0},
        {2345, 0, 16},
        {full + 1, 0, 17},
        {full / 3, 0, 130},
        {2345, CPRIM_COPY_LONGEST_BY_CELLS - 1, CPRIM_COPY_LONGEST_BY_CELLS + 1},
        {53, CPRIM_BATCH_SPARSE_WAVE_BYTES - 1, CPRIM_BATCH_SPARSE_WAVE_BYTES + 1},
        {full / 64, 0, 9000},
        {10, 0, 300000}};
    const test_list seeds = test_seeds();
    for (size_t i = 0; i < COUNT_OF(mixes); i++) {
        const size_t *const mix = mixes[i];
        for (size_t s = 0; s < (mix[0] < 5000 ? seeds.count : 1); s++) {
            test_describe("%zu buffers of %zu to %zu bytes", mix[0], mix[1], mix[2]);
            check_batch(random_sizes(mix[0], mix[1], mix[2], seeds.at[s]), mix[0], copies,
                        seeds.at[s]);
        }
    }
}

Test(batch, copies_of_every_mix) {
    check_mixes(true);
}

Test(batch, sets_of_every_mix) {
    check_mixes(false);
}

/* When each lane holds a buffer, a few KiB count as large. So the list of large ones gets long, and
 * with a huge one a wave's share of it holds more entries than the wave has lanes. */
Test(batch, many_large_buffers_among_tiny_ones) {
    const uint64_t seed = test_seeds().at[0];
    const size_t count = device_threads();
    uint64_t state = seed;
    uint64_t *const bytes = random_sizes(count, 0, 3, seed);
    for (size_t i = 0; i < test_by_effort(1500, 5000, 5000); i++) {
        bytes[i < 1000 ? i : test_random_below(&state, count)] =
            1020 + test_random_below(&state, 1100);
    }
    bytes[count / 2] = test_by_effort(1 << 20, 40 << 20, 40 << 20);
    check_batch(bytes, count, true, seed);
}

Test(batch, one_huge_buffer_among_a_million_tiny_ones) {
    const uint64_t seed = test_seeds().at[0];
    const size_t count = test_by_effort(20000, 1000000, 1000000);
    uint64_t *const bytes = random_sizes(count, 0, 12, seed);
    bytes[count / 3] = test_by_effort(1 << 20, 16 << 20, 100 << 20) + 5;
    check_batch(bytes, count, true, seed);
}

Test(batch, more_buffers_than_a_slice) {
    if (test_on_host() || test_effort() < 3) {
        cr_skip_test("needs a GPU and full effort");
    }
    enum { COUNT = CPRIM_BATCH_SLICE + 77, LARGE = 100000 };
    arena memory = arena_new(ARENA_DEVICE, COUNT + 3 * LARGE, test_seeds().at[0]);
    const range all = arena_take(&memory, COUNT + 2 * LARGE, 0);
    void **const to = test_malloc(COUNT * sizeof *to);
    uint32_t *const bytes = test_malloc(COUNT * sizeof *bytes);
    for (size_t i = 0, at = 0; i < COUNT; at += bytes[i++]) {
        to[i] = all.data + at;
        bytes[i] = i == CPRIM_BATCH_SLICE - 1 || i == COUNT - 2 ? LARGE + 1 : 1;
    }
    ASSERT_OK(cprim_memset_batch(test_queue(), to, BYTE, CPRIM_VIEW(bytes, COUNT), NULL));
    memset(all.model, BYTE, all.bytes);
    arena_finish(&memory);
    free(to);
    free(bytes);
}

Test(batch, pinned_buffers_and_pageable_arrays) {
    const size_t counts[] = {100, 500}; /* arrays that go by value, and that do not */
    const uint64_t seed = test_seeds().at[0];
    for (unsigned i = 0; i < 8; i++) {
        const size_t count = counts[i / 4];
        test_describe("case %u", i);
        uint64_t *const bytes = random_sizes(count, 0, 700, seed);
        bytes[7] = 100000;
        batch made = make_batch(bytes, count, true, i & 1 ? ARENA_PINNED : ARENA_DEVICE,
                                i & 2 ? ARENA_PINNED : ARENA_DEVICE, seed);
        ASSERT_OK(
            cprim_memcpy_batch(test_queue(), made.to, made.from, CPRIM_VIEW(bytes, count), NULL));
        finish_batch(&made);
    }
}

Test(batch, sizes_of_each_type_with_a_stride_and_negative) {
    enum { COUNT = 211 };
    const cprim_type types[] = {CPRIM_U32, CPRIM_I32, CPRIM_U64, CPRIM_I64};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        test_describe("type %u", types[t]);
        const bool is_signed = t % 2 != 0;
        batch made = make_batch(random_sizes(COUNT, 0, 20, t), COUNT, false, ARENA_DEVICE,
                                ARENA_DEVICE, test_seeds().at[0]);
        int64_t records[COUNT][2];
        memset(records, 0x7f, sizeof records);
        for (size_t i = 0; i < COUNT; i++) {
            const int64_t size = made.bytes[i] == 0 && is_signed ? -5 : (int64_t)made.bytes[i];
            memcpy(records[i], &size, cprim_type_size(types[t]));
        }
        test_buffer sizes = test_buffer_from(records, sizeof records, 0);
        cprim_view view = CPRIM_VIEW_AS(types[t], sizes.data, COUNT);
        view.stride = sizeof records[0];
        ASSERT_OK(cprim_memset_batch(test_queue(), made.to, BYTE, view, NULL));
        finish_batch(&made);
        test_buffer_free(&sizes);
    }
}

/* The first replay has other sizes, and leaves its list in the scratch. */
Test(batch, a_graph_with_dirty_scratch_follows_the_sizes) {
    enum { COUNT = 53 };
    const uint64_t seed = test_seeds().at[0];
    batch made = make_batch(random_sizes(COUNT, 0, 20000, seed), COUNT, true, ARENA_DEVICE,
                            ARENA_DEVICE, seed);
    uint64_t halves[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        halves[i] = made.bytes[i] / 2;
    }
    test_buffer sizes = test_buffer_from(halves, sizeof halves, 0);
    const cprim_view view = CPRIM_VIEW_AS(CPRIM_U64, sizes.data, COUNT);
    size_t needed = 0;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.scratch_needed = &needed;
    ASSERT_OK(cprim_memcpy_batch(test_queue(), made.to, made.from, view, &options));
    test_buffer scratch = test_buffer_new(needed, 1);
    options.scratch_needed = NULL;
    options.scratch = scratch.data;
    options.scratch_bytes = needed;

    test_capture_begin(test_stream());
    ASSERT_OK(cprim_memcpy_batch(test_queue(), made.to, made.from, view, &options));
    hipGraphExec_t graph = test_capture_end(test_stream());
    test_replay(graph, test_stream());
    test_buffer_write(&sizes, made.bytes);
    test_replay(graph, test_stream());
    ASSERT_HIP(hipGraphExecDestroy(graph));
    finish_batch(&made);
    test_buffer_free(&sizes);
    test_buffer_free(&scratch);
}

Test(batch, scratch_is_a_few_kib_and_8_bytes_a_buffer) {
    test_buffer arrays = test_buffer_new(8, 0); /* a query reads nothing */
    size_t needed = 0;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.scratch_needed = &needed;
    for (size_t count = 0; count < (size_t)1 << 34; count = 9 * count + 1) {
        needed = 0;
        ASSERT_OK(cprim_memcpy_batch(test_queue(), arrays.data, arrays.data,
                                     CPRIM_VIEW_AS(CPRIM_U32, arrays.data, count), &options));
        cr_assert(needed > 0 && needed <= (16 << 10) + 8 * count, "%zu for %zu", needed, count);
    }
    test_buffer_free(&arrays);
}

Test(batch, bad_arguments_are_refused_and_write_nothing) {
    cprim_queue *const queue = test_queue();
    arena memory = arena_new(ARENA_DEVICE, 1000, 0);
    char pageable[8] = "";
    void *const to[] = {arena_take(&memory, 8, 0).data, arena_take(&memory, 8, 0).data};
    const void *const with_null[] = {arena_take(&memory, 8, 0).data, NULL};
    const void *const on_host[] = {pageable, pageable};
    const cprim_view bytes = CPRIM_VIEW(((int[]){8, 8}), 2);
    const cprim_status null = CPRIM_ERROR_NULL_POINTER;

    ASSERT_REFUSED(cprim_memset_batch(queue, NULL, 0, bytes, NULL), null, "to");
    ASSERT_REFUSED(cprim_memcpy_batch(queue, to, NULL, bytes, NULL), null, "from");
    ASSERT_REFUSED(cprim_memset_batch(queue, to, 0, CPRIM_VIEW((int *)NULL, 2), NULL), null,
                   "bytes");
    ASSERT_REFUSED(cprim_memcpy_batch(queue, to, with_null, bytes, NULL), null, "from[1] is NULL");
    ASSERT_REFUSED(cprim_memcpy_batch(queue, to, on_host, bytes, NULL), CPRIM_ERROR_INVALID_VALUE,
                   "pageable host memory");
    ASSERT_REFUSED(cprim_memset_batch(queue, to, 0, CPRIM_VIEW(pageable, 2), NULL),
                   CPRIM_ERROR_INVALID_VALUE, "bytes.type is U8");
    ASSERT_OK(cprim_memcpy_batch(queue, NULL, NULL, CPRIM_VIEW((int *)NULL, 0), NULL));
    arena_finish(&memory);
}
