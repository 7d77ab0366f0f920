// What the two steps of building a set of keys share.
#pragma once

#include "device/launch.hpp"
#include "search/keys/automaton.hpp"

#include <cprim/detail/view.hpp>

namespace cprim::keys {

// In place of a parent, for a node that another key's stands for.
constexpr uint32_t unused = ~0U;

// Those with that magnitude or a higher one. They are the first of the build's `order`.
__host__ CPRIM_DEVICE uint32_t keys_from_magnitude(const cprim_key_summary &summary,
                                                   uint32_t magnitude) {
    uint32_t count = 0;
    for (; magnitude < CPRIM_KEY_MAGNITUDES; ++magnitude) {
        count += summary.by_magnitude[magnitude];
    }
    return count;
}

// Gives each node of the finished trie its failure link and its longest key.
hipError_t link_nodes(const cprim_key_build &build, hipStream_t stream);

} // namespace cprim::keys
