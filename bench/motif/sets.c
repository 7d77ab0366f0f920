/* Libraries of CRISPR guides. Cases are named motif_set/CALL/MISMATCHES/MOTIFS. */
#include "motif/sets.h"
#include "runtime/clock.h"
#include "search/measure.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 8, MOST_LISTED = 1 << 22 };

motif_library make_guides(const guide_recipe *recipe, const char *genome, size_t bases,
                          uint64_t seed) {
    motif_library library = {
        0, (cprim_motif **)bench_malloc(2 * recipe->guides * sizeof(cprim_motif *))};
    while (library.count < 2 * recipe->guides) {
        char text[2 * CPRIM_MOTIF_MAX_PLACES];
        const size_t length =
            recipe->shortest + next_random(&seed) % (recipe->longest - recipe->shortest + 1);
        (void)snprintf(text, sizeof text, "%.*s%s", (int)length,
                       genome + next_random(&seed) % (bases - length), recipe->pam);
        bench_ok(cprim_motif_create(text, CPRIM_SYNTAX_DNA, recipe->mismatches,
                                    &library.motifs[library.count++]));
        bench_ok(cprim_motif_create(text, CPRIM_SYNTAX_DNA_REVERSE, recipe->mismatches,
                                    &library.motifs[library.count++]));
    }
    return library;
}

cprim_motif_set *make_motif_set(const motif_library *library) {
    cprim_motif_set *set = NULL;
    bench_ok(cprim_motif_set_create(bench.queue, library->motifs, library->count, &set, NULL));
    return set;
}

void free_library(motif_library *library) {
    for (size_t i = 0; i < library->count; i++) {
        bench_ok(cprim_motif_destroy(library->motifs[i]));
    }
    free((void *)library->motifs);
}

typedef struct set_run {
    cprim_view input;
    const cprim_motif_set *set;
    size_t motifs, room;
    uint64_t *out; /* the counts; or the positions, the motifs and the total */
} set_run;

static void run_count(void *argument) {
    const set_run *const run = argument;
    bench_ok(cprim_motif_set_count(bench.queue, run->input, run->set,
                                   CPRIM_OUT(run->out, run->motifs), NULL));
}

static void run_find_all(void *argument) {
    const set_run *const run = argument;
    bench_ok(cprim_motif_set_find_all(bench.queue, run->input, run->set,
                                      CPRIM_OUT(run->out, run->room),
                                      CPRIM_OUT(run->out + run->room, run->room), CPRIM_NO_OUT,
                                      CPRIM_OUT(run->out + 2 * run->room, 1), NULL));
}

/* Some motifs that it found, and some that it did not. */
static void check_counts(const motif_library *library, cprim_view input, const uint64_t *counts) {
    size_t checked[2] = {0, 0};
    for (size_t i = 0; i < library->count; i++) {
        if (checked[counts[i] != 0]++ < SAMPLES) {
            uint64_t alone = 0;
            bench_ok(cprim_motif_find_all(bench.queue, input, library->motifs[i], CPRIM_NO_OUT,
                                          CPRIM_NO_OUT, CPRIM_OUT(&alone, 1), NULL));
            bench_expect(counts[i] == alone, "motif %zu has %zu matches, but %zu by itself", i,
                         (size_t)counts[i], (size_t)alone);
        }
    }
}

/* It must be in order, and agree with the counts, which this uses up. */
static void check_list(const set_run *run, uint64_t *counts, uint64_t total) {
    const size_t bytes = (2 * run->room + 1) * sizeof *run->out;
    uint64_t *const positions = bench_malloc(bytes);
    const uint64_t *const motifs = positions + run->room;
    bench_copy(positions, run->out, bytes);
    bool is_right = motifs[run->room] == total;
    for (size_t i = 0; is_right && i < run->room; i++) {
        const bool ascends = i == 0 || positions[i - 1] < positions[i] ||
                             (positions[i - 1] == positions[i] && motifs[i - 1] < motifs[i]);
        is_right = ascends && motifs[i] < run->motifs && counts[motifs[i]]-- > 0;
    }
    bench_expect(is_right, "the list does not agree with the counts");
    free(positions);
}

/* Returns the time in R. */
static double measure(const motif_library *library, const char *input, bool lists) {
    cprim_motif_set *const set = make_motif_set(library);
    uint64_t *const counts = bench_malloc(library->count * sizeof *counts);
    set_run run = {CPRIM_VIEW(input, bench.bytes), set, library->count, 0, counts};
    run_count(&run);
    check_counts(library, run.input, counts);
    uint64_t total = 0;
    for (size_t i = 0; i < library->count; i++) {
        total += counts[i];
    }
    run.room = smaller(total, MOST_LISTED);
    run.out = bench_device_alloc(larger(2 * run.room + 1, run.motifs) * sizeof *run.out);
    const bench_figure figures[] = {
        {"cprim", bench_time(lists ? run_find_all : run_count, &run), false},
        {"R", bench_read_time(input, bench.bytes), false}};
    if (lists) {
        check_list(&run, counts, total);
    }
    bench_record(bench.bytes, figures, COUNT_OF(figures));
    bench_device_free(run.out);
    bench_ok(cprim_motif_set_destroy(set));
    free(counts);
    return figures[0].us / figures[1].us;
}

static void measure_create(const motif_library *library) {
    const uint64_t start = cprim_now_ns();
    cprim_motif_set *const set = make_motif_set(library);
    bench_record(library->count,
                 &(bench_figure){"cprim", (double)(cprim_now_ns() - start) / 1000, false}, 1);
    bench_ok(cprim_motif_set_destroy(set));
}

/* The genome is random, and repeats 32 times. */
void bench_motif_sets(void) {
    static const char *const calls[] = {"count", "find_all", "create"};
    char *const input = bench_device_alloc(bench.bytes);
    contents genome = {NULL, bench.bytes / 32};
    for (uint32_t mismatches = 0; mismatches <= 3; mismatches += 3) {
        const guide_recipe recipe = {15000, 20, 22, "{NGG}", mismatches};
        for (size_t call = 0; call < COUNT_OF(calls); call++) {
            if (!bench_begin_case("motif_set/%s/%u/%zu", calls[call], mismatches,
                                  2 * recipe.guides)) {
                continue;
            }
            if (genome.bytes == NULL) {
                genome.bytes = bench_malloc(genome.size);
                for (uint64_t i = 0, random = 1; i < genome.size; i++) {
                    genome.bytes[i] = "ACGTacgt"[next_random(&random) % 8];
                }
                fill_with(input, &genome);
            }
            motif_library library = make_guides(&recipe, genome.bytes, genome.size, 2);
            if (call == 2) {
                measure_create(&library);
            } else {
                measure(&library, input, call == 1);
            }
            free_library(&library);
        }
    }
    free(genome.bytes);
    bench_device_free(input);
}

/* On repetitive input each guide may match at each start, so the library is small. */
double hunt_motif_sets(unsigned number, words self, char *input, char *name, size_t name_size) {
    static const char *const pams[] = {"", "{NGG}", "{NNGRRT}", "{A}"};
    const word_family *const family = &families[below(&self, WORD_FAMILIES)];
    guide_recipe recipe = {.guides = any_scale(&self, 3),
                           .pam = pams[below(&self, COUNT_OF(pams))]};
    recipe.shortest = 8 + any_scale(&self, 5);
    recipe.longest = recipe.shortest + below(&self, 4);
    recipe.mismatches = (uint32_t)below(&self, 6);
    const bool lists = below(&self, 2) == 0;
    (void)snprintf(name, name_size, "hunt/%u/motif_set/%s/%s/%zu/%u/%zu", number,
                   lists ? "find_all" : "count", family->name, recipe.shortest, recipe.mismatches,
                   2 * recipe.guides);
    if (!bench_begin_case("%s", name)) {
        return 0;
    }
    self.length = smaller(1 << 20, bench.bytes / 4) - below(&self, 1000);
    self.m = recipe.longest;
    self.letters = 4;
    family->fill(&self);
    for (size_t i = 0; i < self.length; i++) {
        self.block[i] = (uint8_t)"ACGT"[self.block[i] % 4];
    }
    fill_with(input, &(contents){(char *)self.block, self.length});
    motif_library library =
        make_guides(&recipe, (const char *)self.block, self.length, self.random);
    const double times_r = measure(&library, input, lists);
    free_library(&library);
    return times_r;
}
