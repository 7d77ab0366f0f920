/* cprim::BlockShuffle. It moves bits, so each width stands for all of its types. */
#include "in_kernel.h"
#include "cases.h"

typedef struct launch {
    size_t item_bytes;
    unsigned items, threads, blocks;
} launch;

static void model_step(const launch *grid, const shuffle_step *step, const int32_t *distances,
                       range input, range output, range leaving) {
    /* Offset and rotate move a thread's items as one. */
    const bool by_item = step->kind == UP || step->kind == DOWN;
    const size_t unit = grid->item_bytes * (by_item ? 1 : grid->items);
    const size_t tile = (size_t)grid->threads * (by_item ? grid->items : 1);
    for (size_t first = 0; first < grid->blocks * tile; first += tile) {
        for (size_t i = 0; i < tile; i++) {
            const int64_t distance = !by_item ? distances[first + i] : step->kind == UP ? -1 : 1;
            const int64_t source = source_of(i, distance, tile, step->kind == ROTATE);
            if (source >= 0) {
                memcpy(output.model + (first + i) * unit,
                       input.model + (first + (size_t)source) * unit, unit);
            }
        }
        for (size_t t = 0; step->with_leaving && t < grid->threads; t++) {
            memcpy(leaving.model + (first / grid->items + t) * unit,
                   input.model + (first + (step->kind == UP ? tile - 1 : 0)) * unit, unit);
        }
    }
}

/* Step 0 to 7 are up and down. The rest are offset and rotate by each standard distance, and then
 * by near and far ones that differ from thread to thread. */
enum { SHIFT_STEPS = 8, ALL_STEPS = SHIFT_STEPS + 2 * (DISTANCES + 2) };

static shuffle_step make_step(arena *memory, const launch *grid, size_t number, range distances,
                              uint64_t *state) {
    const size_t threads = (size_t)grid->blocks * grid->threads;
    const bool shifts = number < SHIFT_STEPS;
    const size_t which = shifts ? 0 : (number - SHIFT_STEPS) / 2;
    int32_t *const wanted = (int32_t *)distances.model + number * threads;
    for (size_t t = 0; t < threads; t++) {
        wanted[t] = which < DISTANCES    ? distance_number(which, grid->threads)
                    : which == DISTANCES ? (int32_t)test_random_below(state, 81) - 40
                                         : (int32_t)test_random(state);
    }
    shuffle_step step = {.kind = (shuffle_kind)((shifts ? UP : OFFSET) + number % 2),
                         .in_place = shifts ? (number & 2) != 0 : test_random(state) % 2 != 0,
                         .with_leaving = shifts && (number & 4) != 0,
                         .distances = (int32_t *)distances.data + number * threads};
    arena_case(memory, "step %zu, %u threads x %u items of %zu bytes, distance %d, in place %d",
               number, grid->threads, grid->items, grid->item_bytes, wanted[0], step.in_place);
    const range input = arena_take(memory, threads * grid->items * grid->item_bytes, 0);
    const range output = arena_take(memory, input.bytes, 0);
    const range leaving = arena_take(memory, threads * grid->item_bytes, 0);
    if (step.in_place) {
        memcpy(output.model, input.model, input.bytes);
        ASSERT_HIP(hipMemcpyAsync(output.data, input.data, input.bytes, hipMemcpyDefault, NULL));
    }
    model_step(grid, &step, wanted, input, output, leaving);
    step.input = input.data;
    step.output = output.data;
    step.leaving = leaving.data;
    return step;
}

static void check_launch(size_t item_bytes, unsigned items, const unsigned shape[3],
                         uint64_t seed) {
    const launch grid = {item_bytes, items, threads_of(shape), test_blocks()};
    const size_t threads = (size_t)grid.blocks * grid.threads;
    const size_t count = items == MANY_ITEMS ? SHIFT_STEPS : ALL_STEPS;
    const size_t step_bytes = threads * ((2 * items + 1) * item_bytes + sizeof(int32_t));
    arena memory = arena_new(
        ARENA_DEVICE, count * (step_bytes + sizeof(shuffle_step) + 4 * ARENA_OVERHEAD), seed);
    const range distances = arena_take(&memory, count * threads * sizeof(int32_t), 0);
    shuffle_step steps[ALL_STEPS];
    for (size_t i = 0; i < count; i++) {
        steps[i] = make_step(&memory, &grid, i, distances, &seed);
    }
    const range device_steps = arena_take(&memory, count * sizeof *steps, 0);
    memcpy(device_steps.model, steps, device_steps.bytes);
    range_upload(distances);
    range_upload(device_steps);
    ASSERT_HIP(launch_shuffle_steps((const shuffle_step *)device_steps.data, count, item_bytes,
                                    items, grid.blocks, shape));
    arena_finish(&memory);
}

static void check_width(size_t item_bytes) {
    const test_list seeds = test_seeds();
    for (size_t i = 0; i < COUNT_OF(block_shapes); i++) {
        for (size_t s = 0; s < seeds.count; s++) {
            check_launch(item_bytes, 1, block_shapes[i], seeds.at[s]);
        }
        const uint64_t seed = seeds.at[i < seeds.count ? i : 0];
        check_launch(item_bytes, 2, block_shapes[i], seed);
        if (item_bytes != WIDE_ITEM_BYTES &&
            threads_of(block_shapes[i]) <= MOST_THREADS_WITH_MANY_ITEMS) {
            check_launch(item_bytes, MANY_ITEMS, block_shapes[i], seed);
        }
    }
}

#define TEST_WIDTH(name, item_bytes)                                                               \
    Test(in_kernel, name) {                                                                        \
        check_width(item_bytes);                                                                   \
    }
TEST_WIDTH(u8_and_i8, 1)
TEST_WIDTH(f16_and_bf16, 2)
TEST_WIDTH(i32_and_f32, 4)
TEST_WIDTH(f64, 8)
TEST_WIDTH(tuple, 12)
TEST_WIDTH(wide_struct, WIDE_ITEM_BYTES)

enum { MOST_NUMBERS = 128 };

/* One block, whose items are their own numbers counted from `first`, shuffles them in place. */
static void shuffle_numbers(shuffle_kind kind, unsigned threads, unsigned items, uint32_t first,
                            uint32_t numbers[MOST_NUMBERS]) {
    int32_t ones[MOST_NUMBERS];
    for (uint32_t i = 0; i < MOST_NUMBERS; i++) {
        numbers[i] = first + i;
        ones[i] = 1;
    }
    test_buffer data = test_buffer_from(numbers, sizeof ones, 0);
    test_buffer distances = test_buffer_from(ones, sizeof ones, 0);
    const shuffle_step step = {kind, true, false, distances.data, data.data, data.data, data.data};
    test_buffer steps = test_buffer_from(&step, sizeof step, 0);
    ASSERT_HIP(launch_shuffle_steps(steps.data, 1, 4, items, 1, (unsigned[]){threads, 1, 1}));
    test_buffer_read(&data, numbers);
    test_buffer_free(&data);
    test_buffer_free(&distances);
    test_buffer_free(&steps);
}

Test(in_kernel, direction_part_of_a_wave_and_wave_width) {
    uint32_t got[MOST_NUMBERS];
    shuffle_numbers(DOWN, 3, 2, 1, got);
    cr_assert_arr_eq(got, ((uint32_t[]){2, 3, 4, 5, 6, 6}), 6 * sizeof *got);
    shuffle_numbers(UP, 3, 2, 1, got);
    cr_assert_arr_eq(got, ((uint32_t[]){1, 1, 2, 3, 4, 5}), 6 * sizeof *got);
    shuffle_numbers(ROTATE, 37, 1, 0, got);
    ASSERT_EQUAL(got[31], 32);
    ASSERT_EQUAL(got[36], 0);
    shuffle_numbers(OFFSET, 128, 1, 0, got);
    ASSERT_EQUAL(got[31], 32);
    ASSERT_EQUAL(got[63], 64);
}
