/* Cases named motif/MOTIF/INPUT. Each lists the positions and the mismatches. The input is one
 * block over and over, with a few sites planted in it, and the host searches that block. */
#include "search/letters.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 20, SITES = 4, ROOM = 1 << 20, CALLS_IN_A_ROW = 200 };

typedef struct motif_case {
    const char *name, *text; /* no text is random bases */
    cprim_syntax syntax;
    uint32_t allowed;
} motif_case;

/* A place accepts the bytes that have its value under its mask. */
typedef struct plain_motif {
    size_t length;
    uint32_t allowed;
    uint8_t values[CPRIM_MOTIF_MAX_PLACES], masks[CPRIM_MOTIF_MAX_PLACES];
    bool is_strict[CPRIM_MOTIF_MAX_PLACES];
} plain_motif;

typedef struct motif_run {
    cprim_motif *motif;
    uint8_t *input, *mismatches;
    uint64_t *positions; /* and then the total */
    size_t bytes, calls;
} motif_run;

static plain_motif read_plainly(const motif_case *self, const char *text) {
    plain_motif plain = {.allowed = self->allowed};
    for (bool is_strict = false; *text != '\0'; text++) {
        if (strchr("{} ", *text) != NULL) {
            is_strict = *text == ' ' ? is_strict : *text == '{';
            continue;
        }
        uint8_t mask = *text == 'N' ? 0 : 0xdf;
        uint8_t value = (uint8_t)*text;
        if (self->syntax == CPRIM_SYNTAX_HEX) {
            mask = (text[0] == '?' ? 0 : 0xf0) | (text[1] == '?' ? 0 : 0x0f);
            const char digits[] = {(char)(text[0] == '?' ? '0' : text[0]), text[1], '\0'};
            value = (uint8_t)(strtoul(digits, NULL, 16) << (text[1] == '?' ? 4 : 0));
            text++;
        }
        plain.is_strict[plain.length] = is_strict;
        plain.masks[plain.length] = mask;
        plain.values[plain.length++] = value & mask;
    }
    return plain;
}

/* More than is allowed if it is no match. */
static uint32_t mismatches_at(const plain_motif *plain, const uint8_t *block, size_t start) {
    uint32_t count = 0;
    for (size_t i = 0; i < plain->length && count <= plain->allowed; i++) {
        if ((block[(start + i) % BLOCK] & plain->masks[i]) != plain->values[i]) {
            count += plain->is_strict[i] ? plain->allowed + 1 : 1;
        }
    }
    return count;
}

/* A near-miss input is the motif over and over, with one mismatch too many each time. */
static void make_block(const motif_case *self, const plain_motif *plain, bool is_near_miss,
                       uint8_t *block) {
    const bool is_dna = self->syntax == CPRIM_SYNTAX_DNA;
    uint64_t random = 1;
    for (size_t i = 0; i < BLOCK; i++) {
        const uint64_t bits = next_random(&random);
        block[i] = is_dna ? (uint8_t)"ACGTacgt"[bits % 8] : (uint8_t)bits;
    }
    const size_t copies = BLOCK / plain->length;
    for (size_t copy = 0; copy < copies; copy++) {
        const bool is_site = copy % (copies / SITES) == 99;
        size_t wrong = is_site ? next_random(&random) % (plain->allowed + 1) : plain->allowed + 1;
        for (size_t i = plain->length; (is_site || is_near_miss) && i-- > 0;) {
            uint8_t *const byte = &block[copy * plain->length + i];
            *byte = (uint8_t)((*byte & ~plain->masks[i]) | plain->values[i]);
            if (wrong > 0 && plain->masks[i] != 0 && !plain->is_strict[i]) {
                *byte ^= is_dna ? 0x08 : 0x11;
                wrong--;
            }
        }
    }
}

static void run_calls(void *argument) {
    const motif_run *const run = argument;
    for (size_t i = 0; i < run->calls; i++) {
        bench_ok(cprim_motif_find_all(bench.queue, CPRIM_VIEW(run->input, run->bytes), run->motif,
                                      CPRIM_OUT(run->positions, ROOM),
                                      CPRIM_OUT(run->mismatches, ROOM),
                                      CPRIM_OUT(run->positions + ROOM, 1), NULL));
    }
}

static void check_answer(const motif_run *run, const plain_motif *plain, const uint8_t *block) {
    uint64_t *const positions = bench_malloc((ROOM + 1) * sizeof *positions);
    uint8_t *const mismatches = bench_malloc(ROOM);
    size_t *const sites = bench_malloc(BLOCK * sizeof *sites);
    bench_copy(positions, run->positions, (ROOM + 1) * sizeof *positions);
    bench_copy(mismatches, run->mismatches, ROOM);
    size_t site_count = 0;
    for (size_t start = 0; start < BLOCK; start++) {
        sites[site_count] = start;
        site_count += mismatches_at(plain, block, start) <= plain->allowed ? 1 : 0;
    }
    size_t total = 0;
    bool is_right = site_count >= SITES;
    for (; is_right; total++) {
        const size_t start = total / site_count * BLOCK + sites[total % site_count];
        if (start + plain->length > run->bytes) {
            break;
        }
        is_right = total >= ROOM || (positions[total] == start &&
                                     mismatches[total] == mismatches_at(plain, block, start));
    }
    bench_expect(is_right && positions[ROOM] == total, "cprim's list is wrong at match %zu", total);
    free(positions);
    free(mismatches);
    free(sites);
}

static void measure(const motif_case *self, bool is_near_miss, motif_run run) {
    char bases[CPRIM_MOTIF_MAX_PLACES + 1] = "";
    uint64_t random = 2;
    for (size_t i = 0; i < CPRIM_MOTIF_MAX_PLACES; i++) {
        bases[i] = "ACGT"[next_random(&random) % 4];
    }
    const char *const text = self->text != NULL ? self->text : bases;
    const plain_motif plain = read_plainly(self, text);
    uint8_t *const block = bench_malloc(BLOCK);
    make_block(self, &plain, is_near_miss, block);
    bench_ok(cprim_fill(bench.queue, run.input, block, BLOCK, run.bytes / BLOCK, NULL));
    bench_ok(cprim_memset(bench.queue, run.positions, 0xff, (ROOM + 1) * sizeof(uint64_t), NULL));
    bench_ok(cprim_motif_create(text, self->syntax, self->allowed, &run.motif));
    const bench_figure figures[] = {
        {"cprim", bench_time(run_calls, &run) / (double)run.calls, false},
        {"R", bench_read_time(run.input, run.bytes), false}};
    check_answer(&run, &plain, block);
    bench_record(run.bytes, figures, COUNT_OF(figures));
    bench_ok(cprim_motif_destroy(run.motif));
    free(block);
}

void bench_motifs(void) {
    const motif_case cases[] = {
        {"guide", "GAGTCCGAGCAGAAGAAGAA{NGG}", CPRIM_SYNTAX_DNA, 4},
        {"hex", "48 8b 05 ?? ?? 9c 4? 85 c0 74 ?e e8 13 ?? ff d7", CPRIM_SYNTAX_HEX, 0},
        {"256-bases", NULL, CPRIM_SYNTAX_DNA, 40}};
    motif_run run = {.input = bench_device_alloc(bench.bytes),
                     .mismatches = bench_device_alloc(ROOM),
                     .positions = bench_device_alloc((ROOM + 1) * sizeof(uint64_t)),
                     .bytes = bench.bytes,
                     .calls = 1};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        if (bench_begin_case("motif/%s/%s", cases[i / 2].name,
                             i % 2 == 0 ? "random" : "near-miss")) {
            measure(&cases[i / 2], i % 2 == 1, run);
        }
    }
    /* A call's fixed cost: the time of each of many, as for a list of guides. */
    run.calls = CALLS_IN_A_ROW;
    for (run.bytes = BLOCK; run.bytes <= bench.bytes / 16; run.bytes *= 64) {
        if (bench_begin_case("motif/in-a-row/%zu", run.bytes)) {
            measure(&cases[0], false, run);
        }
    }
    bench_device_free(run.input);
    bench_device_free(run.mismatches);
    bench_device_free(run.positions);
}
