/* A search tree over a sorted array. The array is cut into leaves of a power of two of items, and
 * the last item of each whole leaf is a sample. The tree holds each sample once, and tells how many
 * samples come before a value. That number is the leaf in which the search ends.
 *
 * The top is a binary tree in breadth-first order: slot 1 is the root, and slot s has the children
 * 2s and 2s + 1. Below it come levels of wide nodes: node i has CPRIM_TREE_NODE_KEYS slots, which
 * separate the nodes from i * CPRIM_TREE_FANOUT on in the next level.
 *
 * For scalars a slot is a key (see order.hpp), and slots past the last sample hold the largest key.
 * For tuples a slot is a copy of the item, there is only a top, and spare slots are never read. */
#ifndef CPRIM_SORTED_TREE_H
#define CPRIM_SORTED_TREE_H

#include "runtime/view.h"
#include "sorted/tuning.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CPRIM_TREE_FANOUT = CPRIM_TREE_NODE_KEYS + 1, CPRIM_TREE_MAX_LEVELS = 8 };

typedef struct cprim_tree_level {
    uint32_t first_slot, last_node;
} cprim_tree_level;

typedef struct cprim_tree {
    void *slots;
    uint32_t slot_count; /* 0 if there is no tree; the whole array is then one leaf */
    uint32_t slot_bytes;
    uint32_t leaf_depth; /* a leaf has 2 ^ leaf_depth items */
    uint32_t top_depth;
    uint32_t level_count;
    cprim_tree_level levels[CPRIM_TREE_MAX_LEVELS]; /* from the top down */
} cprim_tree;

/* The shape of the most useful tree within both limits, which may be none. It follows from the
 * view's type and count alone. `slots` is NULL. */
cprim_tree cprim_tree_plan(const cprim_view *sorted, size_t most_samples, size_t most_bytes);

static inline size_t cprim_tree_bytes(const cprim_tree *tree) {
    return (size_t)tree->slot_count * tree->slot_bytes;
}

#ifdef __cplusplus
}
#endif

#endif
