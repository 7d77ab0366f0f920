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

// A node's info holds the byte that leads to it, the byte that leads to the next node, its depth up
// to `deepest`, and flags.
constexpr uint32_t deepest = 255;
constexpr uint32_t has_next = 1U << 24;
constexpr uint32_t has_key = 1U << 25;

CPRIM_DEVICE uint32_t make_info(uint32_t own_byte, uint32_t next_byte, uint32_t depth) {
    return own_byte | next_byte << 8 | smaller(depth, deepest) << 16;
}

CPRIM_DEVICE uint32_t own_byte(const cprim_node &node) {
    return node.info & 0xff;
}

CPRIM_DEVICE uint32_t depth_of(const cprim_node &node) {
    return node.info >> 16 & 0xff;
}

CPRIM_DEVICE bool leads_to_next(const cprim_node &node, uint32_t byte) {
    return (node.info & (has_next | 0xff00)) == (has_next | byte << 8);
}

// One of the info's top six bits. If it is not set, the table has no edge for that byte.
CPRIM_DEVICE uint32_t edge_flag(uint32_t byte) {
    return 1U << (26 + ((byte * 158 & 0xff) * 6 >> 8));
}

CPRIM_DEVICE uint32_t first_slot(const cprim_keys &set, uint32_t parent, uint32_t byte) {
    const uint32_t mixed = parent * 0x85ebca6b + byte * 0x27d4eb2f;
    return __umulhi((mixed ^ mixed >> 15) * 0x9e3779b1, set.edge_slots);
}

CPRIM_DEVICE uint32_t next_slot(const cprim_keys &set, uint32_t slot) {
    return slot + 1 < set.edge_slots ? slot + 1 : 0;
}

CPRIM_DEVICE uint32_t parent_of(unsigned long long ends) {
    return static_cast<uint32_t>(ends >> 32);
}

CPRIM_DEVICE uint32_t child_of(unsigned long long ends) {
    return static_cast<uint32_t>(ends);
}

// Where the automaton is.
class State {
public:
    CPRIM_DEVICE State(const cprim_keys &set, uint32_t number)
        : set_(set), number_(number), node_(load<cprim_node>(set.nodes + number)) {}

    CPRIM_DEVICE uint32_t number() const { return number_; }
    CPRIM_DEVICE const cprim_node &node() const { return node_; }

    CPRIM_DEVICE void restart(const cprim_node &root_node) {
        number_ = root;
        node_ = root_node;
    }

    // Makes one move or probe, and says whether that took the byte. Lanes that loop over this stay
    // together better than with a loop for each kind of move.
    CPRIM_DEVICE bool try_byte(uint32_t byte) {
        const bool is_next = leads_to_next(node_, byte);
        const bool probes = !is_next && (node_.info & edge_flag(byte)) != 0;
        const uint32_t slot = slot_ == no_slot ? first_slot(set_, number_, byte) : slot_;
        const uint32_t otherwise = is_next ? number_ + 1 : node_.failure;
        // Both loads are in flight together.
        const auto other_node = load<cprim_node>(set_.nodes + otherwise);
        const Chunk edge = probes ? load<Chunk>(set_.edges + slot) : Chunk{};
        const auto [child, parent, failure, info] = edge.word;
        const bool is_found = child != root && parent == number_ && (info & 0xff) == byte;
        const bool probes_on = child != root && !is_found;
        const bool takes = is_found || is_next || (number_ == root && !probes_on);
        slot_ = probes_on ? next_slot(set_, slot) : no_slot;
        if (!probes_on) {
            number_ = is_found ? child : otherwise;
            node_ = is_found ? cprim_node{failure, info} : other_node;
        }
        return takes;
    }

private:
    static constexpr uint32_t no_slot = ~0U;

    const cprim_keys &set_;
    uint32_t number_;
    cprim_node node_;
    uint32_t slot_ = no_slot;
};

} // namespace cprim::keys
