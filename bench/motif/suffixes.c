/* Cases named suffix/FAMILY/ROWSxTOKENS/LONGEST, of I32 tokens, with all three outputs, and
 * scaling/longest_suffix/FAMILY/TOKENS, of one row with no limit to the length. A few rows come
 * over and over, and the host works out their answers. */
#include "search/letters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST = 2, DRAFT = 8, DISTINCT_ROWS = 4, VOCABULARY = 50000 };

typedef enum token_family {
    RANDOM,
    ZIPF,
    CONSTANT,
    PERIODIC,
    LONG_PERIOD,
    RUNS,
    FIBONACCI
} token_family;

static const char *const names[] = {"random",      "Zipf", "constant", "periodic",
                                    "long-period", "runs", "Fibonacci"};

typedef struct suffix_case {
    token_family family;
    size_t rows, width, longest;
} suffix_case;

typedef struct suffix_run {
    suffix_case shape;
    int32_t *tokens, *offsets;
    int32_t *answers; /* the positions, the lengths, and the drafts */
} suffix_run;

static int32_t token_at(token_family family, size_t i, uint64_t *random) {
    const double golden = (sqrt(5) - 1) / 2;
    const uint64_t bits = next_random(random);
    switch (family) {
    case RANDOM:
        return (int32_t)(bits % VOCABULARY);
    case ZIPF:
        return (int32_t)pow(VOCABULARY, (double)(bits % 1000000) / 1e6);
    case CONSTANT:
        return 7;
    case PERIODIC:
        return (int32_t)(i % 17);
    case LONG_PERIOD:
        return (int32_t)(i % 100003);
    case RUNS:
        return bits % 3000 == 0 ? 8 : 7;
    default:
        return (int32_t)((double)(i + 1) * golden) - (int32_t)((double)i * golden);
    }
}

/* A random row ends in a few tokens from its first half. */
static void make_row(token_family family, int32_t *row, size_t n, uint64_t *random) {
    for (size_t i = 0; i < n; i++) {
        row[i] = token_at(family, i, random);
    }
    if (family <= ZIPF) {
        const size_t length = SHORTEST + next_random(random) % 4;
        memcpy(row + n - length, row + next_random(random) % (n / 2), length * sizeof *row);
    }
}

/* The position, the length and the draft. `border[i]` is the failure function of Knuth, Morris and
 * Pratt for the last i items, read backwards: how many of them recur at their far end. */
static void answer_plainly(const int32_t *row, size_t n, size_t longest, int32_t *answer) {
    size_t *const border = bench_malloc((n + 1) * sizeof *border);
    const int32_t *const last = row + n - 1;
    size_t best = SHORTEST;
    size_t next = n;
    border[1] = 0;
    for (size_t i = 1, length = 0; i < n; i++) {
        while (length > 0 && (length == longest || *(last - i) != *(last - length))) {
            length = border[length];
        }
        length += *(last - i) == *(last - length) ? 1 : 0;
        border[i + 1] = length;
        if (length >= best) {
            best = length;
            next = n - 1 - i + length;
        }
    }
    free(border);
    best = next < n ? best : 0;
    answer[0] = (int32_t)(next - best);
    answer[1] = (int32_t)best;
    for (size_t i = 0; i < DRAFT; i++) {
        answer[2 + i] = next + i < n ? row[next + i] : -1;
    }
}

static void run_call(void *argument) {
    const suffix_run *const run = argument;
    const size_t rows = run->shape.rows;
    const cprim_rows input = {CPRIM_VIEW(run->tokens, rows * run->shape.width),
                              CPRIM_VIEW(run->offsets, rows), CPRIM_VIEW(run->offsets + 1, rows)};
    bench_ok(cprim_longest_suffix(bench.queue, input, SHORTEST, run->shape.longest,
                                  CPRIM_OUT(run->answers, rows),
                                  CPRIM_OUT(run->answers + rows, rows),
                                  CPRIM_OUT(run->answers + 2 * rows, rows * DRAFT), NULL));
}

static void measure(suffix_case shape) {
    const size_t rows = shape.rows;
    const size_t distinct = rows % DISTINCT_ROWS == 0 ? DISTINCT_ROWS : 1;
    const size_t row_bytes = shape.width * sizeof(int32_t);
    const size_t answer_bytes = rows * (2 + DRAFT) * sizeof(int32_t);
    int32_t *const tokens = bench_malloc(distinct * row_bytes);
    int32_t *const numbers = bench_malloc(answer_bytes);
    int32_t wanted[DISTINCT_ROWS][2 + DRAFT];
    uint64_t random = 1;
    for (size_t row = 0; row < distinct; row++) {
        make_row(shape.family, tokens + row * shape.width, shape.width, &random);
        answer_plainly(tokens + row * shape.width, shape.width, shape.longest, wanted[row]);
    }
    for (size_t row = 0; row <= rows; row++) {
        numbers[row] = (int32_t)(row * shape.width);
    }
    suffix_run run = {shape, bench_device_alloc(rows * row_bytes),
                      bench_device_alloc((rows + 1) * sizeof(int32_t)),
                      bench_device_alloc(answer_bytes)};
    bench_ok(
        cprim_fill(bench.queue, run.tokens, tokens, distinct * row_bytes, rows / distinct, NULL));
    bench_ok(cprim_memset(bench.queue, run.answers, 0xee, answer_bytes, NULL));
    bench_copy(run.offsets, numbers, (rows + 1) * sizeof(int32_t));
    const bench_figure figures[] = {{"cprim", bench_time(run_call, &run), false},
                                    {"R", bench_read_time(run.tokens, rows * row_bytes), false}};
    bench_copy(numbers, run.answers, answer_bytes);
    size_t wrong = 0;
    for (size_t row = 0; row < rows; row++) {
        const int32_t *const answer = wanted[row % distinct];
        wrong += numbers[row] != answer[0] || numbers[rows + row] != answer[1] ||
                 memcmp(numbers + 2 * rows + row * DRAFT, answer + 2, DRAFT * sizeof *answer) != 0;
    }
    bench_expect(wrong == 0, "cprim is wrong for %zu rows", wrong);
    bench_record(rows * row_bytes, figures, COUNT_OF(figures));
    bench_device_free(run.tokens);
    bench_device_free(run.offsets);
    bench_device_free(run.answers);
    free(tokens);
    free(numbers);
}

static void measure_scaling(void) {
    enum { TOKENS = 1 << 20 };
    const token_family families[] = {ZIPF, CONSTANT, PERIODIC, LONG_PERIOD, FIBONACCI};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (size_t n = TOKENS; n <= (size_t)10 * TOKENS; n *= 10) {
            if (n * sizeof(int32_t) <= bench.bytes &&
                bench_begin_case("scaling/longest_suffix/%s/%zu", names[families[i]], n)) {
                measure((suffix_case){families[i], 1, n, n});
            }
        }
    }
}

void bench_suffixes(void) {
    const suffix_case cases[] = {{RANDOM, 256, 32768, 5},      {ZIPF, 256, 32768, 5},
                                 {RANDOM, 256, 131072, 5},     {ZIPF, 256, 131072, 5},
                                 {ZIPF, 1024, 32768, 5},       {RANDOM, 32, 8192, 5},
                                 {ZIPF, 32, 8192, 5},          {ZIPF, 1, 32768, 5},
                                 {ZIPF, 4, 1048576, 5},        {ZIPF, 16384, 512, 5},
                                 {CONSTANT, 256, 32768, 5},    {CONSTANT, 256, 32768, 64},
                                 {CONSTANT, 256, 32768, 4096}, {CONSTANT, 256, 131072, 4096},
                                 {CONSTANT, 32, 8192, 4096},   {CONSTANT, 256, 32768, 32768},
                                 {CONSTANT, 4, 1048576, 4096}, {CONSTANT, 4, 1048576, 65536},
                                 {PERIODIC, 256, 32768, 4096}, {RUNS, 256, 32768, 4096},
                                 {FIBONACCI, 256, 32768, 4096}};
    for (const suffix_case *each = cases; each < cases + COUNT_OF(cases); each++) {
        if (each->rows * each->width * sizeof(int32_t) <= bench.bytes &&
            bench_begin_case("suffix/%s/%zux%zu/%zu", names[each->family], each->rows, each->width,
                             each->longest)) {
            measure(*each);
        }
    }
    measure_scaling();
}
