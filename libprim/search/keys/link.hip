// A node's failure link follows from those of shallower nodes, so the trie is linked depth by
// depth, with a thread for each key. The depths of one magnitude visit only the keys of that
// magnitude or a higher one, so the work is at most twice the keys' bytes. While there are many
// such keys, each depth is a launch; after that one block goes through the depths.
#include "search/keys/build.hpp"

#include <algorithm>

namespace cprim::keys {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned most_block_keys = 1024;

// Takes one key's nodes in turn. A long key leaves a single thread at work, so this keeps what it
// can in registers.
class Linker {
public:
    // The table's copies of nodes are linked up to `copied_depth`.
    CPRIM_DEVICE Linker(const cprim_key_build &build, uint32_t copied_depth)
        : build_(build), copied_depth_(copied_depth) {}

    // Every shallower node is linked.
    CPRIM_DEVICE void link(uint32_t number) {
        const cprim_keys &set = build_.set;
        const cprim_node node = set.nodes[number];
        const uint32_t own = set.longest_key[number];
        const uint32_t parent = node.failure;
        if (parent == unused) {
            return;
        }
        if (parent == root || parent != latest_) {
            failure_ = State::at(set, set.nodes[parent].failure);
        }
        if (parent != root) {
            while (!failure_.try_byte(set, own_byte(node))) {
            }
            if (const uint32_t depth = depth_of(failure_.node);
                depth > copied_depth_ || depth == deepest) {
                failure_ = State::at(set, failure_.number);
            }
        }
        latest_ = number;
        const uint32_t shorter =
            (failure_.node.info & has_key) != 0 ? set.longest_key[failure_.number] : CPRIM_NO_KEY;
        if (own != CPRIM_NO_KEY) {
            add_prefix(own, shorter);
        } else if (shorter != CPRIM_NO_KEY) {
            set.longest_key[number] = shorter;
        }
        const bool ends_key = own != CPRIM_NO_KEY || shorter != CPRIM_NO_KEY;
        set.nodes[number] = {failure_.number, node.info | (ends_key ? has_key : 0)};
    }

private:
    CPRIM_DEVICE void add_prefix(uint32_t number, uint32_t prefix) const {
        cprim_key *const keys = build_.set.keys;
        cprim_key &key = keys[number];
        key.prefix = prefix;
        if (prefix != CPRIM_NO_KEY) {
            key.matches += keys[prefix].matches;
            key.lowest = smaller(number, keys[prefix].lowest);
        }
        if (key.matches > 1) {
            atomicMax(&build_.summary->most_matches, key.matches);
        }
    }

    const cprim_key_build &build_;
    const uint32_t copied_depth_;
    uint32_t latest_ = root;
    State failure_{}; // of the latest node
};

// For the first `count` keys of the order.
__global__ void __launch_bounds__(threads)
    link_depth(const CPRIM_GRID_CONSTANT cprim_key_build build, uint32_t count, uint32_t depth) {
    grid_stride_loop(count, [&](uint64_t i) {
        if (const uint32_t key = build.order[i]; depth <= build.set.keys[key].bytes) {
            Linker(build, 0).link(build.first_nodes[key] + depth - 1);
        }
    });
}

// One block, with a thread for each of the first keys.
__global__ void __launch_bounds__(most_block_keys)
    link_depths(const CPRIM_GRID_CONSTANT cprim_key_build build, Range depths,
                uint32_t copied_depth) {
    const uint32_t key = build.order[threadIdx.x];
    const uint32_t bytes = build.set.keys[key].bytes;
    const uint32_t before_first = build.first_nodes[key] - 1;
    Linker linker(build, copied_depth);
    for (auto depth = static_cast<uint32_t>(depths.begin); depth < depths.end; ++depth) {
        if (depth <= bytes) {
            linker.link(before_first + depth);
        }
        __syncthreads();
    }
}

__global__ void __launch_bounds__(threads) copy_children(const cprim_keys set) {
    grid_stride_loop(set.edge_slots, [&](uint64_t slot) {
        set.edges[slot].child = set.nodes[child_of(set.edges[slot].ends)];
    });
}

} // namespace

hipError_t link_nodes(const cprim_key_build &build, hipStream_t stream) {
    const cprim_keys &set = build.set;
    const LaunchShape each_slot = thread_for_each(set.edge_slots, threads, stream);
    CPRIM_TRY_LAUNCH(launch(copy_children, each_slot, set));
    uint32_t copied_depth = 0;
    for (uint32_t magnitude = 0; keys_from_magnitude(build.read, magnitude) != 0; ++magnitude) {
        const uint32_t count = keys_from_magnitude(build.read, magnitude);
        const uint32_t begin = 1U << magnitude;
        const uint32_t end = std::min(2 * begin, set.longest_bytes + 1);
        // Most failure links are shallow, and a linked copy saves the later depths a load.
        if (begin == deepest + 1) {
            CPRIM_TRY_LAUNCH(launch(copy_children, each_slot, set));
            copied_depth = deepest;
        }
        if (count <= most_block_keys) {
            CPRIM_TRY_LAUNCH(
                launch(link_depths, {1, count, stream}, build, Range{begin, end}, copied_depth));
            continue;
        }
        for (uint32_t depth = begin; depth < end; ++depth) {
            CPRIM_TRY_LAUNCH(
                launch(link_depth, thread_for_each(count, threads, stream), build, count, depth));
        }
    }
    return launch(copy_children, each_slot, set);
}

} // namespace cprim::keys
