// Builds the tree of tree.h in one pass. A slot's number alone says which sample belongs there, so
// each thread fills one slot straight from the array, and no level waits for another.
#include "device/launch.hpp"
#include "sorted/order.hpp"

using namespace cprim::sorted;

namespace {

// Samples count from 1. `slot` is not 0.
CPRIM_DEVICE uint64_t sample_in(const cprim_tree &tree, uint32_t slot) {
    uint64_t spacing = 1;
    for (uint32_t level = tree.level_count; level-- > 0; spacing *= CPRIM_TREE_FANOUT) {
        if (slot >= tree.levels[level].first_slot) {
            // After each node, one sample is left to the levels above.
            const uint32_t key = slot - tree.levels[level].first_slot;
            return (key + key / CPRIM_TREE_NODE_KEYS + 1) * spacing;
        }
    }
    const auto depth = static_cast<uint32_t>(31 - __clz(static_cast<int>(slot)));
    const uint32_t from_left = slot - (1U << depth);
    return ((2 * from_left + 1) << (tree.top_depth - 1 - depth)) * spacing;
}

template <class Word>
__global__ void __launch_bounds__(CPRIM_BUILD_THREADS)
    build_tree(cprim_view sorted, cprim_order order, const CPRIM_GRID_CONSTANT cprim_tree tree) {
    const uint32_t slot = blockIdx.x * blockDim.x + threadIdx.x;
    if (slot == 0 || slot >= tree.slot_count) {
        return;
    }
    const uint64_t sample = sample_in(tree, slot);
    const unsigned char *const item = sample <= sorted.count >> tree.leaf_depth
                                          ? item_address(sorted, (sample << tree.leaf_depth) - 1)
                                          : nullptr;
    auto *const to = static_cast<unsigned char *>(tree.slots) + size_t{slot} * tree.slot_bytes;
    if (order.fields == 1) {
        store(to, item != nullptr ? key_of(load<Word>(item), order) : ~Key<Word>{0});
    } else if (item != nullptr) {
        for (uint32_t at = 0; at < tree.slot_bytes; at += sizeof(Word)) {
            store(to + at, load<Word>(item + at));
        }
    }
}

} // namespace

hipError_t cprim_launch_tree_build(const cprim_view *sorted, const cprim_order *order,
                                   const cprim_tree *tree, hipStream_t stream) {
    constexpr unsigned threads = CPRIM_BUILD_THREADS;
    const unsigned blocks = (tree->slot_count + threads - 1) / threads;
    return cprim::with_word(cprim_scalar_size(sorted->type), [&](auto word) {
        return cprim::launch(build_tree<decltype(word)>, {blocks, threads, stream}, *sorted, *order,
                             *tree);
    });
}
