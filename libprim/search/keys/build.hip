// Builds the trie and the filter of a set of keys, with a thread for each key. Which key's nodes
// stand for a shared suffix depends on the threads' timing, but no result does.
#include "device/rows.hpp"
#include "search/keys/build.hpp"
#include "search/keys/filter.hpp"

#include "device/number.hpp"

namespace cprim::keys {
namespace {

constexpr unsigned threads = 256;
// From this magnitude on, a whole block copies a key.
constexpr uint32_t long_magnitude = 10;

CPRIM_DEVICE uint32_t magnitude_of(uint32_t bytes) {
    return bit_width(bytes / 2);
}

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
        atomicAdd(&summary.by_magnitude[magnitude_of(static_cast<uint32_t>(bytes))], 1U);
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

// Takes the key's bytes from `first` on, in steps of `step`. Until a node is linked, its `failure`
// is its parent.
CPRIM_DEVICE void copy_bytes(const cprim_key_build &build, uint64_t key, uint32_t first,
                             uint32_t step) {
    const cprim_keys &set = build.set;
    const Range row = row_of(build.rows, key);
    const auto bytes = static_cast<uint32_t>(row.size() * set.item_bytes);
    const auto byte_at = [&](uint32_t i) {
        const uint32_t given =
            load<uint8_t>(item_address(build.rows.items, row.begin + items_in(set, i)) +
                          (i & (set.item_bytes - 1)));
        return set.fold_case ? fold_letters(given) : given;
    };
    const uint32_t last_node = build.first_nodes[key] + bytes - 1;
    for (uint32_t i = first; i < bytes; i += step) {
        const uint32_t node = last_node - i;
        set.nodes[node] = {node - 1,
                           make_info(byte_at(i), i != 0 ? byte_at(i - 1) : lacks_next, bytes - i)};
        set.longest_key[node] = CPRIM_NO_KEY;
    }
}

__global__ void __launch_bounds__(threads)
    copy_keys(const CPRIM_GRID_CONSTANT cprim_key_build build) {
    const cprim_keys &set = build.set;
    grid_stride_loop(set.count, [&](uint64_t i) {
        const auto key = static_cast<uint32_t>(i);
        const auto bytes = static_cast<uint32_t>(row_of(build.rows, key).size() * set.item_bytes);
        const uint32_t magnitude = magnitude_of(bytes);
        if (magnitude < long_magnitude) {
            copy_bytes(build, key, 0, 1);
        }
        set.keys[key] = {bytes, CPRIM_NO_KEY, CPRIM_NO_KEY, 0, key};
        build.order[keys_from_magnitude(*build.summary, magnitude + 1) +
                    atomicAdd(&build.summary->placed[magnitude], 1U)] = key;
        if (key == 0) {
            set.nodes[root] = {root, lacks_next};
            set.longest_key[root] = CPRIM_NO_KEY;
        }
    });
}

__global__ void __launch_bounds__(threads)
    copy_long_keys(const CPRIM_GRID_CONSTANT cprim_key_build build, const uint32_t count) {
    for (uint32_t i = blockIdx.x; i < count; i += gridDim.x) {
        copy_bytes(build, build.order[i], threadIdx.x, threads);
    }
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
__global__ void __launch_bounds__(threads)
    make_trie(const CPRIM_GRID_CONSTANT cprim_key_build build) {
    const cprim_keys &set = build.set;
    grid_stride_loop(set.count, [&](uint64_t key) {
        const uint32_t end = build.first_nodes[key] + set.keys[key].bytes;
        enter_in_filter(set, set.nodes + build.first_nodes[key], set.keys[key].bytes);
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

} // namespace

extern "C" hipError_t cprim_launch_key_summary(const cprim_key_build *build, hipStream_t stream) {
    return launch(count_keys, thread_for_each(build->set.count, threads, stream), *build);
}

extern "C" hipError_t cprim_launch_key_build(const cprim_key_build *build, hipStream_t stream) {
    const cprim_keys &set = build->set;
    const LaunchShape each_key = thread_for_each(set.count, threads, stream);
    CPRIM_TRY_LAUNCH(launch(copy_keys, each_key, *build));
    if (const uint32_t count = keys_from_magnitude(build->read, long_magnitude); count != 0) {
        CPRIM_TRY_LAUNCH(launch(copy_long_keys, {grid_for(count), threads, stream}, *build, count));
    }
    CPRIM_TRY_LAUNCH(launch(make_trie, each_key, *build));
    CPRIM_TRY_LAUNCH(launch(find_copies, each_key, set));
    return link_nodes(*build, stream);
}

} // namespace cprim::keys
