/* cprim_block_offset, rotate, up and down. */
#include "cases.h"
#include "in_kernel.h"
#include "shuffle/tuning.h"

#include <stdlib.h>

typedef struct call {
    shuffle_kind kind;
    uint32_t block_size, items_per_thread;
    int32_t distance;
} call;

static call shift(shuffle_kind kind, uint32_t block_size, uint32_t items_per_thread) {
    return (call){kind, block_size, items_per_thread, kind == UP ? -1 : 1};
}

static cprim_status run(call what, cprim_view input, cprim_out output) {
    if (what.kind == UP || what.kind == DOWN) {
        return (what.kind == UP ? cprim_block_up : cprim_block_down)(
            test_queue(), input, output, what.block_size, what.items_per_thread, NULL);
    }
    return (what.kind == OFFSET ? cprim_block_offset : cprim_block_rotate)(
        test_queue(), input, output, what.block_size, what.distance, NULL);
}

static void model(call what, const unsigned char *input, range output, size_t item_bytes) {
    const size_t count = output.bytes / item_bytes;
    const size_t full = (size_t)what.block_size * what.items_per_thread;
    for (size_t first = 0; first < count; first += full) {
        const size_t tile = count - first < full ? count - first : full;
        for (size_t i = 0; i < tile; i++) {
            const int64_t source = source_of(i, what.distance, tile, what.kind == ROTATE);
            if (source >= 0) {
                memcpy(output.model + (first + i) * item_bytes,
                       input + (first + (size_t)source) * item_bytes, item_bytes);
            }
        }
    }
}

typedef enum layout { PACKED, IN_PLACE, STRIDED, BACKWARDS, INDEXED, LAYOUTS } layout;

static size_t room_for(cprim_type type, size_t count, layout how) {
    return count * cprim_type_size(type) *
               (how == IN_PLACE  ? 1
                : how == STRIDED ? 3
                                 : 2) +
           (how == INDEXED ? 4 * count : 0) + 3 * ARENA_OVERHEAD;
}

/* Makes one call on ranges of `memory`, and the same on its model. */
static void add_case(arena *memory, call what, cprim_type type, size_t count, layout how,
                     uint64_t *state) {
    const size_t item_bytes = cprim_type_size(type);
    const size_t scalar_bytes = cprim_type_size(type & 0xff);
    const size_t places = test_random(state) % 2 == 0 ? 0 : test_random(state);
    arena_case(memory, "call %d, type 0x%x, %zu items, layout %d, block %u x %u, distance %d",
               (int)what.kind, type, count, (int)how, what.block_size, what.items_per_thread,
               what.distance);
    const range output = arena_take(memory, count * item_bytes, places * scalar_bytes);
    const range stored = how == IN_PLACE
                             ? output
                             : arena_take(memory, output.bytes * (how == STRIDED ? 2 : 1),
                                          places / 16 * scalar_bytes);
    cprim_view input = CPRIM_VIEW_AS(type, stored.data, count);
    uint32_t *indices = NULL;
    if (how == STRIDED) {
        input.stride *= 2;
    } else if (how == BACKWARDS && count > 0) {
        input.data = stored.data + stored.bytes - item_bytes;
        input.stride *= -1;
    } else if (how == INDEXED) {
        const range list = arena_take(memory, count * sizeof *indices, 0);
        indices = (uint32_t *)list.model;
        for (size_t i = 0; i < count; i++) {
            indices[i] = (uint32_t)test_random_below(state, count);
        }
        range_upload(list);
        input.indices = list.data;
        input.index_type = CPRIM_U32;
        input.extent = count;
    }
    ASSERT_OK(run(what, input, CPRIM_OUT_AS(type, output.data, count)));

    unsigned char *const items = test_malloc(output.bytes);
    const unsigned char *const first =
        stored.model + ((const unsigned char *)input.data - stored.data);
    if (how == PACKED || how == IN_PLACE) {
        memcpy(items, first, output.bytes);
    } else {
        for (size_t i = 0; i < count; i++) {
            const ptrdiff_t index = (ptrdiff_t)(indices != NULL ? indices[i] : i);
            memcpy(items + i * item_bytes, first + index * input.stride, item_bytes);
        }
    }
    model(what, items, output, item_bytes);
    free(items);
}

/* Whole blocks, and in every other case a short one after them. */
static void check_block(cprim_type type, uint32_t threads, uint64_t seed) {
    const size_t items[] = {1, 2, MANY_ITEMS};
    const size_t most = (size_t)(test_blocks() + 1) * threads;
    arena memory = arena_new(ARENA_DEVICE,
                             (2 * DISTANCES + 6) * room_for(type, most, PACKED) +
                                 2 * room_for(type, most * MANY_ITEMS, PACKED),
                             seed);
    for (size_t i = 0; i < 2 * (DISTANCES + COUNT_OF(items)); i++) {
        const call what = i / 2 < DISTANCES
                              ? (call){OFFSET + i % 2, threads, 1, distance_number(i / 2, threads)}
                              : shift(UP + i % 2, threads, (uint32_t)items[i / 2 - DISTANCES]);
        const size_t tile = (size_t)threads * what.items_per_thread;
        const size_t rest = test_random(&seed) % 2 == 0 ? 0 : test_random_below(&seed, tile);
        add_case(&memory, what, type, test_blocks() * tile + rest,
                 test_random(&seed) % 2 == 0 ? PACKED : IN_PLACE, &seed);
    }
    arena_finish(&memory);
}

static void check_type(cprim_type type) {
    const test_list seeds = test_seeds();
    for (size_t s = 0; s < seeds.count; s++) {
        for (size_t i = 0; i < COUNT_OF(block_shapes); i++) {
            check_block(type, threads_of(block_shapes[i]), seeds.at[s] + type);
        }
    }
}

#define TEST_TYPE(name, type)                                                                      \
    Test(calls, name) {                                                                            \
        check_type(type);                                                                          \
    }
TEST_TYPE(u8, CPRIM_U8)
TEST_TYPE(i8, CPRIM_I8)
TEST_TYPE(i32, CPRIM_I32)
TEST_TYPE(f16, CPRIM_F16)
TEST_TYPE(bf16, CPRIM_BF16)
TEST_TYPE(f32, CPRIM_F32)
TEST_TYPE(f64, CPRIM_F64)
TEST_TYPE(tuple, CPRIM_TUPLE(CPRIM_I32, 3))

static void check_layouts(const call *calls, size_t call_count, cprim_type type, size_t count,
                          arena_kind kind) {
    uint64_t state = test_seeds().at[0];
    arena memory =
        arena_new(kind, call_count * LAYOUTS * (room_for(type, count, STRIDED) + 4 * count), state);
    for (size_t i = 0; i < call_count * LAYOUTS; i++) {
        add_case(&memory, calls[i / LAYOUTS], type, count, (layout)(i % LAYOUTS), &state);
    }
    arena_finish(&memory);
}

Test(calls, the_standard_sizes_in_every_layout) {
    const call calls[] = {{OFFSET, 37, 1, -3},
                          {ROTATE, 300, 1, 299},
                          shift(UP, 255, 5),
                          shift(DOWN, 1024, UINT32_MAX)};
    const test_list sizes = test_sizes(test_seeds().at[0]);
    for (size_t i = 0; i < sizes.count; i++) {
        check_layouts(calls, COUNT_OF(calls), CPRIM_U16, sizes.at[i], ARENA_DEVICE);
    }
}

Test(calls, items_of_every_width_up_to_the_widest) {
    const cprim_type types[] = {CPRIM_OPAQUE(3), CPRIM_TUPLE(CPRIM_F32, 4), CPRIM_OPAQUE(17),
                                CPRIM_TUPLE(CPRIM_F64, 5)};
    const call calls[] = {{OFFSET, 1024, 1, 1000}, {OFFSET, 1024, 1, -9}, {ROTATE, 1024, 1, -9},
                          {ROTATE, 20, 1, 3},      shift(UP, 700, 2),     shift(DOWN, 700, 2)};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        check_layouts(calls, COUNT_OF(calls), types[i], test_by_effort(1500, 2345, 11001),
                      ARENA_DEVICE);
    }
    check_layouts(&calls[2], 3, CPRIM_TUPLE(CPRIM_F64, 256), 53, ARENA_DEVICE);
}

Test(calls, tiles_around_the_size_of_the_stage) {
    for (uint32_t i = 0; i < 6; i++) {
        const uint32_t tile = (i / 3 + 1) * CPRIM_SHUFFLE_STAGE_BYTES + i % 3 + i / 3 - 1;
        uint64_t state = test_seeds().at[0];
        arena memory = arena_new(ARENA_DEVICE, 4 * room_for(CPRIM_U8, 3 * tile, PACKED), state);
        for (unsigned k = 0; k < 4; k++) {
            add_case(&memory, shift(UP + k % 2, 1, tile), CPRIM_U8, 3 * tile, (layout)(k / 2),
                     &state);
        }
        arena_finish(&memory);
    }
}

Test(calls, host_memory_keeps_the_items_that_are_not_written) {
    const call calls[] = {{OFFSET, 37, 1, 5}, {ROTATE, 37, 1, 5}, shift(UP, 32, 2)};
    for (arena_kind kind = ARENA_PINNED; kind <= ARENA_MANAGED; kind++) {
        check_layouts(calls, COUNT_OF(calls), CPRIM_I32, 211, kind);
        check_layouts(calls, COUNT_OF(calls), CPRIM_I32, 2345, kind);
    }
}

Test(calls, the_examples_of_the_manual) {
    const int input[] = {1, 2, 3, 4, 5, 6, 7};
    const struct {
        call what;
        int output[7];
    } examples[] = {
        {{OFFSET, 4, 1, 2}, {3, 4, 0, 0, 7, 0, 0}}, {{ROTATE, 4, 1, -1}, {4, 1, 2, 3, 7, 5, 6}},
        {shift(UP, 2, 2), {0, 1, 2, 3, 0, 5, 6}},   {shift(DOWN, 2, 2), {2, 3, 4, 0, 6, 7, 0}},
        {shift(UP, 3, 2), {0, 1, 2, 3, 4, 5, 0}},   {shift(DOWN, 3, 2), {2, 3, 4, 5, 6, 0, 0}}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        int output[7] = {0};
        ASSERT_OK(run(examples[i].what, CPRIM_VIEW(input, 7), CPRIM_OUT(output, 7)));
        cr_assert_arr_eq(output, examples[i].output, sizeof output, "example %zu", i);
    }
}

Test(calls, a_graph_shuffles_again_at_each_replay) {
    enum { COUNT = 2345 };
    arena memory = arena_new(ARENA_DEVICE, room_for(CPRIM_U8, COUNT, IN_PLACE), test_seeds().at[0]);
    const range items = arena_take(&memory, COUNT, 0);
    test_capture_begin(test_stream());
    ASSERT_OK(run((call){ROTATE, 129, 1, 1}, CPRIM_VIEW(items.data, COUNT),
                  CPRIM_OUT(items.data, COUNT)));
    hipGraphExec_t graph = test_capture_end(test_stream());
    for (unsigned i = 0; i < 3; i++) {
        test_replay(graph, test_stream());
    }
    unsigned char before[COUNT];
    memcpy(before, items.model, COUNT);
    model((call){ROTATE, 129, 1, 3}, before, items, 1);
    ASSERT_HIP(hipGraphExecDestroy(graph));
    arena_finish(&memory);
}

Test(calls, bad_arguments_are_refused_and_write_nothing) {
    arena memory = arena_new(ARENA_DEVICE, 1000, 0);
    int *const a = (int *)arena_take(&memory, 20 * sizeof(int), 0).data;
    int *const b = (int *)arena_take(&memory, 20 * sizeof(int), 0).data;
    const cprim_view input = CPRIM_VIEW(a, 10);
    const cprim_out output = CPRIM_OUT(b, 10);
    const call fine = {OFFSET, 4, 1, 1};
    const cprim_status invalid = CPRIM_ERROR_INVALID_VALUE;
    cprim_view strided = input;
    strided.stride *= 2;
    cprim_view backwards = CPRIM_VIEW(a + 12, 10);
    backwards.stride *= -1;
    cprim_view indexed = input;
    indexed.indices = b;
    indexed.index_type = CPRIM_I32;
    indexed.extent = 10;
    cprim_options greater = CPRIM_OPTIONS_INIT;
    greater.compare = CPRIM_GT;

    ASSERT_REFUSED(run((call){OFFSET, 0, 1, 1}, input, output), invalid, "block_size is 0");
    ASSERT_REFUSED(run((call){ROTATE, 1025, 1, 1}, input, output), invalid, "cprim_block_rotate");
    ASSERT_REFUSED(run(shift(UP, 4, 0), input, output), invalid, "items_per_thread is 0");
    ASSERT_REFUSED(run(fine, input, CPRIM_OUT(b, 9)), invalid, "output.count is 9");
    ASSERT_REFUSED(run(fine, input, CPRIM_OUT((float *)b, 10)), invalid, "output.type is F32");
    ASSERT_REFUSED(run(fine, input, CPRIM_OUT((int *)NULL, 10)), CPRIM_ERROR_NULL_POINTER,
                   "output");
    ASSERT_REFUSED(run(fine, input, CPRIM_OUT(a + 9, 10)), invalid, "overlap");
    ASSERT_REFUSED(run(fine, strided, CPRIM_OUT(a, 10)), invalid, "overlap");
    ASSERT_REFUSED(run(fine, backwards, CPRIM_OUT(a, 10)), invalid, "overlap");
    ASSERT_REFUSED(run(fine, indexed, output), invalid, "overlap");
    ASSERT_REFUSED(cprim_block_down(test_queue(), input, output, 4, 1, &greater), invalid,
                   "compare");
    ASSERT_OK(run(fine, CPRIM_VIEW((int *)NULL, 0), CPRIM_OUT((int *)NULL, 0)));
    arena_finish(&memory);
}

Test(calls, more_than_2_to_the_32_items) {
    if (test_on_host() || test_effort() < 3) {
        cr_skip_test("needs a GPU and full effort");
    }
    /* Tiles are whole repeats of the text, so the right result is the same text, moved. */
    const char text[] = "abcdefg";
    const size_t count = (((size_t)1 << 32) / 70000 + 2) * 70000;
    test_buffer input = test_buffer_new(count, 0);
    test_buffer output = test_buffer_new(count, 0);
    ASSERT_OK(cprim_fill(test_queue(), input.data, text, 7, count / 7, NULL));
    const cprim_view forwards = CPRIM_VIEW((char *)input.data, count);
    cprim_view backwards = CPRIM_VIEW((char *)input.data + count - 1, count);
    backwards.stride = -1;
    const struct {
        call what;
        cprim_view input;
        const char *end;
    } cases[] = {{{ROTATE, 700, 1, 2}, forwards, "cdefgab"},
                 {shift(UP, 700, 100), forwards, "gabcdef"},
                 {{ROTATE, 700, 1, 2}, backwards, "edcbagf"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char end[8] = "";
        ASSERT_OK(run(cases[i].what, cases[i].input, CPRIM_OUT((char *)output.data, count)));
        ASSERT_OK(cprim_memcpy(test_queue(), end, (char *)output.data + count - 7, 7, NULL));
        cr_assert_str_eq(end, cases[i].end);
    }
    test_buffer_free(&input);
    test_buffer_free(&output);
}
