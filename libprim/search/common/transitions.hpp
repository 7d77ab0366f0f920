// Taking matches greedily from the left, in parallel. Every choice depends on all the earlier ones,
// but all that a segment of starts needs to know of the past is its entry, a number up to `gap`.
//
// So each segment is walked from each entry, which gives a transition: the next segment's entry,
// and the matches on the way. Transitions are joined in a tree, and a few of those lead to any
// segment's true entry.
#pragma once

#include "search/common/launch.hpp"
#include "search/common/matches.h"

namespace cprim::search {

// The levels lie one after another in `transitions`, from the lowest, whose nodes are the segments.
struct TransitionTree : cprim_greedy {
    static constexpr uint64_t fan_out = CPRIM_GREEDY_FAN_OUT;

    __host__ CPRIM_DEVICE uint64_t entries() const { return gap + 1; }

    // A node spans `span` segments. The last segment leads nowhere, and is in none.
    __host__ CPRIM_DEVICE uint64_t nodes_of(uint64_t span) const { return (segments - 1) / span; }

    // Calls make(span, level, its count of transitions) from the lowest level up, until one fails.
    template <class Make>
    hipError_t for_each_level(Make make) const {
        cprim_transition *level = transitions;
        for (uint64_t span = 1; nodes_of(span) > 0; span *= fan_out) {
            CPRIM_TRY_LAUNCH(make(span, level, nodes_of(span) * entries()));
            level += nodes_of(span) * entries();
        }
        return hipSuccess;
    }

    // Transition i of a level above the lowest, from the level below.
    CPRIM_DEVICE cprim_transition joined(uint64_t span, const cprim_transition *level,
                                         uint64_t i) const {
        const uint64_t node = i / entries();
        return follow({i % entries(), 0}, level - nodes_of(span / fan_out) * entries(),
                      node * fan_out, (node + 1) * fan_out);
    }

    // From the first segment's entry to this segment's, from the tree's top down.
    CPRIM_DEVICE cprim_transition transition_to(uint64_t segment, uint64_t first_entry) const {
        const cprim_transition *level = transitions;
        uint64_t span = 1;
        for (; span * fan_out <= segment; span *= fan_out) {
            level += nodes_of(span) * entries();
        }
        for (cprim_transition so_far{first_entry, 0};;) {
            const uint64_t node = segment / span;
            so_far = follow(so_far, level, node / fan_out * fan_out, node);
            if (span == 1) {
                return so_far;
            }
            span /= fan_out;
            level -= nodes_of(span) * entries();
        }
    }

    // Goes on over nodes [first, end) of a level.
    CPRIM_DEVICE cprim_transition follow(cprim_transition so_far, const cprim_transition *level,
                                         uint64_t first, uint64_t end) const {
        for (uint64_t node = first; node < end; ++node) {
            const cprim_transition transition = level[node * entries() + so_far.exit];
            so_far = {transition.exit, so_far.matches + transition.matches};
        }
        return so_far;
    }
};

} // namespace cprim::search
