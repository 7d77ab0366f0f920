#include "question.h"

#include <inttypes.h>

cprim_status ask(locate_call call, size_t run, cprim_queue *queue, cprim_view input, cprim_view key,
                 cprim_out position, const cprim_options *options) {
    switch (call) {
    case SEARCH_N:
        return cprim_search_n(queue, input, key, run, position, options);
    case FIND_FIRST_OF:
        return cprim_find_first_of(queue, input, key, position, options);
    default:
        return cprim_adjacent_find(queue, input, position, options);
    }
}

static void ask_on_queue(const question *asked, cprim_view input, cprim_view key,
                         cprim_out position, const cprim_options *options) {
    if (asked->setup.captured) {
        test_capture_begin(test_stream());
    }
    ASSERT_OK(ask(asked->call, asked->run, test_queue(), input, key, position, options));
    if (asked->setup.captured) {
        test_capture_run_once(test_stream());
    }
}

void check_answer(const question *asked, size_t expected) {
    static const char *const names[] = {"search_n", "find_first_of", "adjacent_find"};
    const search_setup *const setup = &asked->setup;
    const search_problem *const problem = &setup->problem;
    const cprim_type type = problem->type;
    test_describe("%s, %s, n %zu, m %zu, run %zu, compare %d, flags %" PRIu32
                  ", layouts %d %d, skew %zu, CPRIM_TEST_SEED=%" PRIu64,
                  names[asked->call], cprim_name_type(type).text, problem->n, problem->m,
                  asked->run, problem->compare, problem->flags, setup->input_layout,
                  setup->key_layout, setup->input_skew, setup->seed);
    cprim_queue *on_null_stream = NULL;
    ASSERT_OK(cprim_queue_wrap(test_context(), test_device(), NULL, &on_null_stream));
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.compare = problem->compare;
    options.flags = problem->flags;

    /* The size must hold wherever the operands are, so this asks with those on the host. */
    cprim_options with_scratch = options;
    size_t needed = 0;
    uint64_t untouched = 77;
    options.flags |= CPRIM_MINUS_ONE;
    with_scratch.scratch_needed = &needed;
    ASSERT_OK(ask(
        asked->call, asked->run, on_null_stream, CPRIM_VIEW_AS(type, problem->input, problem->n),
        CPRIM_VIEW_AS(type, problem->key, problem->m), CPRIM_OUT(&untouched, 1), &with_scratch));
    ASSERT_EQUAL(untouched, 77);

    const cprim_type out_type = setup->position_type != 0 ? setup->position_type : CPRIM_U64;
    begin_image(needed + (problem->n + problem->m) * (cprim_type_size(type) + LAYOUT_ROOM));
    const size_t first = add_piece(cprim_type_size(out_type), 0);
    const size_t second = add_piece(cprim_type_size(out_type), 0);
    with_scratch.scratch_needed = NULL;
    with_scratch.scratch = image.device + add_piece(needed, 1);
    with_scratch.scratch_bytes = needed;
    const cprim_view input =
        add_view(type, problem->input, problem->n, setup->input_layout, setup->input_skew);
    const cprim_view key =
        add_view(type, problem->key, problem->m, setup->key_layout, setup->key_skew);
    upload_image();
    ASSERT_OK(ask(asked->call, asked->run, on_null_stream, input, key,
                  CPRIM_OUT_AS(out_type, image.device + first, 1), &with_scratch));
    ask_on_queue(asked, input, key, CPRIM_OUT_AS(out_type, image.device + second, 1), &options);
    download_pieces(3);
    assert_position(first, out_type, 0, expected);
    const bool is_found = expected < problem->n || (asked->call == SEARCH_N && asked->run == 0);
    assert_position(second, out_type, 0, is_found ? expected : UINT64_MAX);
    ASSERT_OK(cprim_queue_destroy(on_null_stream));
}

bool stands_in_relation(const search_problem *problem, const void *item, const void *other) {
    const search_problem pair = {problem->type,    item,          other, 1, 1,
                                 problem->compare, problem->flags};
    return oracle_search(&pair) == 0;
}
