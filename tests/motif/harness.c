#include "harness.h"

#include "search/image.h"

#include <inttypes.h>
#include <stdlib.h>

static cprim_out add_out(cprim_type type, size_t count) {
    const size_t at = add_piece(count * cprim_type_size(type), 0);
    return type != 0 ? CPRIM_OUT_AS(type, image.device + at, count) : CPRIM_NO_OUT;
}

static void assert_out(cprim_out out, const size_t *wanted, size_t written) {
    const size_t bytes = cprim_type_size(out.type);
    for (size_t i = 0; i < out.count; i++) {
        const uint64_t garbage = TEST_GARBAGE * (UINT64_MAX / 255);
        uint64_t item = i < written ? 0 : garbage;
        memcpy(&item, image.host + ((unsigned char *)out.data - image.device) + i * bytes, bytes);
        ASSERT_EQUAL(item, i < written ? wanted[i] : garbage);
    }
}

size_t check_motif(const motif_model *model, const motif_setup *setup, uint64_t *random) {
    test_describe("syntax %d, %zu places, %" PRIu32 " mismatches, flags %" PRIu32
                  ", n %zu, skew %zu, room %zu, CPRIM_TEST_SEED=%" PRIu64,
                  model->syntax, model->length, model->mismatches, model->flags, setup->n,
                  setup->skew, setup->room, test_seeds().at[0]);
    const size_t n = setup->n;
    uint8_t *const input = make_up_input(model, random, n);
    const motif_matches wanted = plain_matches(model, input, n);
    const size_t room = setup->room < wanted.count + 2 ? setup->room : wanted.count + 2;
    cprim_motif *motif = NULL;
    size_t length = 0;
    ASSERT_OK(cprim_motif_create(model->text, model->syntax, model->mismatches, &motif));
    ASSERT_OK(cprim_motif_length(motif, &length));
    ASSERT_EQUAL(length, model->length);

    const size_t most_scratch =
        32 * 1024 + n / ((model->flags & CPRIM_NON_OVERLAPPING) != 0 ? 3 : 7) + 8 * room;
    begin_image(n + 16 * room + most_scratch);
    const cprim_out positions = add_out(setup->positions, room);
    const cprim_out mismatches = add_out(setup->mismatches, room);
    const cprim_out total = add_out(setup->total, 1);
    size_t needed = 0;
    cprim_options options = {.size = sizeof options,
                             .flags = model->flags,
                             .block_size = setup->block_size,
                             .scratch_needed = &needed};
    cprim_view view = CPRIM_VIEW(input, n);
    ASSERT_OK(
        cprim_motif_find_all(test_queue(), view, motif, positions, mismatches, total, &options));
    ASSERT_EQUAL(needed <= most_scratch, true);
    options.scratch_needed = NULL;
    unsigned char *const scratch = image.device + add_piece(needed, 1);
    if (setup->is_pageable) {
        add_piece(0, 0);
    } else {
        options.scratch = scratch;
        options.scratch_bytes = needed;
        view = add_view(CPRIM_U8, input, n, PACKED, setup->skew);
    }
    upload_image();
    ASSERT_OK(
        cprim_motif_find_all(test_queue(), view, motif, positions, mismatches, total, &options));
    ASSERT_OK(cprim_motif_destroy(motif));
    download_pieces(4);
    assert_out(total, &wanted.count, 1);
    assert_out(positions, wanted.at, wanted.count);
    assert_out(mismatches, wanted.mismatches, wanted.count);
    free(input);
    free_matches(wanted);
    return wanted.count;
}
