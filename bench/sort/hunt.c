/* Makes up spreads of keys, and of rows' lengths, in search of slow sorts. A case depends on the
 * seed and its own number alone, so a filter can run it again by itself. */
#include "sort/task.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { MOST_CASES = 20000, SHOWN = 4 };

static uint64_t below(uint64_t *random, uint64_t bound) {
    return bench_sort_random(random) % bound;
}

/* From 1 to 2^bits, with each power of two as likely. */
static uint64_t any_scale(uint64_t *random, unsigned bits) {
    return 1 + below(random, UINT64_C(2) << below(random, bits));
}

static bench_source make_source(uint64_t *random, unsigned bits) {
    bench_source source = {.family = (bench_family)below(random, BENCH_FAMILY_COUNT)};
    source.number = source.family == BENCH_AND ? 2 + below(random, 5) : 1 + any_scale(random, 28);
    const uint64_t word = bench_sort_random(random);
    const uint64_t masks[] = {
        0,   0, 0, UINT64_MAX << (1 + below(random, bits - 1)), word & bench_sort_random(random),
        word};
    source.cleared = masks[below(random, COUNT_OF(masks))];
    const uint64_t factors[] = {1, 1, UINT64_MAX, any_scale(random, 24),
                                UINT64_C(1) << below(random, bits / 2)};
    source.factor_less_1 = factors[below(random, COUNT_OF(factors))] - 1;
    source.base = below(random, 2) == 0 ? 0 : bench_sort_random(random);
    source.run_bits = below(random, 4) == 0 ? (uint32_t)below(random, 16) : 0;
    return source;
}

static bench_spread make_spread(uint64_t *random, unsigned bits) {
    bench_spread spread = {.usual = make_source(random, bits)};
    spread.other = make_source(random, bits);
    spread.other_share = below(random, 2) == 0 ? 0 : ldexp(1, -1 - (int)below(random, 14));
    return spread;
}

typedef struct find {
    double slowness;
    char name[96];
} find;

/* The kinds of case. Slowness is our time over the peer's, or for top-k over R. */
typedef struct kind {
    const char *name, *target;
    bench_sort_call call;
    unsigned bits;
    bool has_rows;
    unsigned cases;
    double log_sum;
    find slowest[SHOWN];
} kind;

static void add_find(kind *self, find found) {
    self->cases++;
    self->log_sum += log(found.slowness);
    for (size_t i = 0; i < SHOWN; i++) {
        if (found.slowness > self->slowest[i].slowness) {
            const find displaced = self->slowest[i];
            self->slowest[i] = found;
            found = displaced;
        }
    }
}

static void run_case(kind *self, unsigned number) {
    uint64_t random = (uint64_t)bench.hunt_seed << 32 | number;
    const unsigned bits = self->bits != 0 ? self->bits : 32U << below(&random, 2);
    const bench_spread spread = make_spread(&random, bits);
    bench_lengths lengths = {.least = any_scale(&random, below(&random, 2) == 0 ? 12 : 24)};
    lengths.jitter = below(&random, 2) * any_scale(&random, 14);
    lengths.exponent = below(&random, 3) == 0 ? 0.5 + (double)below(&random, 20) / 10 : 0;
    const bench_sort_task task = {.call = self->call,
                                  .type = bits == 32 ? CPRIM_U32 : CPRIM_U64,
                                  .count = bench.bytes * 8 / bits / (self->has_rows ? 4 : 1),
                                  .k = self->has_rows ? 2 : 1 + any_scale(&random, 10) % 1000};
    find found = {0, ""};
    (void)snprintf(found.name, sizeof found.name, "hunt/%s/%u", self->name, number);
    if (bench_begin_case("%s", found.name)) {
        const bench_sort_times times =
            bench_time_sort(task, &spread, self->has_rows ? &lengths : NULL, random);
        const double standard = self->call == BENCH_TOP_K ? times.read : times.peer;
        if (standard > 0) {
            found.slowness = times.ours / standard;
            add_find(self, found);
        }
    }
}

static void report(const kind *self) {
    const bool is_over_r = self->call == BENCH_TOP_K;
    const char *const unit = is_over_r ? "R" : "x the peer's speed";
    const double power = is_over_r ? 1 : -1;
    bench_note("%s (%s): %u cases of seed %u, on average %.2f %s", self->name, self->target,
               self->cases, bench.hunt_seed, exp(power * self->log_sum / self->cases), unit);
    for (size_t i = 0; i < SHOWN && i < self->cases; i++) {
        bench_note("  %6.2f %s", pow(self->slowest[i].slowness, power), self->slowest[i].name);
    }
}

void bench_hunt_sorts(void) {
    kind kinds[] = {
        {"sort/32", "target 1 on average, and 0.8", BENCH_SORT, .bits = 32},
        {"sort/64", "target 1.5 on average, and 0.8", BENCH_SORT, .bits = 64},
        {"sort_pairs/32", "target 1 on average, and 0.8", BENCH_PAIRS, .bits = 32},
        {"sort_pairs/64", "target 1.5 on average, and 0.8", BENCH_PAIRS, .bits = 64},
        {"sort_rows/keys", "target 0.8", BENCH_SORT, .bits = 32, .has_rows = true},
        {"sort_rows/order", "target 0.8", BENCH_PAIRS, .bits = 32, .has_rows = true},
        {"top_k", "target 1.5 on average, and 2.5", BENCH_TOP_K, .bits = 0},
        {"top_k_rows", "no target", BENCH_TOP_K, .bits = 0, .has_rows = true},
        {"merge", "target 0.9", BENCH_MERGE, .bits = 0},
    };
    const time_t end = time(NULL) + bench.hunt_seconds;
    for (unsigned number = 0; number < MOST_CASES && time(NULL) < end; number++) {
        run_case(&kinds[number % COUNT_OF(kinds)], number);
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].cases > 0) {
            report(&kinds[i]);
        }
    }
    bench_free_sort_memory();
}
