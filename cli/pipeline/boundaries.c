#include "pipeline/boundaries.h"

#include <stdlib.h>

void flag_boundaries(const boundary_rule *rule, const char *bytes, size_t size, uint16_t *items) {
    const unsigned char *const text = (const unsigned char *)bytes;
    for (size_t i = 0; i < size; i++) {
        const unsigned start = i > 0 ? rule->to_next[text[i - 1]] : MAY_START;
        const unsigned end = i + 1 < size ? rule->to_previous[text[i + 1]] : MAY_END;
        items[i] = (uint16_t)(rule->own[text[i]] | start | end);
    }
}

bool can_flag_keys(const key_list *keys) {
    for (size_t k = 0; k < keys->count; k++) {
        if (key_length(keys, k) * sizeof(uint16_t) > (size_t)LONGEST_LISTED_KEY_MIB << 20) {
            return false;
        }
    }
    return keys->bytes.size * sizeof(uint16_t) < (size_t)ALL_KEYS_MIB << 20;
}

key_list flag_keys(const boundary_rule *rule, const key_list *keys) {
    key_list flagged = {.type = type_named("u16")};
    uint16_t *items = NULL;
    size_t room = 0;
    for (size_t k = 0; k < keys->count; k++) {
        const size_t length = key_length(keys, k);
        items = grow(items, &room, length, sizeof *items);
        flag_boundaries(rule, key_bytes(keys, k), length, items);
        (void)add_key(&flagged, KEY_BYTES, (const char *)items, length * sizeof *items, 0);
    }
    free(items);
    return flagged;
}
