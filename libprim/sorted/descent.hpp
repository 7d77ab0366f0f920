// Takes a thread's batch of limits down the tree of tree.h, and gives for each the number of items
// whose keys are below it. Every node number and position is clamped, so the reads stay in range
// whatever the array and the tree hold.
//
// The top is in shared memory. What is best below it depends on the values, so each wave chooses:
//   - Lanes that stay together share their cache lines, and arithmetic sets their pace. Each lane
//     probes a few keys of its node, for its whole batch at once.
//   - Lanes that scatter pay for each line that they touch. Teams of neighbouring lanes read a node
//     in one request, 16 bytes each, and the same for the leaf.
#pragma once

#include "sorted/order.hpp"

namespace cprim::sorted {

constexpr unsigned batch = CPRIM_TREE_VALUES_PER_THREAD;
constexpr unsigned node_keys = CPRIM_TREE_NODE_KEYS;

template <class W>
struct AnyViews {
    using Word = W;
    using Position = uint64_t;
    static constexpr bool packed = false;

    static CPRIM_DEVICE Word item(const cprim_view &view, uint64_t base, Position offset) {
        return load<Word>(item_address(view, base + offset));
    }
};

// Packed views of fewer than 2^32 sorted items need much less arithmetic.
template <class W>
struct PackedViews {
    using Word = W;
    using Position = uint32_t;
    static constexpr bool packed = true;

    static CPRIM_DEVICE Word item(const cprim_view &view, uint64_t base, Position offset) {
        return load<Word>(static_cast<const Word *>(view.data) + base + offset);
    }
};

// Lanes that each count, for every member, the keys below that member's limit in one chunk.
template <class K, unsigned Bytes>
class Team {
public:
    static constexpr unsigned size = Bytes / sizeof(Chunk);
    static_assert(size <= 4, "the members' counts share a word");

    CPRIM_DEVICE explicit Team(K limit) { share(limit, limits_); }

    static CPRIM_DEVICE unsigned member() { return threadIdx.x % size; }

    template <class T>
    static CPRIM_DEVICE void share(T mine, T (&all)[size]) {
        CPRIM_UNROLL
        for (unsigned j = 0; j < size; ++j) {
            all[j] = wave_shuffle(mine, threadIdx.x - member() + j);
        }
    }

    // The team's totals, for count_of.
    template <class ToKey>
    CPRIM_DEVICE uint32_t count_below(const Chunk (&chunks)[size], ToKey to_key) const {
        uint32_t counts = 0;
        CPRIM_UNROLL
        for (unsigned j = 0; j < size; ++j) {
            K words[sizeof(Chunk) / sizeof(K)];
            __builtin_memcpy(words, &chunks[j], sizeof(Chunk));
            CPRIM_UNROLL
            for (const K word : words) {
                counts += to_key(word) < limits_[j] ? 1U << 8 * j : 0;
            }
        }
        CPRIM_UNROLL
        for (unsigned distance = 1; distance < size; distance *= 2) {
            counts += wave_shuffle(counts, threadIdx.x ^ distance);
        }
        return counts;
    }

    static CPRIM_DEVICE uint32_t count_of(unsigned j, uint32_t counts) {
        return counts >> 8 * j & 0xff;
    }

private:
    K limits_[size];
};

template <class Views>
class Descent {
public:
    using Word = typename Views::Word;
    using Position = typename Views::Position;
    using K = Key<Word>;

    CPRIM_DEVICE Descent(const cprim_view &sorted, const cprim_order &order, const cprim_tree &tree)
        : sorted_(sorted), order_(order), tree_(tree) {}

    // The whole block calls this first.
    CPRIM_DEVICE void share_top() const {
        const uint32_t bytes = tree_.slot_bytes << tree_.top_depth;
        for (size_t at = threadIdx.x * sizeof(Chunk); at < bytes;
             at += CPRIM_TREE_THREADS * sizeof(Chunk)) {
            store(dynamic_shared() + at,
                  load<Chunk>(static_cast<const unsigned char *>(tree_.slots) + at));
        }
        __syncthreads();
    }

    // The whole wave calls this together.
    CPRIM_DEVICE void find(const K (&limit)[batch], Position (&bound)[batch]) const {
        uint32_t node[batch];
        descend_top(limit, node);
        if (tree_.level_count > 0 && is_scattered(node[0])) {
            // One value at a time: more in flight would only push each other out of the cache.
            CPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                bound[i] = search_leaf_in_teams(limit[i], descend_in_teams(limit[i], node[i]));
            }
            return;
        }
        descend_alone(limit, node);
        CPRIM_UNROLL
        for (unsigned i = 0; i < batch; ++i) {
            bound[i] = start_of(node[i]);
        }
        bisect<batch>(1, limit, bound);
    }

private:
    static CPRIM_DEVICE bool is_scattered(uint32_t node) {
        constexpr uint32_t near = CPRIM_TREE_NEAR_NODES;
        return wave_any(node - wave_shuffle(node, 0) + near > 2 * near);
    }

    CPRIM_DEVICE void descend_top(const K (&limit)[batch], uint32_t (&node)[batch]) const {
        // Slots are counted in bytes, which saves a multiplication in each step.
        constexpr uint32_t root = sizeof(K);
        uint32_t slot[batch];
        CPRIM_UNROLL
        for (unsigned i = 0; i < batch; ++i) {
            slot[i] = root;
        }
        CPRIM_NO_UNROLL
        for (uint32_t depth = 0; depth < tree_.top_depth; ++depth) {
            CPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                const bool passed = load<K>(dynamic_shared() + slot[i]) < limit[i];
                slot[i] *= 2;
                if (passed) {
                    slot[i] += root;
                }
            }
        }
        CPRIM_UNROLL
        for (unsigned i = 0; i < batch; ++i) {
            node[i] = slot[i] / root - (1U << tree_.top_depth);
        }
    }

    CPRIM_DEVICE void descend_alone(const K (&limit)[batch], uint32_t (&node)[batch]) const {
        static_assert(CPRIM_TREE_FANOUT == 3 * 3, "a node takes two three-way steps");
        CPRIM_NO_UNROLL
        for (uint32_t depth = 0; depth < tree_.level_count; ++depth) {
            const cprim_tree_level level = tree_.levels[depth];
            uint32_t slot[batch];
            CPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                node[i] = smaller(node[i], level.last_node);
                slot[i] = level.first_slot + node[i] * node_keys;
            }
            CPRIM_UNROLL
            for (unsigned gap = 3; gap > 0; gap /= 3) {
                CPRIM_UNROLL
                for (unsigned i = 0; i < batch; ++i) {
                    const K *const keys = static_cast<const K *>(tree_.slots) + slot[i];
                    const K first = load<K>(keys + gap - 1);
                    const K second = load<K>(keys + 2 * gap - 1);
                    slot[i] += second < limit[i] ? 2 * gap : first < limit[i] ? gap : 0;
                }
            }
            CPRIM_UNROLL
            for (unsigned i = 0; i < batch; ++i) {
                node[i] += slot[i] - level.first_slot; // node * fanout + keys passed
            }
        }
    }

    CPRIM_DEVICE uint32_t descend_in_teams(K limit, uint32_t node) const {
        using NodeTeam = Team<K, node_keys * sizeof(K)>;
        constexpr unsigned size = NodeTeam::size;
        const NodeTeam team(limit);
        uint32_t nodes[size];
        NodeTeam::share(node, nodes);
        CPRIM_NO_UNROLL
        for (uint32_t depth = 0; depth < tree_.level_count; ++depth) {
            const cprim_tree_level level = tree_.levels[depth];
            const uint32_t first_chunk = level.first_slot / (node_keys / size) + NodeTeam::member();
            Chunk chunks[size];
            CPRIM_UNROLL
            for (unsigned j = 0; j < size; ++j) {
                nodes[j] = smaller(nodes[j], level.last_node);
                chunks[j] = load<Chunk>(static_cast<const Chunk *>(tree_.slots) +
                                        (first_chunk + nodes[j] * size));
            }
            const uint32_t counts = team.count_below(chunks, [](K key) { return key; });
            CPRIM_UNROLL
            for (unsigned j = 0; j < size; ++j) {
                nodes[j] = nodes[j] * CPRIM_TREE_FANOUT + NodeTeam::count_of(j, counts);
            }
        }
        CPRIM_UNROLL
        for (unsigned j = 0; j < size; ++j) {
            node = j == NodeTeam::member() ? nodes[j] : node;
        }
        return node;
    }

    CPRIM_DEVICE Position leaf_items() const { return Position{1} << tree_.leaf_depth; }

    // The tree has settled a leaf's last item, so the short leaf at the end needs room for all but
    // that one. It reaches back into the leaf before.
    CPRIM_DEVICE Position last_start() const {
        return static_cast<Position>(sorted_.count) - (leaf_items() - 1);
    }

    CPRIM_DEVICE Position start_of(uint32_t leaf) const {
        return smaller(Position{leaf} << tree_.leaf_depth, last_start());
    }

    // Halves `Count` leaves until `items` are left of each.
    template <unsigned Count>
    CPRIM_DEVICE void bisect(Position items, const K *limit, Position *start) const {
        CPRIM_NO_UNROLL
        for (Position step = leaf_items() / 2; step >= items; step /= 2) {
            Word pivot[Count];
            CPRIM_UNROLL
            for (unsigned i = 0; i < Count; ++i) {
                pivot[i] = Views::item(sorted_, 0, start[i] + (step - 1));
            }
            CPRIM_UNROLL
            for (unsigned i = 0; i < Count; ++i) {
                if (key_of(pivot[i], order_) < limit[i]) {
                    start[i] += step;
                }
            }
        }
    }

    CPRIM_DEVICE Position search_leaf_in_teams(K limit, uint32_t leaf) const {
        constexpr Position line_items = CPRIM_TREE_LEAF_BYTES / sizeof(Word);
        Position start = start_of(leaf);
        const bool has_lines = Views::packed && leaf_items() >= line_items &&
                               reinterpret_cast<uintptr_t>(sorted_.data) % sizeof(Chunk) == 0 &&
                               !wave_any(start == last_start());
        bisect<1>(has_lines ? line_items : 1, &limit, &start);
        if constexpr (Views::packed) {
            start += has_lines ? count_in_line(limit, start) : 0;
        }
        return start;
    }

    // The line is read once, so it need not take the tree's place in the cache.
    CPRIM_DEVICE uint32_t count_in_line(K limit, Position start) const {
        using LineTeam = Team<K, CPRIM_TREE_LEAF_BYTES>;
        Position starts[LineTeam::size];
        Chunk chunks[LineTeam::size];
        LineTeam::share(start, starts);
        CPRIM_UNROLL
        for (unsigned j = 0; j < LineTeam::size; ++j) {
            const Word *const line = static_cast<const Word *>(sorted_.data) + starts[j];
            chunks[j] = load_streaming(reinterpret_cast<const Chunk *>(line) + LineTeam::member());
        }
        const auto to_key = [&](Word item) { return key_of(item, order_); };
        return LineTeam::count_of(LineTeam::member(), LineTeam(limit).count_below(chunks, to_key));
    }

    const cprim_view &sorted_;
    const cprim_order &order_;
    const cprim_tree &tree_;
};

} // namespace cprim::sorted
