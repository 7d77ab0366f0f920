// Which tasks a peer is timed on. Each type is compiled anew, so there are few.
#pragma once

#include "peer_build.hpp"
#include "sort/task.h"

#include <type_traits>

// Peer has a function for each call, which gives a status.
template <class Peer, class Key>
bool run_peer_on(bench_sort_task &task) {
    const Peer peer{task};
    const auto ran = [](hipError_t error) {
        bench_hip(error);
        return true;
    };
    const auto *const keys = static_cast<const Key *>(task.keys);
    auto *const sorted = static_cast<Key *>(task.sorted);
    const auto sort = [&](auto count) {
        return ran(task.call == BENCH_SORT ? peer.sort(keys, sorted, count)
                                           : peer.sort_pairs(keys, sorted, count));
    };
    const bool is_sort = task.call == BENCH_SORT || task.call == BENCH_PAIRS;
    if (task.peer_counts_in_64_bits) {
        if constexpr (has_every_type && Peer::has_two_counts && std::is_integral_v<Key>) {
            return is_sort && task.rows == 0 && sort(task.count);
        }
        return false;
    }
    if (task.rows != 0) {
        if constexpr (std::is_same_v<Key, uint32_t>) {
            return is_sort && ran(peer.sort_rows(keys, sorted));
        }
        return false;
    }
    if (task.call == BENCH_TOP_K) {
        if constexpr (Peer::has_top_k) {
            return ran(peer.top_k(keys, sorted));
        }
        return false;
    }
    if (task.call == BENCH_MERGE) {
        if constexpr (std::is_integral_v<Key>) {
            return ran(peer.merge(keys, sorted));
        }
        return false;
    }
    return sort(static_cast<uint32_t>(task.count));
}

template <class Peer>
bool run_peer(bench_sort_task &task) {
    return task.count <= INT32_MAX && with_key_of(task.type, [&](auto key) {
               using Key = decltype(key);
               if constexpr (has_every_type || std::is_same_v<Key, uint32_t>) {
                   return run_peer_on<Peer, Key>(task);
               }
               return false;
           });
}
