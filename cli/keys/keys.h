/* Keys as the user gives them: an argument, a file, or a list with one on each line. A function
 * that returns false has complained already. */
#ifndef CPRIM_CLI_KEYS_H
#define CPRIM_CLI_KEYS_H

#include "input/item_type.h"
#include "support.h"

enum {
    LONGEST_KEY_MIB = 64,       /* a few copies of that length are in memory at once */
    LONGEST_LISTED_KEY_MIB = 1, /* the library's limit, */
    MOST_KEYS = 1 << 26,        /* as are this */
    ALL_KEYS_MIB = 2048,        /* and this */
    MOST_MOTIFS = 1 << 20
};

/* How a key is written. Motifs stay text here, for the library to parse. */
typedef enum key_syntax { KEY_BYTES, KEY_HEX, KEY_HEX_MOTIF, KEY_DNA, KEY_NUMBERS } key_syntax;

typedef struct key_list {
    const item_type *type;
    bool has_motifs;
    const char *path; /* of the list, or NULL */
    byte_buffer bytes;
    uint64_t *bounds; /* key k is the items from bounds[k] up to bounds[k + 1] */
    uint32_t *lines;  /* of each key in the list, from 1 */
    char **names;     /* of each DNA motif in a list, or NULL */
    size_t count, bounds_room, lines_room, names_room;
} key_list;

static inline size_t key_length(const key_list *keys, size_t key) {
    return keys->bounds[key + 1] - keys->bounds[key];
}

static inline const char *key_bytes(const key_list *keys, size_t key) {
    return keys->bytes.data + keys->bounds[key] * keys->type->bytes;
}

/* ---- keys.c */

/* `line` is 0 for a key that is not from a list. A 0 must follow a text in digits. */
bool add_key(key_list *keys, key_syntax syntax, const char *text, size_t size, uint32_t line);
/* For all keys of a list, or none. */
void name_last_key(key_list *keys, const char *name);
void free_keys(key_list *keys);

/* ---- complain.c */

/* Complains that "the key", or "line 3 of PATH", and so on. Returns false. */
bool complain_of_key(const key_list *keys, uint32_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* ---- order.c */

/* Drops repeated keys, and puts longer ones first. The lines no longer hold. */
void sort_distinct_keys(key_list *keys);
/* The most keys that can match at one position, since each is a prefix of the next. */
size_t nesting_depth(const key_list *keys, bool ignore_case);

/* ---- key_file.c */

/* The whole file is one key: hexadecimal text, or else raw items. */
bool add_key_file(key_list *keys, key_syntax syntax, const char *path);
/* After a search with no match, says what the file was taken as. */
void explain_key_file(const key_list *keys, key_syntax syntax, const char *path);

/* ---- list.c */

/* Skips blank lines if `has_empty_key` is NULL. Otherwise they are keys, and an empty one sets it.
 */
bool add_key_list(key_list *keys, key_syntax syntax, const char *path, bool *has_empty_key);

/* ---- motif_list.c */

/* For KEY_DNA. A motif without a name is named by its letters. */
bool add_motif_list(key_list *keys, const char *path);

#endif
