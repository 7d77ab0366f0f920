/* Makes the boundaries of words or lines part of the text. Each byte becomes a U16 item that also
 * says whether a match may start there, and whether one may end there. A key gets the flags that it
 * would have between two boundaries, so it equals the text only where it is whole. The device then
 * never lists the other matches, of which nested keys have up to one each at every byte. */
#ifndef CPRIM_CLI_BOUNDARIES_H
#define CPRIM_CLI_BOUNDARIES_H

#include "keys/keys.h"

enum { BYTE_VALUES = 256, MAY_START = 1 << 8, MAY_END = 1 << 9 };

/* What each byte adds to its own item, to the next one and to the one before. */
typedef struct boundary_rule {
    uint16_t own[BYTE_VALUES], to_next[BYTE_VALUES], to_previous[BYTE_VALUES];
} boundary_rule;

/* Both ends of the bytes count as boundaries. */
void flag_boundaries(const boundary_rule *rule, const char *bytes, size_t size, uint16_t *items);
/* Whether the library takes the keys at twice their size. */
bool can_flag_keys(const key_list *keys);
/* A new list, with the same numbers and lengths. */
key_list flag_keys(const boundary_rule *rule, const key_list *keys);

#endif
