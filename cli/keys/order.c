/* What takes sorting a list of keys: dropping repeats, and seeing how deep they nest. */
#include "keys/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct key_span {
    const char *bytes;
    size_t size;
} key_span;

/* The keys in `bytes`, which is laid out as the list's own. The result is to be freed. */
static key_span *sorted_spans(const key_list *keys, const char *bytes,
                              int (*compare)(const void *, const void *)) {
    const size_t item_bytes = keys->type->bytes;
    key_span *const spans = allocate_zeros(keys->count, sizeof *spans);
    for (size_t k = 0; k < keys->count; k++) {
        spans[k] =
            (key_span){bytes + keys->bounds[k] * item_bytes, key_length(keys, k) * item_bytes};
    }
    qsort(spans, keys->count, sizeof *spans, compare);
    return spans;
}

static int compare_longer_first(const void *a, const void *b) {
    const key_span *const left = a;
    const key_span *const right = b;
    return left->size == right->size  ? memcmp(left->bytes, right->bytes, left->size)
           : left->size > right->size ? -1
                                      : 1;
}

void sort_distinct_keys(key_list *keys) {
    key_span *const spans = sorted_spans(keys, keys->bytes.data, compare_longer_first);
    key_list sorted = {.type = keys->type};
    for (size_t k = 0; k < keys->count; k++) {
        if (k == 0 || compare_longer_first(&spans[k - 1], &spans[k]) != 0) {
            (void)add_key(&sorted, KEY_BYTES, spans[k].bytes, spans[k].size, 0);
        }
    }
    free(spans);
    free_keys(keys);
    *keys = sorted;
}

static int compare_lexicographically(const void *a, const void *b) {
    const key_span *const left = a;
    const key_span *const right = b;
    const int order = memcmp(left->bytes, right->bytes, smaller(left->size, right->size));
    return order != 0 ? order : (left->size > right->size) - (left->size < right->size);
}

static bool is_prefix(key_span prefix, key_span key) {
    return prefix.size <= key.size && memcmp(prefix.bytes, key.bytes, prefix.size) == 0;
}

size_t nesting_depth(const key_list *keys, bool ignore_case) {
    byte_buffer folded = {0};
    if (ignore_case && keys->count > 0) {
        append_bytes(&folded, keys->bytes.data, keys->bytes.size);
        for (size_t i = 0; i < folded.size; i++) {
            folded.data[i] = (char)tolower((unsigned char)folded.data[i]);
        }
    }
    key_span *const spans =
        sorted_spans(keys, ignore_case ? folded.data : keys->bytes.data, compare_lexicographically);
    /* A key's prefixes sort before it. The first `depth` spans become a stack of those. */
    size_t depth = 0;
    size_t deepest = 0;
    for (size_t k = 0; k < keys->count; k++) {
        while (depth > 0 && !is_prefix(spans[depth - 1], spans[k])) {
            depth--;
        }
        spans[depth++] = spans[k];
        deepest = larger(deepest, depth);
    }
    free(spans);
    free(folded.data);
    return deepest;
}
