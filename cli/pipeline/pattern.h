/* What to look for, prepared once for all threads: one key, a set of keys, or motifs. */
#ifndef CPRIM_CLI_PATTERN_H
#define CPRIM_CLI_PATTERN_H

#include "keys/keys.h"
#include "pipeline/boundaries.h"
#include "pipeline/gpu.h"

typedef struct pattern {
    const key_list *keys;
    const boundary_rule *boundaries; /* if the keys have its flags, which the text then gets too */
    uint32_t flags;                  /* CPRIM_IGNORE_CASE and CPRIM_BITWISE */
    bool is_overlapping; /* otherwise it takes the leftmost match, the longest there, and goes on */
    size_t count;        /* of keys, or of motifs */
    uint32_t *lengths;   /* of each */
    size_t longest;
    cprim_motif **motifs; /* NULL for keys. In DNA, 2k is key k and 2k + 1 its other strand. */
    void *key_on_device;
    cprim_keys *key_set;
    cprim_motif_set *motif_set;
} pattern;

pattern key_pattern(const key_list *keys, uint32_t flags, bool is_overlapping);
/* Takes each of a pattern's keys as a motif. False after a complaint. */
bool parse_motifs(pattern *self, cprim_syntax syntax, uint32_t mismatches);
/* Does nothing the second time. */
void upload_pattern(pattern *self, gpu *device);
void free_pattern(pattern *self, gpu *device);

#endif
