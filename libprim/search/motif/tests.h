/* A motif, as its kernels want it.
 *
 * Places that accept the same bytes share a class, and eight classes make a group. A group's table
 * has a byte for each value of the input, with a bit for each class that rejects it. Places that
 * accept everything are left out. */
#ifndef CPRIM_SEARCH_MOTIF_TESTS_H
#define CPRIM_SEARCH_MOTIF_TESTS_H

#include <cprim.h>

enum {
    CPRIM_GROUP_CLASSES = 8,
    CPRIM_MOST_GROUPS = CPRIM_MOTIF_MAX_PLACES / CPRIM_GROUP_CLASSES,
    CPRIM_GROUP_TABLE_WORDS = 256 / 4,
    /* A group's strict places, and its others, are each padded to whole quads. */
    CPRIM_MOST_QUADS = (CPRIM_MOTIF_MAX_PLACES + 2 * 3 * CPRIM_MOST_GROUPS) / 4,
    /* Eight bytes' worth of Shift-Or then fit in one word. */
    CPRIM_SHIFT_OR_PLACES = 25
};

/* Four places, and their classes in the group. Padding has the class CPRIM_GROUP_CLASSES, which
 * rejects nothing. */
typedef struct cprim_quad {
    uint8_t places[4], classes[4];
} cprim_quad;

/* Its quads start where the last group's end, with those of the places that must match. */
typedef struct cprim_class_group {
    uint8_t strict_end, end;
} cprim_class_group;

typedef struct cprim_motif_tests {
    uint32_t length;
    uint32_t mismatches; /* no more than there are places that can have one */
    uint32_t group_count;
    cprim_class_group groups[CPRIM_MOST_GROUPS];
    cprim_quad quads[CPRIM_MOST_QUADS];
} cprim_motif_tests;

#endif
