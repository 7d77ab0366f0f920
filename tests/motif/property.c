/* Random motifs of every syntax against a plain loop, at the sizes and types that matter. */
#include "harness.h"
#include "search/common/stream.h"

static motif_model model;

static motif_setup all_outputs(size_t n) {
    return (motif_setup){.n = n,
                         .positions = CPRIM_U64,
                         .mismatches = CPRIM_U16,
                         .total = CPRIM_U64,
                         .room = SIZE_MAX};
}

static void make_up(cprim_syntax syntax, size_t length, uint32_t mismatches, uint32_t flags,
                    uint64_t *random, unsigned letters) {
    model.syntax = syntax;
    model.length = length;
    model.mismatches = mismatches;
    model.flags = flags;
    make_up_motif(&model, random, letters);
}

Test(matrix, every_syntax_at_the_standard_sizes) {
    const test_list seeds = test_seeds();
    for (size_t s = 0; s < seeds.count; s++) {
        uint64_t random = seeds.at[s];
        const test_list sizes = test_sizes(random);
        for (size_t i = 0; i < 8 * sizes.count; i++) {
            make_up((cprim_syntax)(i % 4), 23, (uint32_t)(i & 4), 0, &random, 16);
            motif_setup setup = all_outputs(sizes.at[i / 8]);
            setup.skew = i;
            check_motif(&model, &setup, &random);
        }
    }
}

/* Type 0 leaves an output out. */
Test(matrix, every_type_of_each_output_and_none) {
    const cprim_type counts[] = {0, CPRIM_U32, CPRIM_I32, CPRIM_U64, CPRIM_I64};
    uint64_t random = test_seeds().at[0];
    for (size_t i = 0; i < COUNT_OF(counts) * (CPRIM_I64 + 1); i++) {
        make_up(CPRIM_SYNTAX_DNA, 12, 3, i % 2 * CPRIM_NON_OVERLAPPING, &random, 4);
        const motif_setup setup = {.n = 5000,
                                   .positions = counts[i % 5],
                                   .mismatches = (cprim_type)(i / 5),
                                   .total = counts[(i + i / 5) % 5],
                                   .room = i % 3 == 0 ? 7 : SIZE_MAX};
        ASSERT_EQUAL(check_motif(&model, &setup, &random) > 7, true);
    }
}

/* Where the engine changes, where lanes read further ahead, and where counters widen. */
Test(matrix, lengths_and_mismatches_at_each_limit) {
    const size_t lengths[] = {1, 2, 25, 26, 32, 33, 34, 65, 66, 225, 226, 255, 256};
    const uint32_t allowed[] = {0, 1, 7, 8, 130, 255, 256, UINT32_MAX};
    uint64_t random = test_seeds().at[0];
    for (size_t i = 0; i < COUNT_OF(lengths) * COUNT_OF(allowed); i++) {
        const size_t m = lengths[i / COUNT_OF(allowed)];
        make_up(CPRIM_SYNTAX_TEXT, m, allowed[i % COUNT_OF(allowed)], 0, &random, 256);
        /* A wave takes two tiles at a time, and their last lanes have no starts. */
        const size_t starts = 2 * 32 * (test_device_info().wave_width - (m + 30) / 32);
        const motif_setup setup = all_outputs(starts + m - 2 + i % 3);
        check_motif(&model, &setup, &random);
    }
}

Test(property, random_motifs_flags_and_outputs) {
    const uint32_t flags[] = {0, CPRIM_IGNORE_CASE, CPRIM_NON_OVERLAPPING,
                              CPRIM_IGNORE_CASE | CPRIM_NON_OVERLAPPING};
    uint64_t random = test_seeds().at[0];
    size_t with_matches = 0;
    const size_t rounds = test_by_effort(150, 500, 2000);
    for (size_t round = 0; round < rounds; round++) {
        const size_t m = 1 + test_random_below(&random, (size_t)4 << test_random_below(&random, 7));
        const size_t allowed = round % 3 == 0 ? 0 : test_random_below(&random, m / 3 + 2);
        make_up((cprim_syntax)(round % 4), m, (uint32_t)allowed, flags[round / 4 % 4], &random,
                1U << test_random_below(&random, 9));
        motif_setup setup = all_outputs(test_random_below(&random, (size_t)512 << round % 7));
        setup.skew = test_random_below(&random, 256);
        setup.room = (size_t[]){0, 5, SIZE_MAX, SIZE_MAX}[test_random(&random) % 4];
        setup.block_size = round % 5 == 0 ? 64 : 0;
        setup.is_pageable = round % 11 == 0;
        with_matches += check_motif(&model, &setup, &random) > 0 ? 1 : 0;
    }
    cr_assert_gt(with_matches, rounds * 3 / 4);
}

/* With so many mismatches, every cut between pieces lies inside matches. */
Test(streamed, pageable_input_gives_the_same_matches) {
    uint64_t random = test_seeds().at[0];
    for (size_t round = 0; round < test_by_effort(2, 3, 12); round++) {
        const bool is_dense = round % 2 == 0;
        model = (motif_model){0};
        do {
            make_up(CPRIM_SYNTAX_HEX, is_dense ? 13 : 20, is_dense ? 13 : 0,
                    round % 3 == 0 ? CPRIM_NON_OVERLAPPING : 0, &random, 256);
        } while (strchr(model.text, '{') != NULL);
        motif_setup setup = all_outputs(CPRIM_STREAMED_INPUT_BYTES + round * 1001);
        setup.is_pageable = true;
        setup.positions = round == 2 ? 0 : CPRIM_U32;
        setup.room = round == 2 ? CPRIM_SMALLEST_PIECE_BYTES + 99 : SIZE_MAX;
        ASSERT_EQUAL(check_motif(&model, &setup, &random) > 10, true);
    }
}
