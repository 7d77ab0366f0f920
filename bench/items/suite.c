/* Cases named locate/CALL[-INPUT]/TYPE/LENGTH, where LENGTH is the run's or the set's. The only
 * match is at the very end, unless the input is "early". */
#include "parity.h"
#include "search/inputs.h"

typedef enum locate_call { SEARCH_N, FIND_FIRST_OF, ADJACENT_FIND } locate_call;

typedef struct items_case {
    locate_call call;
    search_case items; /* for search_n, the key is the run */
    size_t item_bytes;
    size_t *position;
} items_case;

enum { LONGEST_RUN = 1 << 20, EARLY = 1000 };

static void run_call(void *argument) {
    const items_case *const what = argument;
    const search_case *const items = &what->items;
    const cprim_view input = CPRIM_VIEW_AS(items->type, items->input, items->n);
    const cprim_view key =
        CPRIM_VIEW_AS(items->type, items->key, what->call == SEARCH_N ? 1 : items->m);
    const cprim_out position = CPRIM_OUT(what->position, 1);
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.compare = items->compare;
    bench_ok(what->call == SEARCH_N
                 ? cprim_search_n(bench.queue, input, key, items->m, position, &options)
             : what->call == FIND_FIRST_OF
                 ? cprim_find_first_of(bench.queue, input, key, position, &options)
                 : cprim_adjacent_find(bench.queue, input, position, &options));
}

static void measure(items_case *what, size_t expected) {
    const double read_us = bench_read_time(what->items.input, bench.bytes);
    bench_hip(hipMemsetAsync(what->position, 0xff, sizeof *what->position, bench.stream));
    const bench_figure figures[] = {{"cprim", bench_time(run_call, what), false},
                                    {"R", read_us, false}};
    size_t answer = 0;
    bench_copy(&answer, what->position, sizeof answer);
    bench_expect(answer == expected, "cprim gave %zu, not %zu", answer, expected);
    bench_record(bench.bytes, figures, COUNT_OF(figures));
}

/* Random input with one match, at `place`. */
static void measure_random(items_case *what, size_t place) {
    const search_case *const items = &what->items;
    const size_t size = what->item_bytes;
    char *const match = (char *)items->input + place * size;
    bench_hip(launch_make_input(items, &(input_recipe){FAMILY_RANDOM, 0, 0}));
    bench_hip(launch_set_parity(items->key, items->m, size, PARITY_ODD));
    bench_hip(launch_set_parity(items->input, items->n, size,
                                what->call == ADJACENT_FIND ? PARITY_ALTERNATING : PARITY_EVEN));
    if (what->call == SEARCH_N) {
        bench_ok(cprim_fill(bench.queue, match, items->key, size, items->m, NULL));
    } else if (what->call == FIND_FIRST_OF) {
        bench_copy(match, (char *)items->key + (items->m - 1) * size, size);
    } else {
        bench_copy(match + size, match, size);
    }
    measure(what, place);
}

static void run_search_n(items_case what, const char *type) {
    const size_t runs[] = {10, 1000, LONGEST_RUN};
    what.call = SEARCH_N;
    for (size_t i = 0; i < COUNT_OF(runs) && runs[i] + EARLY <= what.items.n; i++) {
        const size_t run = what.items.m = runs[i];
        if (bench_begin_case("locate/search_n-random/%s/%zu", type, run)) {
            measure_random(&what, what.items.n - run);
        }
        if (bench_begin_case("locate/search_n-near-miss/%s/%zu", type, run)) {
            bench_hip(launch_make_input(&what.items, &(input_recipe){FAMILY_RUNS, 0, 0}));
            measure(&what, what.items.n - run);
        }
        if (what.items.type == CPRIM_I32 &&
            bench_begin_case("locate/search_n-early/%s/%zu", type, run)) {
            measure_random(&what, EARLY);
        }
    }
}

/* A set of 16 bytes, of 16 items, and of many. */
static void run_find_first_of(items_case what, const char *type) {
    const size_t sets[] = {16 / what.item_bytes, 16, 1000, 100000};
    what.call = FIND_FIRST_OF;
    for (size_t i = sets[0] == sets[1] ? 1 : 0; i < COUNT_OF(sets); i++) {
        what.items.m = sets[i];
        if (bench_begin_case("locate/find_first_of/%s/%zu", type, sets[i])) {
            measure_random(&what, what.items.n - 1);
        }
    }
}

static void run_adjacent_find(items_case what, const char *type) {
    what.call = ADJACENT_FIND;
    what.items.m = 2;
    if (bench_begin_case("locate/adjacent_find/%s/2", type)) {
        measure_random(&what, what.items.n - 2);
    }
    if (what.items.type == CPRIM_I32 && bench_begin_case("locate/adjacent_find-early/%s/2", type)) {
        measure_random(&what, EARLY);
    }
    /* Is it sorted? */
    if (what.items.type <= CPRIM_F64 && bench_begin_case("locate/adjacent_find-GT/%s/2", type)) {
        bench_hip(hipMemsetAsync(what.items.input, 1, bench.bytes, bench.stream));
        bench_hip(hipMemsetAsync((char *)what.items.input + bench.bytes - 1, 0, 1, bench.stream));
        what.items.compare = CPRIM_GT;
        measure(&what, what.items.n - 2);
    }
}

void bench_items(void) {
    items_case what = {.items = {.input = bench_device_alloc(bench.bytes),
                                 .key = bench_device_alloc((size_t)LONGEST_RUN * WIDEST_ITEM)},
                       .position = bench_device_alloc(sizeof(size_t))};
    for (size_t i = 0; i < COUNT_OF(bench_types); i++) {
        const cprim_type type = what.items.type = bench_types[i].type;
        const char *const name = bench_types[i].name;
        what.item_bytes = cprim_type_size(type);
        what.items.n = items_in(bench.bytes, &bench_types[i]);
        run_search_n(what, name);
        run_find_first_of(what, name);
        run_adjacent_find(what, name);
    }
    bench_device_free(what.items.input);
    bench_device_free(what.items.key);
    bench_device_free(what.position);
}
