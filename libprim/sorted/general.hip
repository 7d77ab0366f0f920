// The general searches, in the built-in orders.
#include "device/launch.hpp"
#include "sorted/order.hpp"

#include <cprim/detail/sorted.hpp>

using namespace cprim::sorted;

hipError_t cprim_launch_nary_search(const cprim_sorted_query *query, const cprim_order *order,
                                    uint32_t threads, hipStream_t stream) {
    const auto blocks = static_cast<unsigned>(query->values.count);
    return cprim::with_word(cprim_scalar_size(query->sorted.type), [&](auto word) {
        using Before = FieldOrder<decltype(word)>;
        return cprim::launch(nary_search<Before>, {blocks, threads, stream}, *query,
                             Before{*order});
    });
}

hipError_t cprim_launch_binary_search(const cprim_sorted_query *query, const cprim_order *order,
                                      const cprim_tree *tree, hipStream_t stream) {
    constexpr unsigned threads = CPRIM_BINARY_THREADS;
    const unsigned blocks = cprim::grid_for((query->values.count - 1) / threads + 1);
    const cprim_pivots pivots = {tree->slots, tree->slot_bytes, tree->top_depth, tree->leaf_depth};
    return cprim::with_word(cprim_scalar_size(query->sorted.type), [&](auto word) {
        using Before = FieldOrder<decltype(word)>;
        return cprim::launch(binary_search<Before>, {blocks, threads, stream}, *query,
                             Before{*order}, pivots);
    });
}
