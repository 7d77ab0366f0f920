/* The search benchmark's cases, named CALL/FAMILY/TYPE/KEY ITEMS. */
#include "measure.h"
#include "peer.h"

const named_type bench_types[] = {{"U8", CPRIM_U8},
                                  {"I32", CPRIM_I32},
                                  {"F32", CPRIM_F32},
                                  {"I16", CPRIM_I16},
                                  {"F16", CPRIM_F16},
                                  {"I64", CPRIM_I64},
                                  {"F64", CPRIM_F64},
                                  {"2xI32", CPRIM_TUPLE(CPRIM_I32, 2)},
                                  {"2xF32", CPRIM_TUPLE(CPRIM_F32, 2)},
                                  {"2xF64", CPRIM_TUPLE(CPRIM_F64, 2)}};

enum {
    HUGE_KEY = 1 << 20,
    ORDINARY_FAMILIES = 3 /* the first ones, on which every call is timed */
};

typedef struct family {
    const char *name;
    input_family family;
    size_t period, broken_thirds;
    size_t lengths[6]; /* up to the first 0 */
} family;

static const family families[] = {
    {"absent", FAMILY_ABSENT, 0, 0, {1, 2, 4}},
    {"random", FAMILY_RANDOM, 0, 0, {10, 30, 100, 1000, 10000}},
    {"near-miss", FAMILY_NEAR_MISS, 0, 0, {10, 100, 1000, 10000}},
    {"roving", FAMILY_ROVING, 0, 0, {10, 100, 1000, 10000}},
    {"constant-start", FAMILY_PERIODIC, 1, 0, {10, 100, 1000, 10000, HUGE_KEY}},
    {"constant-inside", FAMILY_PERIODIC, 1, 2, {10, 100, 1000, 10000, HUGE_KEY}},
    {"constant-end", FAMILY_PERIODIC, 1, 3, {10, 100, 1000, 10000, HUGE_KEY}},
    {"periodic-2", FAMILY_PERIODIC, 2, 2, {10, 100, 1000, 10000, HUGE_KEY}},
    {"periodic-3", FAMILY_PERIODIC, 3, 2, {10, 100, 1000, 10000, HUGE_KEY}},
    {"periodic-17", FAMILY_PERIODIC, 17, 2, {10, 100, 1000, 10000, HUGE_KEY}},
    {"binary", FAMILY_BINARY, 0, 0, {100, 1000, 10000}},
    {"runs", FAMILY_RUNS, 0, 0, {10, 100, 1000, 10000, HUGE_KEY}},
    {"sparse", FAMILY_SPARSE, 0, 0, {47, 257, 6007, 100000, HUGE_KEY}},
    {"Thue-Morse", FAMILY_THUE_MORSE, 0, 0, {47, 257, 6007, 100000, HUGE_KEY}},
};

static struct {
    void *input, *key;
} memory;

static search_case make_case(const named_type *type, size_t bytes, size_t m) {
    return (search_case){.type = type->type,
                         .input = memory.input,
                         .key = memory.key,
                         .n = items_in(bytes, type),
                         .m = m};
}

static void fill_random(const search_case *search) {
    bench_hip(launch_make_input(search, &(input_recipe){FAMILY_RANDOM, 0, 0}));
}

static void run_family(const family *which, const named_type *type, search_call call) {
    for (const size_t *m = which->lengths; *m != 0; m++) {
        search_case search = make_case(type, bench.bytes, *m);
        search.call = call;
        if (2 * *m > search.n ||
            !bench_begin_case("%s/%s/%s/%zu", call_names[call], which->name, type->name, *m)) {
            continue;
        }
        const input_recipe recipe = {which->family, which->period,
                                     (*m - 1) * which->broken_thirds / 3};
        bench_hip(launch_make_input(&search, &recipe));
        const bool is_in_grid = which->family == FAMILY_RANDOM || which->family == FAMILY_NEAR_MISS;
        const bool fails_at_once = which->family == FAMILY_PERIODIC && recipe.broken == 0;
        measure_search(&search, which->family == FAMILY_ABSENT ? search.n : search.n - *m,
                       is_in_grid                       ? PEER_IN_FULL
                       : *m >= 100000 && !fails_at_once ? PEER_LOWER_BOUND
                                                        : PEER_MAY_SCALE,
                       0);
    }
}

static void run_odd_start(const named_type *type, size_t m) {
    if (!bench_begin_case("search/odd-start/%s/%zu", type->name, m)) {
        return;
    }
    search_case search = make_case(type, bench.bytes, m);
    fill_random(&search);
    const double aligned_us = time_search(&search, search.n - m);
    search.input = (char *)search.input + cprim_type_size(type->type);
    fill_random(&search);
    measure_search(&search, search.n - m, PEER_MAY_SCALE, aligned_us);
}

static void run_early_match(const named_type *type, size_t m) {
    const size_t place = 1000;
    if (!bench_begin_case("search/early/%s/%zu", type->name, m)) {
        return;
    }
    const search_case search = make_case(type, bench.bytes, m);
    const size_t size = cprim_type_size(type->type);
    fill_random(&search);
    bench_copy((char *)search.input + place * size, search.key, m * size);
    measure_search(&search, place, PEER_MAY_SCALE, 0);
}

static void run_ordered(const named_type *type, cprim_compare compare, size_t m) {
    if (!bench_begin_case("search/random-%s/%s/%zu", compare == CPRIM_GE ? "GE" : "GT", type->name,
                          m)) {
        return;
    }
    search_case search = make_case(type, bench.bytes, m);
    search.compare = compare;
    fill_random(&search);
    measure_search(&search, search.n - m, PEER_IN_FULL, 0);
}

/* Named search/FAMILY-1-in-SHARE/TYPE: the key is that part of the input. */
static void run_huge_key(const family *which, const named_type *type, size_t share) {
    if (!bench_begin_case("search/%s-1-in-%zu/%s", which->name, share, type->name)) {
        return;
    }
    search_case search = make_case(type, bench.bytes, items_in(bench.bytes, type) / share);
    search.key = bench_device_alloc(bench.bytes / share);
    bench_hip(launch_make_input(&search, &(input_recipe){which->family, 1, search.m / 3 * 2}));
    measure_search(&search, search.n - search.m, PEER_NONE, 0);
    bench_device_free(search.key);
}

static void run_predicate(size_t m) {
    if (bench_begin_case("search/predicate/I32/%zu", m)) {
        search_case search = make_case(&(named_type){"I32", CPRIM_I32}, bench.bytes, m);
        search.predicate = &equal_i32;
        fill_random(&search);
        measure_search(&search, search.n - m, PEER_IN_FULL, 0);
    }
}

/* Named search/size-BYTES/TYPE/KEY ITEMS. */
static void run_sizes(void) {
    const size_t largest = 16 * bench.bytes;
    void *input = NULL;
    for (size_t bytes = 4096; bytes <= largest; bytes *= 4) {
        for (size_t i = 0; i < 4; i++) {
            search_case search = make_case(&bench_types[i / 2], bytes, i % 2 == 0 ? 10 : 1000);
            if (!bench_begin_case("search/size-%zu/%s/%zu", bytes, bench_types[i / 2].name,
                                  search.m)) {
                continue;
            }
            if (bytes > bench.bytes && input == NULL &&
                cprim_alloc(bench.queue, CPRIM_MEMORY_DEVICE, largest, &input) != CPRIM_SUCCESS) {
                bench_note("The larger sizes are left out: %s", cprim_last_error());
                return;
            }
            search.input = input != NULL ? input : search.input;
            fill_random(&search);
            measure_search(&search, search.n - search.m,
                           bytes > bench.bytes ? PEER_MAY_SCALE : PEER_IN_FULL, 0);
        }
    }
    bench_device_free(input);
}

void bench_search(void) {
    if (peer_search_description == NULL) {
        bench_note(
            "rocPRIM's search is missing from this build; on a GPU, see scripts/fetch-rocprim.");
    } else if (bench.peers) {
        bench_note("Search's peer is %s.", peer_search_description);
    }
    memory.input = bench_device_alloc(bench.bytes + WIDEST_ITEM);
    memory.key = bench_device_alloc((size_t)HUGE_KEY * WIDEST_ITEM);
    for (size_t i = 0; i < COUNT_OF(families) * COUNT_OF(bench_types); i++) {
        run_family(&families[i / COUNT_OF(bench_types)], &bench_types[i % COUNT_OF(bench_types)],
                   CALL_SEARCH);
    }
    for (size_t i = 0; i < (CALLS - 1) * ORDINARY_FAMILIES * COUNT_OF(bench_types); i++) {
        const size_t group = i / COUNT_OF(bench_types);
        run_family(&families[group % ORDINARY_FAMILIES], &bench_types[i % COUNT_OF(bench_types)],
                   (search_call)(1 + group / ORDINARY_FAMILIES));
    }
    run_family(&(family){"DNA", FAMILY_DNA, 0, 0, {32, 150, 1000, 10000}}, bench_types,
               CALL_SEARCH);
    for (size_t i = 0; i < 16; i++) {
        const size_t shares[] = {1, 2, 16, 128};
        run_huge_key(&families[i % 2 == 0 ? 1 : 5], &bench_types[i / 2 % 2], shares[i / 4]);
    }
    bench_dense(memory.input, memory.key);
    bench_search_genome(memory.input, memory.key);
    bench_search_text(memory.input, memory.key);
    bench_find_all(memory.input, memory.key);
    bench_search_rows(memory.input, memory.key);
    for (size_t m = 10; m <= 10000; m *= 10) {
        run_predicate(m);
    }
    for (size_t i = 0; i < 2 * COUNT_OF(bench_types); i++) {
        run_odd_start(&bench_types[i / 2], i % 2 == 0 ? 10 : 1000);
    }
    for (size_t i = 0; i < 2 * COUNT_OF(bench_types); i++) {
        run_early_match(&bench_types[i / 2], i % 2 == 0 ? 10 : 1000);
    }
    for (size_t i = 0; i < 8; i++) {
        run_ordered(&bench_types[1 + i / 4], i / 2 % 2 == 0 ? CPRIM_GE : CPRIM_GT,
                    i % 2 == 0 ? 30 : 1000);
    }
    run_sizes();
    bench_device_free(memory.input);
    bench_device_free(memory.key);
}
