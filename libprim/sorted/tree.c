#include "sorted/tree.h"

/* Kernels copy the top in chunks of 16 bytes. */
enum { SMALLEST_TOP_DEPTH = 2 };

static uint32_t bit_width(uint64_t number) {
    return number == 0 ? 0 : 64 - (uint32_t)__builtin_clzll(number);
}

static bool holds_keys(const cprim_view *sorted) {
    return cprim_fields_of(sorted->type) == 1;
}

/* `samples` fit CPRIM_TREE_MAX_BYTES, so slot numbers fit 32 bits and levels fit their array. */
static void lay_out(cprim_tree *tree, const cprim_view *sorted, uint32_t samples) {
    uint32_t last_nodes[CPRIM_TREE_MAX_LEVELS]; /* from the bottom up */
    tree->level_count = 0;
    while (holds_keys(sorted) && (size_t)samples * tree->slot_bytes >= CPRIM_TREE_TOP_BYTES) {
        samples /= CPRIM_TREE_FANOUT;
        last_nodes[tree->level_count++] = samples;
    }
    tree->top_depth = bit_width(samples);
    tree->slot_count = UINT32_C(1) << tree->top_depth;
    for (uint32_t level = 0; level < tree->level_count; level++) {
        const uint32_t last_node = last_nodes[tree->level_count - 1 - level];
        tree->levels[level] = (cprim_tree_level){tree->slot_count, last_node};
        tree->slot_count += (last_node + 1) * CPRIM_TREE_NODE_KEYS;
    }
}

/* Past the cache, a level of the tree costs an access to memory, as a step in the array does. It
 * pays only if it is wide, and saves more than one. */
static size_t useful_bytes(const cprim_view *sorted, uint32_t leaf_depth) {
    const bool leaves_fill_an_access =
        cprim_type_size(sorted->type) << leaf_depth >= CPRIM_TREE_LEAF_BYTES;
    return holds_keys(sorted) && leaves_fill_an_access ? CPRIM_TREE_MAX_BYTES
                                                       : CPRIM_TREE_CACHED_BYTES;
}

cprim_tree cprim_tree_plan(const cprim_view *sorted, size_t most_samples, size_t most_bytes) {
    const uint32_t item_bytes = (uint32_t)cprim_type_size(sorted->type);
    cprim_tree tree = {.slot_bytes = item_bytes < 4 && holds_keys(sorted) ? 4 : item_bytes};
    for (; bit_width(sorted->count >> tree.leaf_depth) >= SMALLEST_TOP_DEPTH; tree.leaf_depth++) {
        const size_t samples = sorted->count >> tree.leaf_depth;
        if (samples <= most_samples && samples <= UINT32_MAX &&
            samples * tree.slot_bytes <= useful_bytes(sorted, tree.leaf_depth)) {
            lay_out(&tree, sorted, (uint32_t)samples);
            if (cprim_tree_bytes(&tree) <= most_bytes) {
                return tree;
            }
        }
    }
    return (cprim_tree){.leaf_depth = bit_width(sorted->count)};
}
