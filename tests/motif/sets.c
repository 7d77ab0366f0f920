/* A set gives exactly what its motifs give one by one. */
#include "model.h"
#include "search/common/stream.h"
#include "search/motif_set/set.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_MOTIFS = 300 };

typedef struct match {
    uint64_t position;
    uint32_t motif, mismatches;
} match;

typedef struct library {
    uint64_t random;
    uint32_t flags;
    size_t count, n;
    cprim_motif *motifs[MOST_MOTIFS];
    uint8_t *input;
    match *matches;
    size_t match_count;
} library;

static size_t below(library *self, size_t bound) {
    return test_random_below(&self->random, bound);
}

/* The input is random letters, or with a `period` a repeat of so many, with a rare change. */
static library new_library(uint64_t seed, size_t n, const char *letters, size_t period) {
    library self = {.random = seed, .n = n, .input = test_malloc(n)};
    const size_t letter_count = strlen(letters);
    for (size_t i = 0; i < n; i++) {
        const bool repeats = period != 0 && i >= period && below(&self, 40) != 0;
        self.input[i] =
            repeats ? self.input[i % period] : (uint8_t)letters[below(&self, letter_count)];
    }
    return self;
}

static void add_motif(library *self, const char *text, cprim_syntax syntax, uint32_t mismatches) {
    ASSERT_OK(cprim_motif_create(text, syntax, mismatches, &self->motifs[self->count++]));
}

/* Somewhere, and often at an end. */
static size_t plant(library *self, const void *bytes, size_t length) {
    const size_t last = self->n - length;
    const size_t at =
        (size_t[]){0, last, below(self, last + 1), below(self, last + 1)}[below(self, 4)];
    memcpy(self->input + at, bytes, length);
    return at;
}

/* A stretch of the input with a few changes, on both strands. It has a PAM at one end, or none. */
static void add_guide(library *self, size_t bases, uint32_t mismatches) {
    static const char *const pams[][3] = {
        {"", "{NGG}", "AGG"}, {"{TTTV}", "", "TTTC"}, {"", "{NNGRRT}", "CAGAGT"}, {"", "", ""}};
    const char *const *const pam = pams[below(self, COUNT_OF(pams))];
    char guide[64];
    char text[80];
    (void)snprintf(guide, sizeof guide, "%.*s", (int)bases,
                   self->input + below(self, self->n - bases));
    for (size_t copy = 0; copy < 3; copy++) {
        const bool leads = *pam[0] != '\0';
        plant(self, text,
              (size_t)snprintf(text, sizeof text, "%s%s", leads ? pam[2] : guide,
                               leads ? guide : pam[2]));
        for (size_t changes = below(self, mismatches + 2); changes > 0; changes--) {
            guide[below(self, bases)] = "ACGT"[below(self, 4)];
        }
    }
    if (below(self, 4) == 0) {
        guide[below(self, bases)] = "NRYKB"[below(self, 5)];
    }
    (void)snprintf(text, sizeof text, "%s%s%s", pam[0], guide, pam[1]);
    add_motif(self, text, CPRIM_SYNTAX_DNA, mismatches);
    add_motif(self, text, CPRIM_SYNTAX_DNA_REVERSE, mismatches);
}

static void add_any_motif(library *self) {
    static motif_model model;
    model.syntax = (cprim_syntax)below(self, 4);
    model.length = 1 + below(self, (size_t)4 << below(self, 7));
    model.mismatches = (uint32_t)(below(self, 2) * below(self, model.length / 6 + 2));
    model.flags = self->flags;
    make_up_motif(&model, &self->random, 1U << below(self, 9));
    add_motif(self, model.text, model.syntax, model.mismatches);
    const size_t length = model.length + below(self, 2) * 100;
    if (length <= self->n) {
        uint8_t *const copies = make_up_input(&model, &self->random, length);
        plant(self, copies, length);
        free(copies);
    }
}

static int compare_matches(const void *left, const void *right) {
    const match *const a = left;
    const match *const b = right;
    return a->position != b->position ? (a->position < b->position ? -1 : 1)
                                      : (int)a->motif - (int)b->motif;
}

static void search_one_by_one(library *self) {
    const cprim_options options = {sizeof options, .flags = self->flags};
    test_buffer input = test_buffer_from(self->input, self->n, 0);
    uint32_t *const positions = test_malloc(self->n * sizeof *positions);
    uint16_t *const mismatches = test_malloc(self->n * sizeof *mismatches);
    for (uint32_t motif = 0; motif < self->count; motif++) {
        size_t total = 0;
        ASSERT_OK(cprim_motif_find_all(test_queue(), CPRIM_VIEW((uint8_t *)input.data, self->n),
                                       self->motifs[motif], CPRIM_OUT(positions, self->n),
                                       CPRIM_OUT(mismatches, self->n), CPRIM_OUT(&total, 1),
                                       &options));
        match *const grown =
            realloc(self->matches, (self->match_count + total + 1) * sizeof *grown);
        cr_assert_not_null(grown);
        self->matches = grown;
        for (size_t i = 0; i < total; i++) {
            self->matches[self->match_count++] = (match){positions[i], motif, mismatches[i]};
        }
    }
    if (self->matches != NULL) {
        qsort(self->matches, self->match_count, sizeof *self->matches, compare_matches);
    }
    free(mismatches);
    free(positions);
    test_buffer_free(&input);
}

/* `wanted` has a bit for each list. */
static void check_lists(const library *self, const cprim_motif_set *set, cprim_view input,
                        size_t room, size_t wanted) {
    uint32_t *const lists = test_malloc(3 * room * sizeof *lists);
    memset(lists, 0xff, 3 * room * sizeof *lists);
    test_buffer buffer = test_buffer_from(lists, 3 * room * sizeof *lists, 0);
    cprim_out outputs[3];
    for (size_t i = 0; i < 3; i++) {
        outputs[i] = (wanted >> i & 1) != 0 ? CPRIM_OUT((uint32_t *)buffer.data + i * room, room)
                                            : CPRIM_NO_OUT;
    }
    size_t total = SIZE_MAX;
    ASSERT_OK(cprim_motif_set_find_all(test_queue(), input, set, outputs[0], outputs[1], outputs[2],
                                       CPRIM_OUT(&total, 1), NULL));
    ASSERT_EQUAL(total, self->match_count);
    test_buffer_read(&buffer, lists);
    for (size_t i = 0; i < room; i++) {
        const match right =
            i < total ? self->matches[i] : (match){UINT32_MAX, UINT32_MAX, UINT32_MAX};
        ASSERT_EQUAL(lists[i], (wanted & 1) != 0 ? right.position : UINT32_MAX);
        ASSERT_EQUAL(lists[room + i], (wanted & 2) != 0 ? right.motif : UINT32_MAX);
        ASSERT_EQUAL(lists[2 * room + i], (wanted & 4) != 0 ? right.mismatches : UINT32_MAX);
    }
    test_buffer_free(&buffer);
    free(lists);
}

static void check_counts(const library *self, const cprim_motif_set *set, cprim_view input) {
    int64_t counts[MOST_MOTIFS] = {0};
    ASSERT_OK(
        cprim_motif_set_count(test_queue(), input, set, CPRIM_OUT(counts, self->count), NULL));
    for (size_t i = 0; i < self->match_count; i++) {
        counts[self->matches[i].motif]--;
    }
    for (size_t i = 0; i < self->count; i++) {
        ASSERT_EQUAL(counts[i], 0);
    }
}

typedef struct coverage {
    size_t seeded, unseeded, matches;
} coverage;

/* It also frees the library. */
static void check_library(library *self, bool is_pageable, coverage *seen) {
    const cprim_options options = {sizeof options, .flags = self->flags};
    cprim_motif_set *set = NULL;
    search_one_by_one(self);
    ASSERT_OK(cprim_motif_set_create(test_queue(), self->motifs, self->count, &set, &options));
    for (size_t i = 0; i < self->count; i++) {
        ASSERT_OK(cprim_motif_destroy(self->motifs[i]));
    }
    ASSERT_EQUAL(cprim_allocation_bytes(set->allocation) <= (self->count + 64) * 16384, true);
    test_buffer buffer = test_buffer_from(self->input, self->n, below(self, 256));
    const cprim_view input =
        CPRIM_VIEW(is_pageable ? self->input : (uint8_t *)buffer.data, self->n);
    check_counts(self, set, input);
    check_lists(self, set, input, self->match_count + 2, 7);
    if (!is_pageable) {
        check_lists(self, set, input, 1, 7);
    }
    check_lists(self, set, input, below(self, self->match_count + 1),
                is_pageable ? 7 : below(self, 8));
    *seen =
        (coverage){seen->seeded + self->count - set->index.unseeded_count,
                   seen->unseeded + set->index.unseeded_count, seen->matches + self->match_count};
    ASSERT_OK(cprim_motif_set_destroy(set));
    test_buffer_free(&buffer);
    free(self->matches);
    free(self->input);
}

Test(sets, guides_with_any_pam_on_random_and_repetitive_input) {
    coverage seen = {0, 0, 0};
    for (size_t round = 0; round < test_by_effort(6, 12, 24); round++) {
        test_describe("round %zu", round);
        const size_t period = round % 2 * (size_t[]){1, 2, 7}[round % 3];
        library self = new_library(test_seeds().at[0] + round, period != 0 ? 3000 : 9000,
                                   "ACGTACGTACGTacgtUN", period);
        while (self.count < (period != 0 ? 16 : 40)) {
            add_guide(&self, 18 + below(&self, 1 + round % 3 * 15), (uint32_t)below(&self, 6));
        }
        check_library(&self, false, &seen);
    }
    cr_assert_gt(seen.seeded, 9 * seen.unseeded);
    cr_assert_gt(seen.matches, 10 * seen.seeded);
}

Test(sets, mixes_of_lengths_syntaxes_and_mismatches) {
    coverage seen = {0, 0, 0};
    for (size_t round = 0; round < test_by_effort(16, 48, 96); round++) {
        test_describe("round %zu", round);
        const size_t n = (size_t[]){round, 300, 960, 1984, 5000}[round % 5];
        library self = new_library(test_seeds().at[0] + round, n, "abcABC", round % 3);
        self.flags = round % 2 * CPRIM_IGNORE_CASE;
        while (self.count < round % 13) {
            add_any_motif(&self);
        }
        check_library(&self, false, &seen);
    }
    cr_assert_gt(seen.seeded, 10);
    cr_assert_gt(seen.unseeded, 10);
}

Test(sets, more_kinds_of_pam_than_get_a_lookup_of_their_own) {
    library self = new_library(test_seeds().at[0], 2000, "ACGT", 0);
    coverage seen = {0, 0, 0};
    while (self.count < MOST_MOTIFS) {
        char text[32];
        const uint8_t *const site = self.input + below(&self, self.n - 24);
        (void)snprintf(text, sizeof text, "%.20s{%.4s}", site, site + 20);
        add_motif(&self, text, CPRIM_SYNTAX_DNA, 1);
    }
    check_library(&self, false, &seen);
    ASSERT_EQUAL(seen.seeded, MOST_MOTIFS);
    cr_assert_geq(seen.matches, MOST_MOTIFS);
}

/* Matches lie across every cut between pieces. */
Test(sets, streamed_input) {
    library self = new_library(test_seeds().at[0], CPRIM_STREAMED_INPUT_BYTES + 77, "T", 0);
    coverage seen = {0, 0, 0};
    const size_t longest = 25;
    for (size_t cut = CPRIM_SMALLEST_PIECE_BYTES; cut < self.n;
         cut += CPRIM_SMALLEST_PIECE_BYTES - longest + 1) {
        memset(self.input + cut - 60, 'G', 120);
    }
    add_motif(&self, "GGGGGGGGGGGGGGGGGGGGAG{NGG}", CPRIM_SYNTAX_DNA, 3);
    if (test_effort() > 1) {
        add_motif(&self, "GG", CPRIM_SYNTAX_TEXT, 0);
    }
    check_library(&self, true, &seen);
    cr_assert_gt(seen.matches, 4 * 90);
}

Test(sets, the_example_in_the_header) {
    cprim_motif *motifs[2];
    cprim_motif_set *set = NULL;
    ASSERT_OK(cprim_motif_create("CG", CPRIM_SYNTAX_DNA, 0, &motifs[0]));
    ASSERT_OK(cprim_motif_create("CC", CPRIM_SYNTAX_DNA, 1, &motifs[1]));
    ASSERT_OK(cprim_motif_set_create(test_queue(), motifs, 2, &set, NULL));
    int found[12] = {0};
    uint8_t mismatches[3];
    ASSERT_OK(cprim_motif_set_find_all(test_queue(), CPRIM_VIEW("ACGT", 4), set,
                                       CPRIM_OUT(found, 3), CPRIM_OUT(found + 3, 3),
                                       CPRIM_OUT(mismatches, 3), CPRIM_OUT(found + 6, 1), NULL));
    ASSERT_OK(cprim_motif_set_count(test_queue(), CPRIM_VIEW("ACGT", 4), set,
                                    CPRIM_OUT(found + 7, 2), NULL));
    ASSERT_EQUAL(memcmp(found, (int[12]){0, 1, 1, 1, 0, 1, 3, 1, 2}, sizeof found), 0);
    ASSERT_EQUAL(memcmp(mismatches, "\1\0\1", 3), 0);
    ASSERT_OK(cprim_motif_set_destroy(set));
    ASSERT_OK(cprim_motif_destroy(motifs[0]));
    ASSERT_OK(cprim_motif_destroy(motifs[1]));
}

Test(sets, bad_arguments_are_refused) {
    cprim_queue *const queue = test_queue();
    cprim_motif *motifs[3] = {NULL};
    cprim_motif_set *set = NULL;
    ASSERT_OK(cprim_motif_create("A", CPRIM_SYNTAX_DNA, 0, &motifs[0]));
    motifs[1] = motifs[0];
    ASSERT_REFUSED(cprim_motif_set_create(queue, motifs, 3, &set, NULL), CPRIM_ERROR_NULL_POINTER,
                   "motif 2 is NULL");
    ASSERT_REFUSED(cprim_motif_set_create(queue, NULL, 1, &set, NULL), CPRIM_ERROR_NULL_POINTER,
                   "motifs");
    ASSERT_REFUSED(cprim_motif_set_create(queue, motifs, (1 << 22) + 1, &set, NULL),
                   CPRIM_ERROR_INVALID_VALUE, "motif 4194304");
    test_capture_begin(test_stream());
    ASSERT_EQUAL(cprim_motif_set_create(queue, motifs, 2, &set, NULL) != CPRIM_SUCCESS, true);
    test_capture_run_once(test_stream());
    ASSERT_EQUAL(set, NULL);

    ASSERT_OK(cprim_motif_set_create(queue, motifs, 2, &set, NULL));
    uint32_t out[4] = {0};
    const cprim_view input = CPRIM_VIEW("AAAA", 4);
    const cprim_out none = CPRIM_NO_OUT;
    ASSERT_REFUSED(cprim_motif_set_count(queue, input, set, CPRIM_OUT(out, 1), NULL),
                   CPRIM_ERROR_INVALID_VALUE, "counts");
    ASSERT_REFUSED(
        cprim_motif_set_count(queue, CPRIM_VIEW(out, 1), set, CPRIM_OUT(out + 1, 2), NULL),
        CPRIM_ERROR_INVALID_VALUE, "input.type");
    ASSERT_REFUSED(cprim_motif_set_find_all(queue, input, set, CPRIM_OUT(out, 2),
                                            CPRIM_OUT(out + 2, 1), none, none, NULL),
                   CPRIM_ERROR_INVALID_VALUE, "which");
    /* Two motifs could have 2^32 matches there. */
    ASSERT_REFUSED(cprim_motif_set_find_all(queue, CPRIM_VIEW("", 1UL << 31), set, none, none, none,
                                            CPRIM_OUT(out, 1), NULL),
                   CPRIM_ERROR_INVALID_VALUE, "total");
    ASSERT_EQUAL(out[0] | out[1] | out[2], 0);
    ASSERT_OK(cprim_motif_set_destroy(set));
    ASSERT_OK(cprim_motif_set_destroy(NULL));
    ASSERT_OK(cprim_motif_destroy(motifs[0]));
}
