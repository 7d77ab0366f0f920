#include "problem.h"

#include "sorted/tuning.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* ---- The order, by arithmetic */

static long double number_at(cprim_type scalar, const unsigned char *address) {
    return test_number(scalar, address, cprim_type_size(scalar));
}

static cprim_type compared_type;

static int compare_items(const void *a, const void *b) {
    const cprim_type scalar = compared_type & 0xff;
    for (size_t at = 0; at < cprim_type_size(compared_type); at += cprim_type_size(scalar)) {
        const long double left = number_at(scalar, (const unsigned char *)a + at);
        const long double right = number_at(scalar, (const unsigned char *)b + at);
        const int order = isnan(left) || isnan(right) ? (isnan(left) != 0) - (isnan(right) != 0)
                                                      : (left > right) - (left < right);
        if (order != 0) {
            return order;
        }
    }
    return 0;
}

/* ---- The palette */

/* Zero, the integers' extremes and the floats' infinities, of either sign, and their neighbours:
 * which brings in the smallest and largest floats, and NaNs. */
static uint64_t edge_bits(cprim_type scalar, size_t which) {
    const uint64_t sign = UINT64_C(1) << (8 * cprim_type_size(scalar) - 1) % 64;
    const uint64_t infinity = scalar == CPRIM_F16    ? 0x7c00
                              : scalar == CPRIM_BF16 ? 0x7f80
                              : scalar == CPRIM_F32  ? 0x7f800000
                                                     : UINT64_C(0x7ff) << 52;
    return ((which & 1) != 0 ? sign : 0) + ((which & 2) != 0 ? infinity : 0) + which / 4 % 3 - 1;
}
enum { EDGE_COUNT = 12 };

palette palette_new(cprim_type type, size_t count, uint64_t seed) {
    const cprim_type scalar = type & 0xff;
    const size_t bytes = cprim_type_size(type);
    const size_t field_bytes = cprim_type_size(scalar);
    const palette made = {type, count, test_malloc(count * bytes),
                          test_malloc(count * sizeof(size_t))};
    for (size_t i = 0; i < count; i++) {
        /* A tuple repeats part of the one before, so that any field may be the one to decide. */
        const size_t shared =
            i < EDGE_COUNT ? 0 : test_random_below(&seed, bytes / field_bytes) * field_bytes;
        unsigned char *const item = made.items + i * bytes;
        if (shared > 0) {
            memcpy(item, item - bytes, shared);
        }
        for (size_t at = shared; at < bytes; at += field_bytes) {
            uint64_t bits = test_random(&seed);
            if (i < EDGE_COUNT || bits % 16 == 0) {
                bits = edge_bits(scalar, i < EDGE_COUNT ? i : test_random(&seed));
            }
            memcpy(item + at, &bits, field_bytes);
        }
    }
    compared_type = type;
    qsort(made.items, count, bytes, compare_items);
    for (size_t i = 0; i < count; i++) {
        const unsigned char *const item = made.items + i * bytes;
        made.ranks[i] = i > 0 && compare_items(item - bytes, item) == 0 ? made.ranks[i - 1] : i;
    }
    return made;
}

void palette_free(palette *colors) {
    free(colors->items);
    free(colors->ranks);
}

/* ---- Views */

device_view device_view_new(cprim_type type, const void *items, size_t count, layout how) {
    const size_t bytes = cprim_type_size(type);
    const size_t scalar_bytes = cprim_type_size(type & 0xff);
    const size_t step = how == STRIDED ? bytes + scalar_bytes : bytes;
    const size_t span = count == 0 ? 0 : (count - 1) * step + bytes;
    const bool reversed = how == BACKWARDS || how == INDIRECT;
    unsigned char *const stored = test_malloc(span);
    memset(stored, TEST_GARBAGE, span);
    for (size_t i = 0; i < count; i++) {
        memcpy(stored + (reversed ? count - 1 - i : i) * step, (const char *)items + i * bytes,
               bytes);
    }
    device_view made = {.items = test_buffer_from(stored, span, how == PACKED ? 0 : scalar_bytes)};
    free(stored);
    made.view = CPRIM_VIEW_AS(type, made.items.data, count);
    made.view.stride = (ptrdiff_t)step;
    if (how == BACKWARDS && count > 0) {
        made.view.data = (const char *)made.items.data + span - bytes;
        made.view.stride = -(ptrdiff_t)step;
    } else if (how == INDIRECT && count > 0) {
        int32_t *const indices = test_malloc(count * sizeof *indices);
        for (size_t i = 0; i < count; i++) {
            indices[i] = (int32_t)(count - 1 - i);
        }
        indices[0] = INT32_MAX; /* both ends are clamped to what they were */
        indices[count - 1] = -7;
        made.indices = test_buffer_from(indices, count * sizeof *indices, 0);
        free(indices);
        made.view.indices = made.indices.data;
        made.view.index_type = CPRIM_I32;
        made.view.extent = count;
    }
    return made;
}

void device_view_free(device_view *placed) {
    test_buffer_free(&placed->items);
    if (placed->indices.allocation != NULL) {
        test_buffer_free(&placed->indices);
    }
}

/* ---- Problems */

static size_t *zeros(size_t count) {
    return memset(test_malloc(count * sizeof(size_t)), 0, count * sizeof(size_t));
}

static void sort_picks(size_t *picks, size_t count, size_t colors) {
    size_t *const uses = zeros(colors);
    for (size_t i = 0; i < count; i++) {
        uses[picks[i]]++;
    }
    for (size_t color = 0; color < colors; color++) {
        for (size_t use = 0; use < uses[color]; use++) {
            *picks++ = color;
        }
    }
    free(uses);
}

static size_t *pick_items(const palette *colors, const recipe *how, uint64_t *state) {
    const size_t last = colors->count - 1;
    size_t *const picks = zeros(how->n);
    for (size_t i = 0; i < how->n; i++) {
        const size_t any = test_random_below(state, colors->count);
        picks[i] = how->spread == LONG_RUNS     ? any % 7 * last / 6
                   : how->spread == MIDDLE_ONLY ? last / 3 + any / 3
                                                : any;
    }
    sort_picks(picks, how->n, colors->count);
    return picks;
}

/* Half are in the array, and some are the type's first and last. */
static size_t *pick_values(const palette *colors, const recipe *how, const size_t *items,
                           uint64_t *state) {
    size_t *const picks = zeros(how->values);
    for (size_t i = 0; i < how->values; i++) {
        const size_t kind = test_random_below(state, 64);
        picks[i] = kind < 2                  ? kind * (colors->count - 1)
                   : kind < 32 && how->n > 0 ? items[test_random_below(state, how->n)]
                                             : test_random_below(state, colors->count);
    }
    if (how->values_in_order) {
        sort_picks(picks, how->values, colors->count);
    }
    return picks;
}

static unsigned char *paint(const palette *colors, const size_t *picks, size_t count,
                            bool reversed) {
    const size_t bytes = cprim_type_size(colors->type);
    unsigned char *const items = test_malloc(count * bytes);
    for (size_t i = 0; i < count; i++) {
        memcpy(items + (reversed ? count - 1 - i : i) * bytes, colors->items + picks[i] * bytes,
               bytes);
    }
    return items;
}

problem problem_new(const palette *colors, recipe how) {
    uint64_t state = how.seed ^ how.n;
    size_t *const items = pick_items(colors, &how, &state);
    size_t *const values = pick_values(colors, &how, items, &state);
    problem made = {.recipe = how,
                    .sorted_items = paint(colors, items, how.n, how.descending),
                    .value_items = paint(colors, values, how.values, false),
                    .lower = zeros(how.values),
                    .upper = zeros(how.values),
                    .options = CPRIM_OPTIONS_INIT};
    made.options.flags = how.descending ? CPRIM_DESCENDING : 0;
    made.sorted = device_view_new(colors->type, made.sorted_items, how.n, how.sorted_layout);
    made.values = device_view_new(colors->type, made.value_items, how.values, how.values_layout);

    size_t *const below = zeros(colors->count + 1); /* how many items have a lower rank */
    for (size_t i = 0; i < how.n; i++) {
        below[colors->ranks[items[i]] + 1]++;
    }
    for (size_t rank = 0; rank < colors->count; rank++) {
        below[rank + 1] += below[rank];
    }
    for (size_t i = 0; i < how.values; i++) {
        const size_t rank = colors->ranks[values[i]];
        made.lower[i] = how.descending ? how.n - below[rank + 1] : below[rank];
        made.upper[i] = how.descending ? how.n - below[rank] : below[rank + 1];
    }
    free(below);
    free(items);
    free(values);
    return made;
}

void problem_free(problem *task) {
    device_view_free(&task->sorted);
    device_view_free(&task->values);
    free(task->sorted_items);
    free(task->value_items);
    free(task->lower);
    free(task->upper);
}

/* ---- Checks */

enum { LOWER, UPPER, RANGE_LOWER, RANGE_UPPER, FOUND, OUTPUT_COUNT };

static cprim_type output_type(const problem *task, int output) {
    const cprim_type chosen = task->recipe.position_type;
    return output == FOUND ? CPRIM_U8 : chosen != 0 ? chosen : CPRIM_U32;
}

/* All outputs share a buffer, each with garbage behind it. */
static size_t output_room(const problem *task, int output, size_t count) {
    return (count * cprim_type_size(output_type(task, output)) / 8 + 2) * 8;
}

static void describe(const problem *task, size_t count, int output) {
    const recipe *const how = &task->recipe;
    test_describe("type 0x%" PRIx32 ", n %zu, last %zu of %zu values, seed %" PRIu64
                  ", spread %d, layouts %d and %d, descending %d, in order %d, index %d, output %d",
                  task->sorted.view.type, how->n, count, how->values, how->seed, how->spread,
                  how->sorted_layout, how->values_layout, how->descending, how->values_in_order,
                  task->options.index != NULL, output);
}

static cprim_view last_items(cprim_view view, size_t count) {
    const size_t skipped = view.count - count;
    if (view.indices != NULL) {
        view.indices = (const int32_t *)view.indices + skipped;
    } else {
        view.data = (const char *)view.data + (ptrdiff_t)skipped * view.stride;
    }
    view.count = count;
    return view;
}

static void search_all_ways(const problem *task, size_t count, unsigned char **room) {
    cprim_out out[OUTPUT_COUNT];
    for (int output = 0; output < OUTPUT_COUNT; output++) {
        out[output] = CPRIM_OUT_AS(output_type(task, output), *room, count);
        *room += output_room(task, output, count);
    }
    cprim_queue *const queue = test_queue();
    const cprim_view sorted = task->sorted.view;
    const cprim_view values = last_items(task->values.view, count);
    const cprim_options *const options = &task->options;
    describe(task, count, 0);
    ASSERT_OK(cprim_lower_bound(queue, sorted, values, out[LOWER], options));
    ASSERT_OK(cprim_upper_bound(queue, sorted, values, out[UPPER], options));
    ASSERT_OK(
        cprim_equal_range(queue, sorted, values, out[RANGE_LOWER], out[RANGE_UPPER], options));
    ASSERT_OK(cprim_binary_search(queue, sorted, values, out[FOUND], options));
}

static void check_output(const problem *task, size_t count, int output, cprim_type type,
                         const unsigned char *results) {
    const size_t *const lower = task->lower + (task->recipe.values - count);
    const size_t *const upper = task->upper + (task->recipe.values - count);
    const size_t bytes = cprim_type_size(type);
    describe(task, count, output);
    for (size_t i = 0; i < count; i++) {
        const uint64_t result = bytes == 1   ? results[i]
                                : bytes == 4 ? ((const uint32_t *)results)[i]
                                             : ((const uint64_t *)results)[i];
        ASSERT_EQUAL(result, output == FOUND                            ? lower[i] != upper[i]
                             : output == LOWER || output == RANGE_LOWER ? lower[i]
                                                                        : upper[i]);
    }
}

void problem_check(const problem *task, const size_t *counts, size_t count_count) {
    size_t total = 0;
    for (size_t i = 0; i < count_count * OUTPUT_COUNT; i++) {
        total += output_room(task, (int)(i % OUTPUT_COUNT), counts[i / OUTPUT_COUNT]);
    }
    test_buffer outputs = test_buffer_new(total, 0);
    unsigned char *room = outputs.data;
    for (size_t i = 0; i < count_count; i++) {
        search_all_ways(task, counts[i], &room);
    }
    unsigned char *const results = test_malloc(total);
    test_buffer_read(&outputs, results);
    room = results;
    for (size_t i = 0; i < count_count; i++) {
        for (int output = 0; output < OUTPUT_COUNT; output++) {
            const cprim_type type = output_type(task, output);
            check_output(task, counts[i], output, type, room);
            const unsigned char byte_behind = room[counts[i] * cprim_type_size(type)];
            ASSERT_EQUAL(byte_behind, TEST_GARBAGE);
            room += output_room(task, output, counts[i]);
        }
    }
    free(results);
    test_buffer_free(&outputs);
}

void problem_check_lower(const problem *task, const test_buffer *positions) {
    unsigned char *const results = test_malloc(positions->bytes);
    test_buffer_read(positions, results);
    check_output(task, task->recipe.values, LOWER, CPRIM_U32, results);
    free(results);
}

static size_t compute_units(void) {
    static size_t units;
    if (units == 0) {
        units = test_device_info().compute_units;
    }
    return units;
}

size_t few_values(void) {
    return compute_units() * CPRIM_NARY_VALUES_PER_UNIT;
}

size_t many_values(void) {
    return compute_units() * CPRIM_TREE_VALUES_PER_UNIT;
}
