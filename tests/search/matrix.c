/* Every type, view, output and comparison, over the standard sizes and seeds. */
#include "harness.h"
#include "predicates.h"

#include <stdlib.h>

static const size_t key_lengths[] = {0, 1, 10, 1000, 10000};

/* A key cut from random input, an absent key, and an input that repeats the key. */
static void check_three_inputs(search_setup setup, uint64_t *random) {
    search_problem *const problem = &setup.problem;
    const size_t n = problem->n;
    const size_t m = problem->m;
    const size_t size = cprim_type_size(problem->type);
    unsigned char *const input = random_items(random, problem->type, n);
    unsigned char *const key = random_items(random, problem->type, m);
    problem->input = input;
    if (m <= n) {
        problem->key = input + test_random_below(random, n - m + 1) * size;
        check_search(&setup);
    }

    problem->key = key;
    for (size_t i = 0; m == 1 && i < n; i++) {
        input[i * size] = input[i * size] == *key ? *key ^ 1 : input[i * size];
    }
    check_search(&setup);

    const size_t phase = test_random_below(random, m);
    for (size_t i = 0; m > 0 && i < n; i++) {
        memcpy(input + i * size, key + (i + phase) % m * size, size);
    }
    check_search(&setup);
    free(input);
    free(key);
}

static void run_matrix(search_setup setup) {
    const test_list seeds = test_seeds();
    for (size_t s = 0; s < seeds.count; s++) {
        uint64_t random = setup.seed = seeds.at[s];
        const test_list sizes = test_sizes(setup.seed);
        for (size_t i = 0; i < sizes.count; i++) {
            for (size_t k = 0; k < COUNT_OF(key_lengths); k++) {
                setup.problem.n = sizes.at[i];
                setup.problem.m = key_lengths[k];
                check_three_inputs(setup, &random);
            }
        }
    }
}

#define MATRIX(name, ...)                                                                          \
    Test(matrix, name) {                                                                           \
        run_matrix((search_setup){__VA_ARGS__});                                                   \
    }

MATRIX(u8, .problem.type = CPRIM_U8)
MATRIX(i8, .problem.type = CPRIM_I8)
MATRIX(u16, .problem.type = CPRIM_U16)
MATRIX(i16, .problem.type = CPRIM_I16)
MATRIX(u32, .problem.type = CPRIM_U32)
MATRIX(i32, .problem.type = CPRIM_I32)
MATRIX(u64, .problem.type = CPRIM_U64)
MATRIX(i64, .problem.type = CPRIM_I64)
MATRIX(f16, .problem.type = CPRIM_F16)
MATRIX(bf16, .problem.type = CPRIM_BF16)
MATRIX(f32, .problem.type = CPRIM_F32)
MATRIX(f64, .problem.type = CPRIM_F64)
MATRIX(two_i32, .problem.type = CPRIM_TUPLE(CPRIM_I32, 2))
MATRIX(two_f32, .problem.type = CPRIM_TUPLE(CPRIM_F32, 2))
MATRIX(one_f32, .problem.type = CPRIM_TUPLE(CPRIM_F32, 1))
MATRIX(four_i32, .problem.type = CPRIM_TUPLE(CPRIM_I32, 4))
MATRIX(u32_output, .problem.type = CPRIM_I32, .position_type = CPRIM_U32)
MATRIX(i32_output, .problem.type = CPRIM_I32, .position_type = CPRIM_I32)
MATRIX(i64_output, .problem.type = CPRIM_I32, .position_type = CPRIM_I64)
MATRIX(greater_equal, .problem.type = CPRIM_I32, .problem.compare = CPRIM_GE)
MATRIX(greater, .problem.type = CPRIM_I32, .problem.compare = CPRIM_GT)
MATRIX(predicate, .problem.type = CPRIM_I32, .predicate = &equal_i32)
MATRIX(graph, .problem.type = CPRIM_I32, .captured = true)
MATRIX(indices, .problem.type = CPRIM_I32, .input_layout = INDEXED, .key_layout = INDEXED)
MATRIX(strides, .problem.type = CPRIM_I32, .input_layout = STRIDED, .key_layout = BACKWARDS)
MATRIX(tuned, .problem.type = CPRIM_I32, .block_size = 64, .items_per_thread = 16,
       .shared_key_bytes = 1024)

/* Items are drawn from a type's edge values, so that every relation is common. */
static void check_comparisons(cprim_type type) {
    const cprim_number_format format = cprim_number_format_of(type);
    const size_t width = cprim_scalar_size(type);
    const uint64_t top = UINT64_C(0x80) << 8 * ((width - 1) % 8);
    const uint64_t infinity = format.infinity != 0 ? format.infinity : 100;
    const uint64_t values[] = {
        0, top, 1, top | 1, infinity, top | infinity, infinity + 1, top - 1, 2 * top - 1};
    const size_t sizes[] = {1, 53, 2345};
    const size_t lengths[] = {1, 2, 5, 20};
    search_setup setup = {.problem.type = type, .seed = test_seeds().at[0]};
    uint64_t random = setup.seed;
    const size_t scalars = (2345 + 20) * cprim_fields_of(type);
    unsigned char *const items = test_malloc(scalars * width);
    for (size_t round = 0; round < 6 * COUNT_OF(sizes) * COUNT_OF(lengths); round++) {
        for (size_t i = 0; i < scalars; i++) {
            memcpy(items + i * width, &values[test_random_below(&random, COUNT_OF(values))], width);
        }
        setup.problem.compare = (cprim_compare)(round % 6);
        setup.problem.n = sizes[round / 6 % COUNT_OF(sizes)];
        setup.problem.m = lengths[round / 6 / COUNT_OF(sizes)];
        setup.problem.key = items;
        setup.problem.input = items + 20 * cprim_type_size(type);
        setup.problem.flags = 0;
        check_search(&setup);
        if (setup.problem.compare <= CPRIM_NE) {
            setup.problem.flags = CPRIM_BITWISE;
            check_search(&setup);
        }
    }
    free(items);
}

Test(comparisons, scalars) {
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++) {
        check_comparisons(scalar_types[i]);
    }
}

Test(comparisons, tuples) {
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++) {
        check_comparisons(CPRIM_TUPLE(scalar_types[i], 2 + i % 2));
    }
    check_comparisons(CPRIM_TUPLE(CPRIM_I16, 256));
}

/* The key at each of `places` in turn, and nowhere else. */
static void check_places(search_setup setup, uint64_t *random, const size_t *places, size_t count) {
    const search_problem *const problem = &setup.problem;
    const size_t size = cprim_type_size(problem->type);
    unsigned char *const key = random_items(random, problem->type, problem->m);
    unsigned char *const input = test_malloc(problem->n * size);
    key[0] = 1;
    setup.problem.key = key;
    setup.problem.input = input;
    for (size_t i = 0; i < count; i++) {
        /* Not always zeros, which is what the kernels read beyond the key's end. */
        memset(input, places[i] % 2 == 0 ? 0 : 0xee, problem->n * size);
        memcpy(input + places[i] * size, key, problem->m * size);
        check_matches(&setup, &(match_list){1, &(size_t){places[i]}});
    }
    free(key);
    free(input);
}

Test(edges, every_alignment_of_input_and_key) {
    const cprim_type types[] = {CPRIM_U8, CPRIM_F16, CPRIM_I32, CPRIM_F64,
                                CPRIM_TUPLE(CPRIM_U8, 3)};
    const size_t lengths[] = {1, 3, 9, 300};
    uint64_t random = test_seeds().at[0];
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        for (size_t skew = 0; skew < 16 / cprim_scalar_size(types[t]); skew++) {
            for (size_t k = 0; k < COUNT_OF(lengths); k++) {
                const size_t n = 700 + skew * 3;
                const search_setup setup = {.problem = {.type = types[t], .n = n, .m = lengths[k]},
                                            .input_skew = skew,
                                            .key_skew = skew * 7 + k,
                                            .block_size = 64,
                                            .shared_key_bytes = skew % 2 == 0 ? 0 : 4096};
                check_places(setup, &random, (size_t[]){0, n - lengths[k]}, 2);
            }
        }
    }
}

Test(edges, every_key_length_up_to_the_first_long_ones) {
    uint64_t random = test_seeds().at[0];
    for (size_t m = 1; m <= CPRIM_LANE_KEY_BYTES + 200; m++) {
        const search_setup setup = {.problem = {.type = CPRIM_U8, .n = 1200, .m = m},
                                    .input_layout = m <= 70 ? m % 2 : PACKED,
                                    .block_size = 64,
                                    .shared_key_bytes = 4096};
        check_places(setup, &random, (size_t[]){m, 1200 - m}, 2);
    }
}

Test(edges, each_side_of_a_tile_and_of_a_switch_between_kernels) {
    const size_t tile = test_device_info().wave_width * CPRIM_LANE_BYTES;
    const size_t segment = 2 * tile - CPRIM_LINE_BYTES; /* of a small input */
    const struct {
        size_t place, m;
        layout how;
        uint32_t block_size, shared_key_bytes;
    } edges[] = {
        {CPRIM_DIRECT_THREADS * CPRIM_DIRECT_STARTS, CPRIM_DIRECT_KEY_SCALARS, PACKED, 0, 0},
        {CPRIM_DIRECT_ITEMS - 9, 9, PACKED, 0, 0},
        {tile, 9, PACKED, 64, 0},
        {segment, 9, PACKED, 64, 0},
        {segment, CPRIM_LANE_KEY_BYTES, PACKED, 0, 0},
        {tile, CPRIM_SKIP_KEY_BYTES, PACKED, 0, 128},
        {tile / 2, 9, STRIDED, 64, 0},
        {segment, tile, STRIDED, 0, 0},
        {63 * 128, 143, PACKED, 64, 128},
        {127 * 128, 143, PACKED, 64, 128},
        {5000, CPRIM_SKIP_GRAMS + 15, PACKED, 64, 1 << 20},
        {4 * tile, CPRIM_LONG_KEY_BYTES, PACKED, 0, 0},
        {100, 16 * CPRIM_LONG_KEY_BYTES, PACKED, 0, 0},
    };
    uint64_t random = test_seeds().at[0];
    for (size_t i = 0; i < COUNT_OF(edges) * 3; i++) {
        const size_t place = edges[i / 3].place;
        const size_t m = edges[i / 3].m + i % 3 - 1;
        const size_t last = place + i % 3 - 1;
        search_setup setup = {.problem = {.type = CPRIM_U8, .n = last + m, .m = m},
                              .input_layout = edges[i / 3].how,
                              .block_size = edges[i / 3].block_size,
                              .shared_key_bytes = edges[i / 3].shared_key_bytes};
        check_places(setup, &random, &last, 1);
        setup.problem.n += 100;
        check_places(setup, &random, (size_t[]){place - 1, place, place + 1}, 3);
    }
}

/* At these lengths the skip's stride just fits, or just does not, and a match that starts right
 * after a probe holds the next one with no byte to spare. */
Test(edges, a_match_between_two_probes) {
    const size_t stride = CPRIM_SKIP_KEY_BYTES;
    uint64_t random = test_seeds().at[0];
    for (size_t m = stride + 14; m <= stride + 15; m++) {
        const search_setup setup = {.problem = {.type = CPRIM_U8, .n = 4 * stride, .m = m},
                                    .block_size = 64,
                                    .shared_key_bytes = 4096,
                                    .every_call = true};
        for (size_t place = 1; place <= stride; place += 16) {
            check_places(setup, &random, &place, 1);
        }
    }
}

/* Around the lengths at which a filter sees the whole key, and its word is taken for a match. */
Test(edges, every_byte_of_a_short_key_counts) {
    enum { MOST_BYTES = 20 };
    const search_problem kinds[] = {{.type = CPRIM_U8},
                                    {.type = CPRIM_U8, .flags = CPRIM_IGNORE_CASE},
                                    {.type = CPRIM_U16},
                                    {.type = CPRIM_U32}};
    const char key[MOST_BYTES + 1] = "abcdefghijklmnopqrst";
    char input[(MOST_BYTES + 1) * MOST_BYTES];
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const size_t size = cprim_type_size(kinds[i].type);
        for (size_t bytes = size; bytes <= MOST_BYTES; bytes += size) {
            /* The key with each of its bytes wrong in turn, and then the key. */
            for (size_t at = 0; at < (bytes + 1) * bytes; at++) {
                input[at] = (char)(at / bytes == at % bytes ? '.' : key[at % bytes]);
            }
            const size_t m = bytes / size;
            check_search(&(search_setup){.problem = {kinds[i].type, input, key, (bytes + 1) * m, m,
                                                     CPRIM_EQ, kinds[i].flags},
                                         .every_call = true});
        }
    }
}

/* Without overlap, the matches taken fall on every bit of a word of the bitmap, for each gap up to
 * two words. */
Test(edges, every_gap_between_matches_without_overlap) {
    static const unsigned char zeros[33 * 65];
    for (size_t m = 2; m <= 65; m++) {
        check_search(&(search_setup){.problem = {CPRIM_U8, zeros, zeros, 33 * m, m, CPRIM_EQ, 0},
                                     .every_call = true});
    }
}
