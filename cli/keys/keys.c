/* A list of keys in memory. */
#include "keys/keys.h"
#include "keys/parse.h"

#include <stdlib.h>

static bool append_items(key_list *keys, key_syntax syntax, const char *text, size_t size,
                         uint32_t line) {
    switch (syntax) {
    case KEY_HEX:
        return parse_hex(keys, line, text, size);
    case KEY_HEX_MOTIF:
        return parse_hex_motif(keys, line, text, size);
    case KEY_NUMBERS:
        return parse_numbers(keys, line, text, size);
    default:
        append_bytes(&keys->bytes, text, size);
        return true;
    }
}

bool add_key(key_list *keys, key_syntax syntax, const char *text, size_t size, uint32_t line) {
    const size_t begin = keys->bytes.size;
    if (keys->count == (keys->has_motifs ? MOST_MOTIFS : MOST_KEYS)) {
        complain("%s has more than %zu %s; split the list", keys->path, keys->count,
                 keys->has_motifs ? "motifs" : "keys");
        return false;
    }
    if (!append_items(keys, syntax, text, size, line)) {
        return false;
    }
    const size_t bytes = keys->bytes.size - begin;
    if (bytes == 0) {
        return complain_of_key(keys, line, "is empty; give at least one item");
    }
    if (bytes % keys->type->bytes != 0) {
        return complain_of_key(keys, line, "has %zu bytes, which is not a whole number of %s items",
                               bytes, keys->type->name);
    }
    if (line != 0 && bytes > LONGEST_LISTED_KEY_MIB << 20) {
        return complain_of_key(keys, line, "has more than %d MiB; use a shorter key",
                               LONGEST_LISTED_KEY_MIB);
    }
    keys->bounds = grow(keys->bounds, &keys->bounds_room, keys->count + 2, sizeof *keys->bounds);
    keys->lines = grow(keys->lines, &keys->lines_room, keys->count + 1, sizeof *keys->lines);
    keys->bounds[0] = 0;
    keys->lines[keys->count++] = line;
    keys->bounds[keys->count] = keys->bytes.size / keys->type->bytes;
    return true;
}

void name_last_key(key_list *keys, const char *name) {
    keys->names = grow(keys->names, &keys->names_room, keys->count, sizeof(char *));
    keys->names[keys->count - 1] = new_text("%s", name);
}

void free_keys(key_list *keys) {
    for (size_t k = 0; keys->names != NULL && k < keys->count; k++) {
        free(keys->names[k]);
    }
    free(keys->names);
    free(keys->bytes.data);
    free(keys->bounds);
    free(keys->lines);
}
