/* Every type, in both orders and on every view, through each kernel. */
#include "problem.h"

#include "sorted/tree.h"

#include <stdlib.h>

/* The recipe's choices follow from `turn`, with periods that let them all meet. */
static recipe recipe_for(size_t n, size_t values, uint64_t seed, size_t turn) {
    static const layout layouts[] = {PACKED, STRIDED,  PACKED,   MISALIGNED,
                                     PACKED, INDIRECT, BACKWARDS};
    static const cprim_type position_types[] = {CPRIM_U32, CPRIM_I64, CPRIM_I32, CPRIM_U64};
    return (recipe){.n = n,
                    .values = values,
                    .seed = seed,
                    .spread = (spread)(turn % SPREAD_COUNT),
                    .sorted_layout = layouts[turn % COUNT_OF(layouts)],
                    .values_layout = layouts[turn / 5 % COUNT_OF(layouts)],
                    .descending = turn % 2 == 1,
                    .values_in_order = turn % 5 == 3,
                    .position_type = position_types[turn / 2 % COUNT_OF(position_types)]};
}

static void check_with_and_without_index(const palette *colors, recipe how, const size_t *counts,
                                         size_t count_count) {
    problem task = problem_new(colors, how);
    problem_check(&task, counts, count_count);
    cprim_index *index = NULL;
    ASSERT_OK(cprim_index_create(test_queue(), task.sorted.view, &index, &task.options));
    task.options.index = index;
    problem_check(&task, &counts[count_count - 1], 1);
    ASSERT_OK(cprim_index_destroy(index));
    problem_free(&task);
}

static void check_type(cprim_type type) {
    const size_t item_bytes = cprim_type_size(type);
    const size_t most_bytes = test_by_effort(1, 2, 16) << 20;
    const size_t counts[] = {1, few_values() / 3, few_values() + 1, many_values() + 37};
    const test_list seeds = test_seeds();
    size_t turn = type;
    for (size_t s = 0; s < seeds.count; s++) {
        palette colors = palette_new(
            type, test_by_effort(1 << 16, 1 << 18, 1 << 18) / (item_bytes + 4), seeds.at[s]);
        const test_list sizes = test_sizes(seeds.at[s]);
        for (size_t i = 0; i < sizes.count; i++) {
            if (sizes.at[i] * item_bytes <= most_bytes) {
                const recipe how = recipe_for(sizes.at[i], counts[3], seeds.at[s], turn++);
                check_with_and_without_index(&colors, how, counts, COUNT_OF(counts));
            }
        }
        palette_free(&colors);
    }
}

#define TEST_TYPE(name, type)                                                                      \
    Test(types, name) {                                                                            \
        check_type(type);                                                                          \
    }
TEST_TYPE(u8, CPRIM_U8)
TEST_TYPE(i8, CPRIM_I8)
TEST_TYPE(u16, CPRIM_U16)
TEST_TYPE(i16, CPRIM_I16)
TEST_TYPE(u32, CPRIM_U32)
TEST_TYPE(i32, CPRIM_I32)
TEST_TYPE(u64, CPRIM_U64)
TEST_TYPE(i64, CPRIM_I64)
TEST_TYPE(f16, CPRIM_F16)
TEST_TYPE(bf16, CPRIM_BF16)
TEST_TYPE(f32, CPRIM_F32)
TEST_TYPE(f64, CPRIM_F64)
TEST_TYPE(three_u8, CPRIM_TUPLE(CPRIM_U8, 3))
TEST_TYPE(five_f16, CPRIM_TUPLE(CPRIM_F16, 5))
TEST_TYPE(two_i32, CPRIM_TUPLE(CPRIM_I32, 2))
TEST_TYPE(two_f32, CPRIM_TUPLE(CPRIM_F32, 2))
TEST_TYPE(two_f64, CPRIM_TUPLE(CPRIM_F64, 2))

Test(types, widest_tuple) {
    palette colors = palette_new(CPRIM_TUPLE(CPRIM_I64, 256), 200, test_seeds().at[0]);
    const size_t counts[] = {3, few_values() + 1};
    check_with_and_without_index(&colors, recipe_for(500, counts[1], test_seeds().at[0], 1), counts,
                                 COUNT_OF(counts));
    palette_free(&colors);
}

Test(shapes, each_switch_between_kernels) {
    const size_t few = few_values();
    const size_t many = many_values();
    const size_t tile = CPRIM_TREE_THREADS * CPRIM_TREE_VALUES_PER_THREAD;
    const size_t tiles = (many / tile + 1) * tile;
    const size_t grid = many / CPRIM_TREE_VALUES_PER_UNIT * CPRIM_TREE_BLOCKS_PER_UNIT * tile;
    const size_t counts[] = {0,    few - 1,   few,   few + 1,   many - 1,
                             many, tiles - 1, tiles, tiles + 1, grid + tile + 1};
    palette colors = palette_new(CPRIM_I32, 5000, test_seeds().at[0]);
    const recipe how = {.n = 2345, .values = counts[COUNT_OF(counts) - 1], .seed = 1};
    check_with_and_without_index(&colors, how, counts, COUNT_OF(counts));
    palette_free(&colors);
}

Test(shapes, every_small_size) {
    palette colors = palette_new(CPRIM_U64, 100, test_seeds().at[0]);
    const size_t counts[] = {9, few_values() + 1, many_values()};
    for (size_t n = 0; n <= 40; n++) {
        check_with_and_without_index(&colors, recipe_for(n, counts[2], test_seeds().at[0], n),
                                     counts, COUNT_OF(counts));
    }
    palette_free(&colors);
}

/* Around the sizes at which the tree gains a level, with leaves of 1, 4 and more items than a line,
 * for lanes that scatter and lanes that stay together. */
static void check_levels(cprim_type type, layout how_stored) {
    const size_t top = CPRIM_TREE_TOP_BYTES / (cprim_type_size(type) == 8 ? 8U : 4U);
    const size_t many = many_values();
    const size_t sparse = many > 6 * top ? many : 6 * top;
    const size_t shapes[][2] = {{top, 5 * top + many},
                                {16 * top, sparse},
                                {64 * top, sparse},
                                {4 * top * CPRIM_TREE_FANOUT, many},
                                {top * CPRIM_TREE_FANOUT, 40 * top + many}};
    palette colors = palette_new(type, test_by_effort(20000, 100000, 200000), test_seeds().at[0]);
    for (size_t i = 0; i < COUNT_OF(shapes) - test_by_effort(1, 1, 0); i++) {
        for (size_t step = test_by_effort(2, 0, 0); step < 3; step++) {
            const recipe how = {.n = shapes[i][0] + step - 1,
                                .values = shapes[i][1],
                                .seed = test_seeds().at[0],
                                .sorted_layout = how_stored,
                                .descending = (i + step) % 2 == 1,
                                .values_in_order = (i + step) % 3 == 2};
            check_with_and_without_index(&colors, how, &how.values, 1);
        }
    }
    palette_free(&colors);
}

Test(levels, f32) {
    check_levels(CPRIM_F32, PACKED);
}

Test(levels, i64) {
    check_levels(CPRIM_I64, PACKED);
}

Test(levels, misaligned_f64) {
    check_levels(CPRIM_F64, MISALIGNED);
}

Test(levels, indirect_u16) {
    check_levels(CPRIM_U16, INDIRECT);
}

static void check_in_range(cprim_view sorted, cprim_view values, const cprim_options *options) {
    uint32_t *const bounds = test_malloc(2 * values.count * sizeof *bounds);
    ASSERT_OK(cprim_equal_range(test_queue(), sorted, values, CPRIM_OUT(bounds, values.count),
                                CPRIM_OUT(bounds + values.count, values.count), options));
    for (size_t i = 0; i < 2 * values.count; i++) {
        ASSERT_EQUAL(bounds[i] <= sorted.count, true);
    }
    free(bounds);
}

Test(unsorted, stays_in_range) {
    const cprim_type types[] = {CPRIM_I8, CPRIM_F32, CPRIM_U64, CPRIM_TUPLE(CPRIM_U16, 3)};
    const size_t counts[] = {few_values(), few_values() + 1, many_values() + 40000};
    const size_t n = 150001;
    uint64_t state = test_seeds().at[0];
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        const size_t bytes = (n + counts[2]) * cprim_type_size(types[t]);
        char *const noise = test_malloc(bytes);
        test_random_bytes(&state, noise, bytes);
        device_view sorted = device_view_new(types[t], noise, n, PACKED);
        const char *const values = noise + n * cprim_type_size(types[t]);
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            test_describe("type 0x%x, %zu values", types[t], counts[i]);
            check_in_range(sorted.view, CPRIM_VIEW_AS(types[t], values, counts[i]), NULL);
        }

        /* An index whose build never ran holds garbage. */
        cprim_index *index = NULL;
        test_capture_begin(test_stream());
        ASSERT_OK(cprim_index_create(test_queue(), sorted.view, &index, NULL));
        ASSERT_HIP(hipGraphExecDestroy(test_capture_end(test_stream())));
        cprim_options options = CPRIM_OPTIONS_INIT;
        options.index = index;
        check_in_range(sorted.view, CPRIM_VIEW_AS(types[t], values, counts[1]), &options);
        ASSERT_OK(cprim_index_destroy(index));
        device_view_free(&sorted);
        free(noise);
    }
}
