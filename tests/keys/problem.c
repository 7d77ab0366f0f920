#include "problem.h"

#include <stdlib.h>

static void *with_room(void *memory, size_t *room, size_t bytes) {
    if (bytes <= *room) {
        return memory;
    }
    *room = 2 * bytes;
    void *const grown = realloc(memory, *room);
    ASSERT_EQUAL(grown != NULL, true);
    return grown;
}

void add_key(key_list *list, const void *items, size_t count) {
    const size_t size = cprim_type_size(list->type);
    const size_t used = list->count > 0 ? list->bounds[list->count] : 0;
    list->items = with_room(list->items, &list->item_room, (used + count) * size + 1);
    list->bounds = with_room(list->bounds, &list->bound_room, (list->count + 2) * sizeof(uint64_t));
    memcpy(list->items + used * size, items, count * size);
    list->bounds[list->count] = used;
    list->bounds[++list->count] = used + count;
}

key_list keys_from(const char *const *strings) {
    key_list list = {.type = CPRIM_U8};
    for (; *strings != NULL; strings++) {
        add_key(&list, *strings, strlen(*strings));
    }
    return list;
}

cprim_rows rows_of(const key_list *list) {
    const bool has_keys = list->count > 0;
    return (cprim_rows){
        CPRIM_VIEW_AS(list->type, list->items, has_keys ? list->bounds[list->count] : 0),
        CPRIM_VIEW(list->bounds, list->count),
        CPRIM_VIEW(has_keys ? list->bounds + 1 : NULL, list->count)};
}

void free_keys(key_list *list) {
    free(list->items);
    free(list->bounds);
}

cprim_keys *make_set(const key_list *list, uint32_t flags) {
    cprim_keys *set = NULL;
    const cprim_options options = {.size = sizeof options, .flags = flags};
    ASSERT_OK(cprim_keys_create(test_queue(), rows_of(list), &set, &options));
    return set;
}

void free_problem(key_problem *problem) {
    free_keys(&problem->keys);
    free(problem->input);
}

void add_match(key_matches *matches, size_t position, size_t key) {
    if ((matches->count & (matches->count - 1)) == 0) {
        matches->at =
            with_room(matches->at, &(size_t){0}, (matches->count + 1) * sizeof(key_match));
    }
    matches->at[matches->count++] = (key_match){position, key};
}

static size_t length_of(const key_problem *problem, size_t key) {
    return problem->keys.bounds[key + 1] - problem->keys.bounds[key];
}

static bool same_letters(const unsigned char *a, const unsigned char *b, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        const bool is_letter = (a[i] | 0x20) >= 'a' && (a[i] | 0x20) <= 'z';
        if (a[i] != b[i] && !(is_letter && (a[i] ^ b[i]) == 0x20)) {
            return false;
        }
    }
    return true;
}

key_matches plain_key_matches(const key_problem *problem) {
    const size_t size = cprim_type_size(problem->keys.type);
    key_matches matches = {0, NULL};
    for (size_t at = 0; at < problem->n; at++) {
        const unsigned char *const here = problem->input + at * size;
        for (size_t key = 0; key < problem->keys.count; key++) {
            const unsigned char *const items =
                problem->keys.items + problem->keys.bounds[key] * size;
            const size_t m = length_of(problem, key);
            if (m <= problem->n - at &&
                (problem->flags == CPRIM_IGNORE_CASE
                     ? same_letters(here, items, m)
                     : *here == *items && memcmp(here, items, m * size) == 0)) {
                add_match(&matches, at, key);
            }
        }
    }
    return matches;
}

static key_matches without_overlap(const key_problem *problem, const key_matches *all) {
    key_matches taken = {0, NULL};
    size_t resume = 0;
    for (const key_match *match = all->at; match != NULL && match < all->at + all->count; match++) {
        const size_t end = match->position + length_of(problem, match->key);
        if (match->position >= resume) {
            add_match(&taken, match->position, match->key);
            resume = end;
        } else if (taken.at != NULL && taken.at[taken.count - 1].position == match->position &&
                   end > resume) {
            taken.at[taken.count - 1].key = match->key;
            resume = end;
        }
    }
    return taken;
}

/* ---- Outputs */

typedef struct run {
    const key_problem *problem;
    const cprim_keys *set;
    cprim_view input;
    uint64_t random;
} run;

typedef struct output {
    cprim_out out;
    test_buffer buffer;
    unsigned char *host;
} output;

static size_t below(run *self, size_t bound) {
    return test_random_below(&self->random, bound);
}

/* Of any type that holds `largest`, and full of garbage. */
static output new_output(run *self, size_t count, size_t largest) {
    const cprim_type types[] = {CPRIM_U64, CPRIM_I64, CPRIM_U32, CPRIM_I32};
    const cprim_type type = types[below(self, largest <= INT32_MAX ? 4 : 2)];
    const size_t bytes = count * cprim_type_size(type);
    output made = {.buffer = test_buffer_new(bytes, 8), .host = test_malloc(bytes)};
    memset(made.host, TEST_GARBAGE, bytes);
    made.out = CPRIM_OUT_AS(type, self->problem->is_pageable ? made.host : made.buffer.data, count);
    return made;
}

/* Sometimes the call is told that it is not wanted. */
static cprim_out perhaps(run *self, output *given) {
    if (below(self, 5) == 0) {
        given->out = CPRIM_NO_OUT;
    }
    return given->out;
}

/* The first `written` items are those of `wanted`, `step` apart, and the rest are untouched. */
static void check_output(const run *self, output *given, const char *name, const uint64_t *wanted,
                         size_t step, size_t written) {
    if (!self->problem->is_pageable) {
        test_buffer_read(&given->buffer, given->host);
    }
    const size_t size = cprim_type_size(given->out.type);
    for (size_t i = 0; i < given->out.count; i++) {
        uint64_t got = 0;
        uint64_t right = 0;
        memcpy(&got, given->host + i * size, size);
        if (i < written) {
            memcpy(&right, &wanted[i * step], size);
        } else {
            memset(&right, TEST_GARBAGE, size);
        }
        test_check_equal(got, right, name, __LINE__);
    }
    test_buffer_free(&given->buffer);
    free(given->host);
}

/* ---- The calls */

static void check_find_all(run *self, const key_matches *matches, uint32_t flags, size_t room) {
    const key_problem *const problem = self->problem;
    const cprim_options options = {.size = sizeof options, .flags = flags};
    output positions = new_output(self, room, problem->n);
    output which = new_output(self, room, problem->keys.count);
    output total = new_output(self, 1, problem->n * problem->keys.count);
    const cprim_out given_which = perhaps(self, &which);
    ASSERT_OK(cprim_keys_find_all(test_queue(), self->input, self->set, positions.out, given_which,
                                  perhaps(self, &total), &options));
    const key_match *const at = matches->count > 0 ? matches->at : &(key_match){0, 0};
    check_output(self, &total, "total", &(uint64_t){matches->count}, 0, 1);
    check_output(self, &positions, "positions", &at->position, 2, matches->count);
    check_output(self, &which, "which", &at->key, 2, matches->count);
}

static void check_count(run *self, const key_matches *matches, uint32_t flags) {
    const size_t keys = self->problem->keys.count;
    const cprim_options options = {.size = sizeof options, .flags = flags};
    uint64_t *const wanted = memset(test_malloc(keys * sizeof *wanted), 0, keys * sizeof *wanted);
    for (size_t i = 0; i < matches->count; i++) {
        wanted[matches->at[i].key]++;
    }
    output counts = new_output(self, keys + 1, self->problem->n);
    ASSERT_OK(cprim_keys_count(test_queue(), self->input, self->set, counts.out, &options));
    check_output(self, &counts, "counts", wanted, 1, keys);
    free(wanted);
}

enum { ROWS = 24 };

/* Rows of every scale, that overlap, are empty, are backwards or go past the items. */
static void check_rows(run *self, const key_matches *all) {
    const key_problem *const problem = self->problem;
    const bool minus_one = below(self, 2) == 0;
    int64_t bounds[2][ROWS];
    uint64_t wanted[ROWS][3];
    for (size_t row = 0; row < ROWS; row++) {
        const size_t near = all->count > 0 && row % 2 == 1
                                ? all->at[below(self, all->count)].position
                                : below(self, problem->n + 2);
        bounds[0][row] = row == 0 ? -1 : (int64_t)near - (int64_t)below(self, 3);
        bounds[1][row] =
            row == 0 ? INT64_MAX : bounds[0][row] - 1 + (int64_t)below(self, 4U << below(self, 12));
        const size_t given_end = bounds[1][row] < 0 ? 0 : (size_t)bounds[1][row];
        const size_t end = given_end < problem->n ? given_end : problem->n;
        const size_t begin = bounds[0][row] < 0 ? 0 : (size_t)bounds[0][row];
        wanted[row][0] = minus_one ? UINT64_MAX : begin < end ? end - begin : 0;
        wanted[row][1] = minus_one ? UINT64_MAX : problem->keys.count;
        wanted[row][2] = 0;
        for (size_t i = 0; i < all->count && all->at[i].position < end; i++) {
            const key_match match = all->at[i];
            if (match.position >= begin && match.position + length_of(problem, match.key) <= end &&
                wanted[row][2]++ == 0) {
                wanted[row][0] = match.position - begin;
                wanted[row][1] = match.key;
            }
        }
    }
    const char *const names[] = {"rows' positions", "rows' which", "rows' counts"};
    output outputs[COUNT_OF(names)];
    cprim_out given[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        outputs[i] = new_output(self, ROWS + 1, (problem->n + 1) * (problem->keys.count + 1));
        given[i] = perhaps(self, &outputs[i]);
    }
    const cprim_rows rows = {self->input, CPRIM_VIEW(bounds[0], ROWS), CPRIM_VIEW(bounds[1], ROWS)};
    const cprim_options options = {.size = sizeof options,
                                   .flags = minus_one ? CPRIM_MINUS_ONE : 0};
    ASSERT_OK(cprim_keys_search_rows(test_queue(), rows, self->set, given[0], given[1], given[2],
                                     &options));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        check_output(self, &outputs[i], names[i], &wanted[0][i], COUNT_OF(names), ROWS);
    }
}

void check_calls(const key_problem *problem, key_matches all) {
    const cprim_type type = problem->keys.type;
    const size_t size = cprim_type_size(type);
    test_buffer input = test_buffer_from(
        problem->input, problem->is_pageable ? 0 : problem->n * size, problem->skew * size);
    cprim_keys *const set = make_set(&problem->keys, problem->flags);
    run self = {problem, set,
                CPRIM_VIEW_AS(type, problem->is_pageable ? problem->input : input.data, problem->n),
                problem->seed};
    const key_matches lists[] = {all, without_overlap(problem, &all)};
    const uint32_t flags[] = {0, CPRIM_NON_OVERLAPPING};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        check_find_all(&self, &lists[i], flags[i], lists[i].count + below(&self, 3));
        check_find_all(&self, &lists[i], flags[i], below(&self, lists[i].count + 1));
        check_count(&self, &lists[i], flags[i]);
    }
    check_rows(&self, &all);
    ASSERT_OK(cprim_keys_destroy(set));
    test_buffer_free(&input);
    free(lists[0].at);
    free(lists[1].at);
}

size_t check_problem(key_problem *problem) {
    const key_matches all = plain_key_matches(problem);
    check_calls(problem, all);
    free_problem(problem);
    return all.count;
}
