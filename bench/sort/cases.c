#include "sort/task.h"

typedef struct named_spread {
    const char *name;
    bench_spread spread;
} named_spread;

#define ABOVE(bits) (UINT64_MAX << (bits))

/* The averages are over the first eight. The others are made to be hard for our method. */
enum { USUAL_SPREADS = 8 };
static const named_spread spreads[] = {
    {"uniform", {.usual = {BENCH_UNIFORM, .number = 0}}},
    {"normal", {.usual = {BENCH_NORMAL, .number = 0}}},
    {"Zipf", {.usual = {BENCH_ZIPF, .number = 10000000}}},
    {"100-distinct", {.usual = {BENCH_FEW, .number = 100}}},
    {"20-bits", {.usual = {BENCH_UNIFORM, .cleared = ABOVE(20)}}},
    {"ascending", {.usual = {BENCH_COUNTING, .factor_less_1 = 6}}},
    {"AND-of-3", {.usual = {BENCH_AND, .number = 3}}},
    {"equal", {.usual = {BENCH_FEW, .number = 1}}},
    {"descending",
     {.usual = {BENCH_COUNTING, .factor_less_1 = 0 - UINT64_C(8), .base = UINT64_MAX}}},
    {"nearly-ascending", {.usual = {BENCH_COUNTING, .factor_less_1 = 6}, .other_share = 0.001}},
    {"nearly-equal",
     {.usual = {BENCH_FEW, .number = 1},
      .other = {BENCH_ANY_SCALE, .number = 0},
      .other_share = 0.01}},
    {"any-scale", {.usual = {BENCH_ANY_SCALE, .number = 0}}},
    {"AND-of-6", {.usual = {BENCH_AND, .number = 6}}},
    {"runs-of-64", {.usual = {BENCH_UNIFORM, .run_bits = 6}}},
    {"2-bits-a-byte", {.usual = {BENCH_UNIFORM, .cleared = 0x7e7e7e7e7e7e7e7e}}},
};

typedef struct named_lengths {
    const char *name;
    bench_lengths lengths;
} named_lengths;

static const named_lengths row_lengths[] = {
    {"2", {.least = 2}},
    {"8", {.least = 8}},
    {"9", {.least = 9}},
    {"13", {.least = 13}},
    {"17", {.least = 17}},
    {"33", {.least = 33}},
    {"65", {.least = 65}},
    {"100", {.least = 100}},
    {"300", {.least = 300}},
    {"600", {.least = 600}},
    {"1-to-1000", {.least = 1, .jitter = 999}},
    {"2000", {.least = 2000}},
    {"7000", {.least = 7000}},
    {"128000", {.least = 128000}},
    {"huge", {.least = 1 << 24}},
    {"power-law", {.least = 1, .exponent = 1}},
};

static const char *const call_names[] = {"sort", "sort_pairs", "top_k", "merge"};
static const bench_spread *const uniform = &spreads[0].spread;

/* A full input. Normal keys are floats. */
static bench_sort_task full_task(bench_sort_call call, unsigned bits, const bench_spread *spread) {
    const bool is_float = spread->usual.family == BENCH_NORMAL;
    const cprim_type type =
        bits == 32 ? (is_float ? CPRIM_F32 : CPRIM_U32) : (is_float ? CPRIM_F64 : CPRIM_U64);
    return (bench_sort_task){.call = call, .type = type, .count = bench.bytes * 8 / bits};
}

static void whole_sorts(bench_sort_call call, unsigned bits) {
    for (size_t i = 0; i < COUNT_OF(spreads); i++) {
        const bench_spread *const spread = &spreads[i].spread;
        if (bench_begin_case("%s/%s/%u/%s", call_names[call], i < USUAL_SPREADS ? "usual" : "hard",
                             bits, spreads[i].name)) {
            bench_time_sort(full_task(call, bits, spread), spread, NULL, 1);
        }
    }
    bench_sort_task task = full_task(call, bits, uniform);
    const size_t most = task.count;
    for (task.count = 1000; task.count < most; task.count *= 10) {
        if (bench_begin_case("%s/size/%u/%zu", call_names[call], bits, task.count)) {
            bench_time_sort(task, uniform, NULL, 1);
        }
    }
}

static void rows(bench_sort_call call, const named_spread *keys) {
    bench_sort_task task = full_task(call, 32, &keys->spread);
    task.count /= 4;
    task.k = 2;
    for (size_t i = 0; i < COUNT_OF(row_lengths); i++) {
        const char *const name = call == BENCH_TOP_K   ? "top_k_rows/2"
                                 : call == BENCH_PAIRS ? "sort_rows/order"
                                                       : "sort_rows/keys";
        if (bench_begin_case("%s/%s/%s", name, keys->name, row_lengths[i].name)) {
            bench_time_sort(task, &keys->spread, &row_lengths[i].lengths, 1);
        }
    }
}

static void top_k(unsigned bits) {
    const size_t ks[] = {1, 10, 100, 1000, 100000};
    for (size_t i = 0; i <= USUAL_SPREADS; i++) {
        bench_sort_task task = full_task(BENCH_TOP_K, bits, &spreads[i].spread);
        for (size_t j = 0; j < COUNT_OF(ks); j++) {
            task.k = ks[j];
            if (bench_begin_case("top_k/%zu/%u/%s", task.k, bits, spreads[i].name)) {
                bench_time_sort(task, &spreads[i].spread, NULL, 1);
            }
        }
    }
}

static void merges(unsigned bits) {
    const named_spread *const merged[] = {&spreads[0], &spreads[3]};
    for (size_t i = 0; i < COUNT_OF(merged); i++) {
        if (bench_begin_case("merge/%u/%s", bits, merged[i]->name)) {
            bench_time_sort(full_task(BENCH_MERGE, bits, uniform), &merged[i]->spread, NULL, 1);
        }
    }
}

void bench_sort(void) {
    for (unsigned bits = 32; bits <= 64; bits *= 2) {
        whole_sorts(BENCH_SORT, bits);
        whole_sorts(BENCH_PAIRS, bits);
        top_k(bits);
        merges(bits);
    }
    const named_spread *const normal = &spreads[1];
    rows(BENCH_SORT, &spreads[0]);
    rows(BENCH_SORT, normal);
    rows(BENCH_PAIRS, &spreads[0]);
    rows(BENCH_TOP_K, &spreads[0]);
    if (bench_begin_case("top_k_rows/50/normal/128000")) {
        const bench_sort_task task = {BENCH_TOP_K, CPRIM_F32, bench.bytes / 32, .k = 50};
        bench_time_sort(task, &normal->spread, &(bench_lengths){.least = 128000}, 1);
    }
    bench_free_sort_memory();
}
