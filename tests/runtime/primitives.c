#include "primitives.h"

/* It lives as long as the process. */
static cprim_motif *motif(void) {
    static cprim_motif *made;
    if (made == NULL) {
        ASSERT_OK(cprim_motif_create("{c8} 00 01", CPRIM_SYNTAX_HEX, 1, &made));
    }
    return made;
}

/* Sets for test_device() and for other_device(). So do they. */
static cprim_keys *sets[2];
static cprim_motif_set *motif_sets[2];
static int sets_device; /* the first one's */

static void make_sets(void) {
    static const uint32_t items[] = {7, 7, 7, 8, 200};
    static const uint32_t bounds[] = {0, 1, 4, 5};
    const cprim_rows rows = {CPRIM_VIEW(items, 5), CPRIM_VIEW(bounds, 3),
                             CPRIM_VIEW(bounds + 1, 3)};
    const int devices[] = {test_device(), other_device()};
    sets_device = devices[0];
    cprim_motif *motifs[] = {motif(), NULL};
    ASSERT_OK(cprim_motif_create("07 00 00 00 08", CPRIM_SYNTAX_HEX, 0, &motifs[1]));
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        cprim_context *context = NULL;
        cprim_queue *queue = NULL;
        ASSERT_OK(cprim_context_create(&devices[i], 1, &context));
        ASSERT_OK(cprim_queue_create(context, devices[i], 0, &queue));
        ASSERT_OK(cprim_keys_create(queue, rows, &sets[i], NULL));
        ASSERT_OK(cprim_motif_set_create(queue, motifs, 2, &motif_sets[i], NULL));
        ASSERT_OK(cprim_queue_destroy(queue));
        ASSERT_OK(cprim_context_destroy(context));
    }
    ASSERT_OK(cprim_motif_destroy(motifs[1]));
}

static size_t set_number(const cprim_queue *queue) {
    int device = -1;
    if (queue != NULL) {
        ASSERT_OK(cprim_queue_device(queue, &device));
    }
    return device == sets_device ? 0 : 1;
}

void operands_reset(operands *data) {
    if (sets[0] == NULL) {
        make_sets();
    }
    for (uint32_t i = 0; i < ITEMS; i++) {
        data->in[i] = i / 2;
    }
    memset(data->out, TEST_GARBAGE, sizeof data->out);
    memcpy(data->offsets, (uint32_t[]){0, 100, ITEMS}, sizeof data->offsets);
}

#define IN CPRIM_VIEW(data->in, count)
#define KEY CPRIM_VIEW(data->in + 400, 40)
#define OUT CPRIM_OUT(data->out, count)
#define MOST CPRIM_VIEW(data->in, count * 3 / 4)
#define MOST_OUT CPRIM_OUT(data->out, count * 3 / 4)
#define ONE CPRIM_OUT(data->out + ITEMS - 1, 1)
#define ROWS ((cprim_rows){IN, CPRIM_VIEW(data->offsets, 2), CPRIM_VIEW(data->offsets + 1, 2)})
#define KEYS ((cprim_rows){KEY, CPRIM_VIEW(data->offsets, 1), CPRIM_VIEW(data->offsets + 1, 1)})
#define BYTES (count * sizeof(uint32_t))
#define TARGETS ((void *[]){data->out, data->out + 9})
#define SOURCES ((const void *[]){data->in + 50, data->in})
#define SIZES CPRIM_VIEW(((int[]){7, 900}), count / (ITEMS / 2))

/* A call's name, whether it needs device memory, and its arguments. */
#define CALLS(X)                                                                                   \
    X(search, false, IN, KEY, ONE)                                                                 \
    X(find_end, false, IN, KEY, ONE)                                                               \
    X(count, false, IN, KEY, ONE)                                                                  \
    X(find_all, false, IN, KEY, CPRIM_OUT(data->out, 9), ONE)                                      \
    X(search_rows, false, ROWS, KEYS, CPRIM_OUT(data->out, 2))                                     \
    X(search_n, false, IN, CPRIM_VIEW(data->in + 400, 1), 2, ONE)                                  \
    X(find_first_of, false, IN, KEY, ONE)                                                          \
    X(adjacent_find, false, CPRIM_VIEW(data->in + 1, count / 2), ONE)                              \
    X(keys_find_all, false, IN, sets[set_number(queue)], CPRIM_OUT(data->out, 9),                  \
      CPRIM_OUT(data->out + 9, 9), ONE)                                                            \
    X(keys_count, false, IN, sets[set_number(queue)], CPRIM_OUT(data->out, 3))                     \
    X(keys_search_rows, false, ROWS, sets[set_number(queue)], CPRIM_OUT(data->out, 2),             \
      CPRIM_OUT(data->out + 2, 2), CPRIM_OUT(data->out + 4, 2))                                    \
    X(motif_find_all, false, CPRIM_VIEW((uint8_t *)data->in, BYTES), motif(),                      \
      CPRIM_OUT(data->out, 9), CPRIM_OUT(data->out + 9, 9), ONE)                                   \
    X(motif_set_find_all, false, CPRIM_VIEW((uint8_t *)data->in, BYTES),                           \
      motif_sets[set_number(queue)], CPRIM_OUT(data->out, 9), CPRIM_OUT(data->out + 9, 9),         \
      CPRIM_NO_OUT, ONE)                                                                           \
    X(motif_set_count, false, CPRIM_VIEW((uint8_t *)data->in, BYTES),                              \
      motif_sets[set_number(queue)], CPRIM_OUT(data->out, 2))                                      \
    X(longest_suffix, false, ROWS, 1, 20, CPRIM_OUT(data->out, 2), CPRIM_OUT(data->out + 2, 2),    \
      CPRIM_OUT(data->out + 4, 6))                                                                 \
    X(lower_bound, false, IN, IN, OUT)                                                             \
    X(upper_bound, false, IN, IN, OUT)                                                             \
    X(equal_range, false, IN, KEY, CPRIM_OUT(data->out, 40), CPRIM_OUT(data->out + 40, 40))        \
    X(binary_search, false, IN, IN, CPRIM_OUT((uint8_t *)data->out, count))                        \
    X(block_offset, false, IN, OUT, 64, 3)                                                         \
    X(block_rotate, false, IN, OUT, 64, 3)                                                         \
    X(block_up, false, IN, OUT, 64, 2)                                                             \
    X(block_down, false, IN, OUT, 64, 2)                                                           \
    X(memcpy, false, data->out, data->in, BYTES)                                                   \
    X(memmove, false, (char *)data + 36, data, BYTES)                                              \
    X(memcpy_2d, false, data->out, 3, data->in, 4, 2, count)                                       \
    X(memset, false, data->out, 1, BYTES)                                                          \
    X(fill, false, data->out, data->in + 9, 3, count)                                              \
    X(memcpy_batch, true, TARGETS, SOURCES, SIZES)                                                 \
    X(memset_batch, true, TARGETS, 1, SIZES)                                                       \
    X(reduce, false, IN, CPRIM_ADD, ONE)                                                           \
    X(scan, false, MOST, CPRIM_ADD, MOST_OUT, ONE)                                                 \
    X(reduce_rows, false, ROWS, CPRIM_MAX, CPRIM_OUT(data->out, 2))                                \
    X(scan_rows, false, ROWS, CPRIM_ADD, OUT)                                                      \
    X(reduce_by_key, false, IN, IN, CPRIM_ADD, CPRIM_OUT(data->out, 9),                            \
      CPRIM_OUT(data->out + 9, 9), ONE)                                                            \
    X(scan_by_key, false, IN, IN, CPRIM_ADD, OUT)                                                  \
    X(select, false, IN, IN, CPRIM_VIEW(data->in + 400, 1), CPRIM_OUT(data->out, 9), ONE)          \
    X(partition, false, MOST, MOST, CPRIM_VIEW(data->in + 400, 1), MOST_OUT, ONE)                  \
    X(unique, false, IN, CPRIM_OUT(data->out, 9), CPRIM_OUT(data->out + 9, 9), ONE)                \
    X(bincount, false, IN, CPRIM_OUT(data->out, 40))                                               \
    X(histogram, false, IN, KEY, CPRIM_OUT(data->out, 39))                                         \
    X(transform, false, IN, CPRIM_MULTIPLY, IN, OUT)                                               \
    X(iota, false, 5, 3, OUT)                                                                      \
    X(convert, false, IN, CPRIM_OUT_AS(CPRIM_F32, data->out, count))                               \
    X(gather, false, KEY, IN, OUT)                                                                 \
    X(scatter, false, IN, IN, CPRIM_ADD, OUT)                                                      \
    X(sort, false, CPRIM_VIEW_AS(CPRIM_I16, data->in, count), CPRIM_NO_OUT, OUT)                   \
    X(sort_pairs, false, IN, IN, CPRIM_NO_OUT, OUT)                                                \
    X(sort_rows, false, ROWS, OUT, CPRIM_NO_OUT)                                                   \
    X(top_k, false, IN, 9, CPRIM_OUT(data->out, 9), CPRIM_OUT(data->out + 9, 9))                   \
    X(top_k_rows, false, ROWS, 4, CPRIM_OUT(data->out, 8), CPRIM_OUT(data->out + 8, 8))            \
    X(merge, false, MOST, KEY, CPRIM_OUT(data->out, ITEMS), CPRIM_NO_OUT)                          \
    X(pack_rows, false, ROWS, CPRIM_OUT(data->out + 3, 500), CPRIM_OUT(data->out, 3))

#define DEFINE(name, needs_device_memory, ...)                                                     \
    static cprim_status call_##name(cprim_queue *queue, operands *data, size_t count,              \
                                    const cprim_options *options) {                                \
        return cprim_##name(queue, __VA_ARGS__, options);                                          \
    }
CALLS(DEFINE)

#define ROW(name, needs_device_memory, ...) {"cprim_" #name, call_##name, needs_device_memory},
const primitive primitives[] = {CALLS(ROW)};
const size_t primitive_count = COUNT_OF(primitives);
/* The three calls that make an index or a set have tests of their own. */
_Static_assert(COUNT_OF(primitives) + 3 == CALLS_IN_THE_HEADER, "add the new call to CALLS");

operands primitive_result(const primitive *self, operands *data, size_t count) {
    test_describe("%s of %zu items", self->name, count);
    operands_reset(data);
    ASSERT_OK(self->call(test_queue(), data, count, NULL));
    ASSERT_OK(cprim_queue_finish(test_queue()));
    const operands result = *data;
    operands_reset(data);
    const bool wrote = memcmp(&result, data, sizeof result) != 0;
    ASSERT_EQUAL(wrote || count == 0, true);
    return result;
}
