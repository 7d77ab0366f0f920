#include "harness.h"

#include <inttypes.h>
#include <stdlib.h>

#ifdef CPRIM_HIP_ON_HOST
#include <cprim_host.h>
#endif

const cprim_type scalar_types[12] = {CPRIM_U8,  CPRIM_I8,   CPRIM_U16, CPRIM_I16,
                                     CPRIM_U32, CPRIM_I32,  CPRIM_U64, CPRIM_I64,
                                     CPRIM_F16, CPRIM_BF16, CPRIM_F32, CPRIM_F64};

unsigned char *random_items(uint64_t *random, cprim_type type, size_t count) {
    const size_t bytes = count * cprim_type_size(type);
    const size_t step = cprim_scalar_size(type);
    unsigned char *const items = test_malloc(bytes);
    test_random_bytes(random, items, bytes);
    for (size_t top = step - 1; cprim_scalar_of(type) >= CPRIM_F16 && top < bytes; top += step) {
        items[top] &= 0xbf; /* the exponent's highest bit */
    }
    return items;
}

static cprim_queue *null_stream_queue(void) {
    static cprim_queue *queue;
    if (queue == NULL) {
        ASSERT_OK(cprim_queue_wrap(test_context(), test_device(), NULL, &queue));
    }
    return queue;
}

typedef enum search_call { SEARCH, FIND_END, COUNT, FIND_ALL } search_call;

typedef struct run {
    search_call call;
    uint32_t flags;
    bool on_null_stream; /* with the caller's scratch */
    uint64_t expected;
    const size_t *matches; /* `expected` of them */
    size_t room;           /* for positions */
    size_t scratch_bytes, result_at, positions_at, scratch_at;
} run;

static cprim_type position_type(const search_setup *setup) {
    return setup->position_type != 0 ? setup->position_type : CPRIM_U64;
}

static void describe(const search_setup *setup, const run *which) {
    static const char *const names[] = {"search", "find_end", "count", "find_all"};
    const search_problem *const problem = &setup->problem;
    test_describe("%s, %s, n %zu, m %zu, compare %d, flags %" PRIu32
                  ", layouts %d %d, skews %zu %zu, "
                  "hints %" PRIu32 " %" PRIu32 " %" PRIu32 ", CPRIM_TEST_SEED=%" PRIu64,
                  names[which->call], cprim_name_type(problem->type).text, problem->n, problem->m,
                  problem->compare, problem->flags | which->flags, setup->input_layout,
                  setup->key_layout, setup->input_skew, setup->key_skew, setup->block_size,
                  setup->items_per_thread, setup->shared_key_bytes, setup->seed);
}

static cprim_options options_for(const search_setup *setup, const run *which) {
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.predicate = setup->predicate;
    options.compare = setup->predicate != NULL ? CPRIM_EQ : setup->problem.compare;
    options.flags = setup->problem.flags | which->flags;
    options.block_size = setup->block_size;
    /* The least hint keeps one of the two searches off the direct kernel. */
    options.items_per_thread =
        setup->items_per_thread != 0 || which->on_null_stream ? setup->items_per_thread : 1;
    options.shared_key_bytes = setup->shared_key_bytes;
    return options;
}

static void call(const run *which, cprim_view input, cprim_view key, cprim_out result,
                 void *positions, const cprim_options *options) {
    cprim_queue *const queue = which->on_null_stream ? null_stream_queue() : test_queue();
    const cprim_out room = CPRIM_OUT_AS(result.type, positions, which->room);
    ASSERT_OK(which->call == SEARCH     ? cprim_search(queue, input, key, result, options)
              : which->call == FIND_END ? cprim_find_end(queue, input, key, result, options)
              : which->call == COUNT    ? cprim_count(queue, input, key, result, options)
                                        : cprim_find_all(queue, input, key, room, result, options));
}

/* The answer must hold wherever the operands are, so this asks with those on the host. */
static size_t ask_for_scratch(const search_setup *setup, const run *which) {
    const search_problem *const problem = &setup->problem;
    cprim_options options = options_for(setup, which);
    size_t needed = 0;
    uint64_t untouched = 77;
    options.scratch_needed = &needed;
    call(which, CPRIM_VIEW_AS(problem->type, problem->input, problem->n),
         CPRIM_VIEW_AS(problem->type, problem->key, problem->m), CPRIM_OUT(&untouched, 1),
         &untouched, &options);
    const bool may_be_long = problem->m * cprim_type_size(problem->type) > CPRIM_LONG_KEY_BYTES;
    const size_t share = (options.flags & CPRIM_NON_OVERLAPPING) != 0 ? 3 : 7;
    const size_t most = 32 * 1024 + (which->call >= COUNT ? problem->n / share : 0) +
                        (may_be_long ? 4608 * test_device_info().compute_units : 0);
    ASSERT_EQUAL(needed > 0 && needed <= most, true);
    ASSERT_EQUAL(untouched, 77);
    return needed;
}

static void start(const search_setup *setup, const run *which, cprim_view input, cprim_view key) {
    const bool captured = setup->captured && !which->on_null_stream;
    cprim_options options = options_for(setup, which);
    options.scratch = which->on_null_stream ? image.device + which->scratch_at : NULL;
    options.scratch_bytes = which->scratch_bytes;
    describe(setup, which);
    if (captured) {
        test_capture_begin(test_stream());
    }
    call(which, input, key, CPRIM_OUT_AS(position_type(setup), image.device + which->result_at, 1),
         image.device + which->positions_at, &options);
    if (captured) {
        test_capture_run_once(test_stream());
        ASSERT_OK(cprim_context_release_captures(test_context()));
    }
}

static void verify(const search_setup *setup, const run *which) {
    describe(setup, which);
    const bool gives_all_ones = (which->flags & CPRIM_MINUS_ONE) != 0 && setup->problem.m != 0 &&
                                which->expected == setup->problem.n;
    assert_position(which->result_at, position_type(setup), 0,
                    gives_all_ones ? UINT64_MAX : which->expected);
    for (size_t i = 0; i < which->room; i++) {
        assert_position(which->positions_at, position_type(setup), i,
                        i < which->expected ? which->matches[i]
                                            : TEST_GARBAGE * (UINT64_MAX / 255));
    }
}

static void check_runs(const search_setup *setup, run *runs, size_t count) {
    const search_problem *const problem = &setup->problem;
    const size_t position_bytes = cprim_type_size(position_type(setup));
    const bool packed = setup->input_layout == PACKED && setup->key_layout == PACKED;
    size_t bytes =
        (problem->n + problem->m) * (cprim_type_size(problem->type) + (packed ? 0 : LAYOUT_ROOM));
    for (run *which = runs; which < runs + count; which++) {
        describe(setup, which);
        which->scratch_bytes = which->on_null_stream ? ask_for_scratch(setup, which) : 0;
        bytes += which->scratch_bytes + which->room * position_bytes;
    }
    begin_image(bytes);
    for (run *which = runs; which < runs + count; which++) {
        which->result_at = add_piece(position_bytes, 0);
        which->positions_at = add_piece(which->room * position_bytes, 0);
        which->scratch_at = add_piece(which->scratch_bytes, 1);
    }
    const cprim_view input =
        add_view(problem->type, problem->input, problem->n, setup->input_layout, setup->input_skew);
    const cprim_view key =
        add_view(problem->type, problem->key, problem->m, setup->key_layout, setup->key_skew);
    upload_image();
    for (size_t i = 0; i < count; i++) {
        start(setup, &runs[i], input, key);
    }
    download_pieces(3 * count);
    for (size_t i = 0; i < count; i++) {
        verify(setup, &runs[i]);
    }
}

static run searching(bool on_null_stream, size_t expected) {
    return (run){.call = SEARCH,
                 .flags = on_null_stream ? 0 : CPRIM_MINUS_ONE,
                 .on_null_stream = on_null_stream,
                 .expected = expected};
}

void check_search_gives(const search_setup *setup, size_t expected) {
    check_runs(setup, (run[]){searching(true, expected), searching(false, expected)}, 2);
}

void check_count_gives(const search_setup *setup, size_t expected) {
    check_runs(setup, &(run){.call = COUNT, .on_null_stream = true, .expected = expected}, 1);
}

/* With room to spare, or too little. */
static run listing(uint32_t flags, const match_list *matches, uint64_t *random) {
    const size_t room = test_random(random) % 2 == 0
                            ? matches->count + 2
                            : test_random_below(random, matches->count + 1);
    return (run){.call = FIND_ALL,
                 .flags = flags,
                 .expected = matches->count,
                 .matches = matches->at,
                 .room = room};
}

void check_matches(const search_setup *setup, const match_list *matches) {
    static uint64_t own_random;
    uint64_t *const random = setup->random != NULL ? setup->random : &own_random;
    const size_t n = setup->problem.n;
    const size_t m = setup->problem.m;
    match_list apart = {matches->count, test_malloc(matches->count * sizeof(size_t))};
    memcpy(apart.at, matches->at, matches->count * sizeof(size_t));
    drop_overlaps(&apart, m);

    const size_t first = m == 0 ? 0 : matches->count > 0 ? matches->at[0] : n;
    const run others[] = {{.call = FIND_END,
                           .flags = n % 2 == 0 ? 0 : CPRIM_MINUS_ONE,
                           .expected = matches->count > 0 ? matches->at[matches->count - 1] : n},
                          {.call = COUNT, .expected = matches->count},
                          {.call = COUNT, .flags = CPRIM_NON_OVERLAPPING, .expected = apart.count},
                          listing(0, matches, random),
                          listing(CPRIM_NON_OVERLAPPING, &apart, random)};
    run runs[2 + COUNT_OF(others)] = {searching(true, first), searching(false, first)};
    size_t count = 2;
    const size_t allowed = m == 0 ? 1 : COUNT_OF(others);
    const size_t chosen = test_random_below(random, allowed);
    for (size_t i = 0; i < allowed; i++) {
        if (i == chosen || setup->every_call || test_effort() == 3) {
            runs[count] = others[i];
            runs[count++].on_null_stream = test_random(random) % 2 == 0;
        }
    }
    check_runs(setup, runs, count);
    free(apart.at);
}

void check_search(const search_setup *setup) {
    const match_list matches = oracle_matches(&setup->problem);
    check_matches(setup, &matches);
    free(matches.at);
}

bool take_engines(uint32_t *engines) {
#ifdef CPRIM_HIP_ON_HOST
    *engines = cprim_host_take_marks();
    return true;
#else
    *engines = 0;
    return false;
#endif
}
