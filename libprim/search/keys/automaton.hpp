// The Aho-Corasick automaton of the reversed keys.
//
// It is a trie whose nodes are the keys' suffixes. It reads the input backwards, and after the byte
// at p it is at the longest such suffix that starts at p. So that node knows the longest key that
// starts at p, and the other keys there are that one's prefixes. Where the next byte has no edge,
// it follows the node's failure link to a shorter suffix, and tries again. A byte adds one to the
// depth and a failure takes at least one away, so there are at most two moves for each byte,
// whatever the keys.
//
// Each key has a node for each of its bytes, side by side, and most edges lead to the next of
// those. The rest, at most one for each key, are in a hash table.
#pragma once

#include "search/keys/set.h"

#include <cprim/detail/wave.hpp>

namespace cprim::keys {

using namespace detail;

constexpr uint32_t root = 0;

// From its low end, a node's info holds the byte that leads to the next node, these flags, its
// depth up to `deepest`, and the byte that leads to it.
constexpr uint32_t lacks_next = 1U << 8;
constexpr uint32_t has_edges = 1U << 9;
constexpr uint32_t has_key = 1U << 10;
constexpr uint32_t deepest = 255;

CPRIM_DEVICE uint32_t make_info(uint32_t own_byte, uint32_t next_byte, uint32_t depth) {
    return next_byte | smaller(depth, deepest) << 16 | own_byte << 24;
}

CPRIM_DEVICE uint32_t own_byte(const cprim_node &node) {
    return node.info >> 24;
}

CPRIM_DEVICE uint32_t depth_of(const cprim_node &node) {
    return node.info >> 16 & 0xff;
}

CPRIM_DEVICE bool leads_to_next(const cprim_node &node, uint32_t byte) {
    return (node.info & (lacks_next | 0xff)) == byte;
}

// The slot that an edge tries after that many were taken.
CPRIM_DEVICE uint32_t slot_for(const cprim_keys &set, uint32_t parent, uint32_t byte,
                               uint32_t probes) {
    return __umulhi(parent * 0x9e3779b1 + byte * 0x6a09e667 + probes * 0xbb67ae85, set.edge_slots);
}

CPRIM_DEVICE uint32_t parent_of(unsigned long long ends) {
    return static_cast<uint32_t>(ends >> 32);
}

CPRIM_DEVICE uint32_t child_of(unsigned long long ends) {
    return static_cast<uint32_t>(ends);
}

CPRIM_DEVICE uint32_t items_in(const cprim_keys &set, uint32_t bytes) {
    return bytes >> lowest_bit(set.item_bytes);
}

// Where the automaton is.
struct State {
    uint32_t number;
    cprim_node node;
    uint32_t probes = 0; // for the present byte

    static CPRIM_DEVICE State at(const cprim_keys &set, uint32_t number) {
        return {number, load<cprim_node>(set.nodes + number)};
    }

    // Makes one move or probe, and says whether that took the byte. Lanes that loop over this stay
    // together better than with a loop for each kind of move.
    CPRIM_DEVICE bool try_byte(const cprim_keys &set, uint32_t byte) {
        const bool is_next = leads_to_next(node, byte);
        // Both loads are in flight together, and the edge comes in one: child, parent and node.
        const State otherwise = at(set, is_next ? number + 1 : node.failure);
        const Chunk edge = !is_next && (node.info & has_edges) != 0
                               ? load<Chunk>(set.edges + slot_for(set, number, byte, probes))
                               : Chunk{};
        const State child{edge.word[0], {edge.word[2], edge.word[3]}};
        const bool is_taken = child.number != root;
        const bool is_found = is_taken && edge.word[1] == number && own_byte(child.node) == byte;
        const bool takes = is_taken ? is_found : is_next || number == root;
        *this = !is_taken ? otherwise : is_found ? child : State{number, node, probes + 1};
        return takes;
    }
};

} // namespace cprim::keys
