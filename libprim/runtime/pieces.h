/* How an input that is too large to search at once is cut into pieces.
 * Neighbouring pieces share one item less than the key has, so each start belongs
 * to exactly one. */
#ifndef CPRIM_RUNTIME_PIECES_H
#define CPRIM_RUNTIME_PIECES_H

#include "runtime/sizes.h"

#include <stdbool.h>

/* overlap < piece_items, and overlap < items. */
typedef struct cprim_cut {
    size_t items;       /* SIZE_MAX if the end is not known yet */
    size_t piece_items; /* the last piece may have fewer, but more than `overlap` */
    size_t overlap;
    bool backwards; /* the first piece is the input's end */
} cprim_cut;

typedef struct cprim_span {
    size_t first, count;
} cprim_span;

static inline size_t cprim_piece_count(const cprim_cut *cut) {
    return divide_up(cut->items - cut->overlap, cut->piece_items - cut->overlap);
}

/* The piece that comes once `passed` starts have been searched. */
static inline cprim_span cprim_piece_after(const cprim_cut *cut, size_t passed) {
    const size_t count = smaller(cut->piece_items, cut->items - passed);
    return (cprim_span){cut->backwards ? cut->items - passed - count : passed, count};
}

static inline size_t cprim_starts_in(const cprim_cut *cut, size_t items) {
    return larger(items, cut->overlap) - cut->overlap;
}

static inline cprim_span cprim_piece_span(const cprim_cut *cut, size_t piece) {
    return cprim_piece_after(cut, piece * cprim_starts_in(cut, cut->piece_items));
}

#endif
