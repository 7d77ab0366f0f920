// Builds a set of keys on the device, with a thread for each key. Which key's nodes stand for a
// shared suffix depends on the threads' timing, but no result does.
#include "search/common/launch.hpp"
#include "search/common/row_list.hpp"
#include "search/keys/automaton.hpp"
#include "search/keys/filter.hpp"

#include "device/number.hpp"

namespace cprim::keys {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned linking_threads = 1024;
// Each depth up to this is a launch over all the keys. One block takes the keys that go deeper.
constexpr uint32_t shallow_depths = 128;
// In place of a parent, for a node that another key's stands for.
constexpr uint32_t unused = ~0U;

__global__ void __launch_bounds__(threads) count_keys(const cprim_key_build build) {
    cprim_key_summary &summary = *build.summary;
    grid_stride_loop(build.set.count, [&](uint64_t i) {
        const auto key = static_cast<uint32_t>(i);
        const unsigned long long bytes = row_of(build.rows, key).size() * build.set.item_bytes;
        if (bytes == 0 || bytes > CPRIM_LONGEST_KEY_BYTES) {
            atomicMax(bytes == 0 ? &summary.first_empty_complement
                                 : &summary.first_too_long_complement,
                      ~key);
            return;
        }
        const uint32_t of_class = class_of(static_cast<uint32_t>(bytes), build.set.item_bytes);
        atomicAdd(&summary.counts[of_class], 1U);
        atomicMax(&summary.shortest_complements[of_class], ~static_cast<uint32_t>(bytes));
        atomicMax(&summary.longest_bytes, bytes);
        build.first_nodes[key] = static_cast<uint32_t>(atomicAdd(&summary.bytes, bytes) + 1);
        if (bytes > shallow_depths) {
            build.deep_keys[atomicAdd(&summary.deep_keys, 1U)] = key;
        }
    });
}

// `nodes` are the key's, from its last byte to its first.
CPRIM_DEVICE void enter_in_filter(const cprim_keys &set, const cprim_node *nodes, uint32_t bytes) {
    uint32_t of_class = set.class_count - 1;
    while (set.classes[of_class].shortest_bytes > bytes) {
        --of_class;
    }
    const cprim_key_class &own = set.classes[of_class];
    for (uint32_t distance = 0; distance < own.stride;
         distance += smaller(set.item_bytes, word_bytes)) {
        constexpr unsigned most_words = CPRIM_LONGEST_GRAM / word_bytes;
        uint32_t words[most_words + 1] = {};
        CPRIM_UNROLL
        for (uint32_t i = 0; i < CPRIM_LONGEST_GRAM; ++i) {
            words[most_words - i / 4] |=
                i < own.gram_bytes ? own_byte(nodes[distance + i]) << (24 - i % 4 * 8) : 0;
        }
        const Gram gram = with_gram_words(own.gram_bytes, [&](auto constant) {
            constexpr unsigned count = decltype(constant)::value;
            return gram_in<count>(words + most_words - count, word_bytes, own);
        });
        const GramHash shared(gram.shared_sum);
        const GramHash global(gram.sum);
        or_into(&set.shared_filter[shared.word_among(CPRIM_SHARED_FILTER_WORDS)],
                shared.shared_bits());
        or_into(&set.global_filter[global.word_among(set.global_filter_words)],
                global.global_bits());
    }
}

// Until a node is linked, its `failure` is its parent.
__global__ void __launch_bounds__(threads)
    copy_keys(const CPRIM_GRID_CONSTANT cprim_key_build build) {
    const cprim_keys &set = build.set;
    grid_stride_loop(set.count, [&](uint64_t key) {
        const Range row = row_of(build.rows, key);
        const auto bytes = static_cast<uint32_t>(row.size() * set.item_bytes);
        const uint32_t first = build.first_nodes[key];
        uint32_t next_byte = lacks_next;
        for (uint32_t i = 0; i < bytes; ++i) {
            const uint32_t given =
                load<uint8_t>(item_address(build.rows.items, row.begin + i / set.item_bytes) +
                              i % set.item_bytes);
            const uint32_t byte = set.fold_case ? fold_letters(given) : given;
            const uint32_t node = first + bytes - 1 - i;
            set.nodes[node] = {node - 1, make_info(byte, next_byte, bytes - i)};
            set.longest_key[node] = CPRIM_NO_KEY;
            next_byte = byte;
        }
        set.keys[key] = {bytes, CPRIM_NO_KEY, CPRIM_NO_KEY, 0, static_cast<uint32_t>(key)};
        if (key == 0) {
            set.nodes[root] = {root, lacks_next};
            set.longest_key[root] = CPRIM_NO_KEY;
        }
        enter_in_filter(set, set.nodes + first, bytes);
    });
}

// The parent's child for the byte of `node`, which becomes that child if there is none yet.
CPRIM_DEVICE uint32_t child_or_adopt(const cprim_keys &set, uint32_t parent, uint32_t node) {
    const uint32_t byte = own_byte(set.nodes[node]);
    if (leads_to_next(set.nodes[parent], byte)) {
        return parent + 1;
    }
    const unsigned long long wanted = static_cast<unsigned long long>(parent) << 32 | node;
    for (uint32_t probes = 0;; ++probes) {
        const uint32_t slot = slot_for(set, parent, byte, probes);
        unsigned long long ends = load_fresh(&set.edges[slot].ends);
        ends = ends != 0 ? ends : atomicCAS(&set.edges[slot].ends, 0, wanted);
        if (ends == 0) {
            atomicOr(&set.nodes[parent].info, has_edges);
            return node;
        }
        if (parent_of(ends) == parent && own_byte(set.nodes[child_of(ends)]) == byte) {
            return child_of(ends);
        }
    }
}

// A key follows the trie as far as it goes, and hangs the rest of its own nodes there. It leaves
// the node at which it ends in its `prefix`.
__global__ void __launch_bounds__(threads) make_trie(const cprim_key_build build) {
    const cprim_keys &set = build.set;
    grid_stride_loop(set.count, [&](uint64_t key) {
        const uint32_t end = build.first_nodes[key] + set.keys[key].bytes;
        uint32_t reached = root;
        for (uint32_t node = build.first_nodes[key]; node < end; ++node) {
            const uint32_t child = child_or_adopt(set, reached, node);
            set.nodes[node].failure = child == node ? reached : unused;
            if (child == node) {
                reached = end - 1;
                break;
            }
            reached = child;
        }
        atomicMin(&set.longest_key[reached], static_cast<uint32_t>(key));
        set.keys[key].prefix = reached;
    });
}

__global__ void __launch_bounds__(threads) find_copies(const cprim_keys set) {
    grid_stride_loop(set.count, [&](uint64_t i) {
        const auto key = static_cast<uint32_t>(i);
        const uint32_t original = set.longest_key[set.keys[key].prefix];
        atomicAdd(&set.keys[original].matches, 1U);
        if (key != original) {
            set.keys[key].prefix = original;
            set.keys[key].next_copy = atomicExch(&set.keys[original].next_copy, key);
        }
    });
}

__global__ void __launch_bounds__(threads) copy_children(const cprim_keys set) {
    grid_stride_loop(set.edge_slots, [&](uint64_t slot) {
        set.edges[slot].child = set.nodes[child_of(set.edges[slot].ends)];
    });
}

// Gives the node its failure link and its longest key. Every shallower node has both.
CPRIM_DEVICE void link_node(const cprim_key_build &build, uint32_t number) {
    const cprim_keys &set = build.set;
    cprim_node &node = set.nodes[number];
    if (node.failure == unused) {
        return;
    }
    if (node.failure != root) {
        State state = State::at(set, set.nodes[node.failure].failure);
        while (!state.try_byte(set, own_byte(node))) {
        }
        node.failure = state.number;
    }
    const uint32_t shorter = set.longest_key[node.failure];
    const uint32_t own = set.longest_key[number];
    if (own == CPRIM_NO_KEY) {
        set.longest_key[number] = shorter;
    } else {
        cprim_key &key = set.keys[own];
        key.prefix = shorter;
        if (shorter != CPRIM_NO_KEY) {
            key.matches += set.keys[shorter].matches;
            key.lowest = smaller(own, set.keys[shorter].lowest);
        }
        if (key.matches > 1) {
            atomicMax(&build.summary->most_matches, key.matches);
        }
    }
    node.info |= own != CPRIM_NO_KEY || shorter != CPRIM_NO_KEY ? has_key : 0;
}

// The table's copies of nodes are not linked yet, but link_node uses only their bytes.
// Several depths need a barrier between them, and so a grid of one block. With no `list` it takes
// keys 0 to count - 1.
__global__ void __launch_bounds__(linking_threads)
    link(const CPRIM_GRID_CONSTANT cprim_key_build build, const uint32_t *list, uint32_t count,
         uint32_t first_depth, uint32_t last_depth) {
    for (uint32_t depth = first_depth; depth <= last_depth; ++depth) {
        grid_stride_loop(count, [&](uint64_t i) {
            const uint64_t key = list != nullptr ? list[i] : i;
            if (depth <= build.set.keys[key].bytes) {
                link_node(build, build.first_nodes[key] + depth - 1);
            }
        });
        __syncthreads();
    }
}

hipError_t link_in_one_block(const cprim_key_build &build, const uint32_t *list, uint32_t count,
                             uint32_t first_depth, hipStream_t stream) {
    return launch(link, {1, count < linking_threads ? count + 1 : linking_threads, stream}, build,
                  list, count, first_depth, build.set.longest_bytes);
}

hipError_t link_all(const cprim_key_build &build, hipStream_t stream) {
    const uint32_t deep_keys = build.read.deep_keys;
    const cprim_keys &set = build.set;
    if (set.count <= linking_threads) {
        return link_in_one_block(build, nullptr, set.count, 1, stream);
    }
    for (uint32_t depth = 1; depth <= shallow_depths && depth <= set.longest_bytes; ++depth) {
        CPRIM_TRY_LAUNCH(launch(link, thread_for_each(set.count, threads, stream), build, nullptr,
                                set.count, depth, depth));
    }
    return deep_keys == 0
               ? hipSuccess
               : link_in_one_block(build, build.deep_keys, deep_keys, shallow_depths + 1, stream);
}

} // namespace

extern "C" hipError_t cprim_launch_key_summary(const cprim_key_build *build, hipStream_t stream) {
    return launch(count_keys, thread_for_each(build->set.count, threads, stream), *build);
}

extern "C" hipError_t cprim_launch_key_build(const cprim_key_build *build, hipStream_t stream) {
    const cprim_keys &set = build->set;
    const LaunchShape each_key = thread_for_each(set.count, threads, stream);
    const LaunchShape each_slot = thread_for_each(set.edge_slots, threads, stream);
    CPRIM_TRY_LAUNCH(launch(copy_keys, each_key, *build));
    CPRIM_TRY_LAUNCH(launch(make_trie, each_key, *build));
    CPRIM_TRY_LAUNCH(launch(find_copies, each_key, set));
    CPRIM_TRY_LAUNCH(launch(copy_children, each_slot, set));
    CPRIM_TRY_LAUNCH(link_all(*build, stream));
    return launch(copy_children, each_slot, set);
}

} // namespace cprim::keys
