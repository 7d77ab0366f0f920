// Which tasks a peer is timed on. Each type is compiled anew, so there are few.
#pragma once

#include "device_wide/task.h"
#include "peer_build.hpp"

#include <type_traits>

struct IsFlagged {
    __host__ __device__ bool operator()(uint32_t item) const { return item > INT32_MAX; }
};

template <class T>
const T *items_of(const bench_column &column) {
    return static_cast<const T *>(column.view.data);
}

// Peer has a function for each call, which gives a status.
template <class Peer>
bool run_peer(bench_task &task) {
    const Peer peer{task};
    const cprim_type from = task.input.view.type;
    const cprim_type to = task.output.type;
    const auto count = static_cast<int>(task.input.view.count);
    const auto ran = [](hipError_t error) {
        bench_hip(error);
        return true;
    };
    const auto with_count = [&](auto body) {
        if constexpr (has_every_type) {
            if (task.peer_counts_in_64_bits) {
                return ran(body(task.input.view.count));
            }
        }
        return ran(body(count));
    };
    const auto reduce = [&](auto in, auto out) {
        return with_count([&](auto n) {
            return peer.reduce(items_of<decltype(in)>(task.input),
                               static_cast<decltype(out) *>(task.output.data), n);
        });
    };
    const auto scan = [&](auto item) {
        using T = decltype(item);
        if constexpr (has_every_type || std::is_same_v<T, uint32_t>) {
            return with_count([&](auto n) {
                return peer.scan(items_of<T>(task.input), static_cast<T *>(task.output.data), n);
            });
        }
        return false;
    };
    if (task.input.view.count > INT32_MAX) {
        return false;
    }
    if (task.call == BENCH_REDUCE) {
        return task.op == CPRIM_ADD &&
               (from == CPRIM_F32 && to == from
                    ? reduce(float{}, float{})
                    : from == CPRIM_U8 && to == CPRIM_U64 && reduce(uint8_t{}, uint64_t{}));
    }
    if (task.call == BENCH_SCAN) {
        return from == to && (from == CPRIM_U8    ? scan(uint8_t{})
                              : from == CPRIM_U32 ? scan(uint32_t{})
                              : from == CPRIM_F32 ? scan(float{})
                              : from == CPRIM_U64 ? scan(uint64_t{})
                                                  : from == CPRIM_F64 && scan(double{}));
    }
    if (task.peer_counts_in_64_bits) {
        return false;
    }
    const auto *const items = items_of<uint32_t>(task.input);
    const auto *const keys = items_of<uint32_t>(task.other);
    const auto key_count = static_cast<int>(task.other.view.count);
    const auto *const flags = items_of<uint8_t>(task.other);
    auto *const output = static_cast<uint32_t *>(task.output.data);
    const auto bins = static_cast<int>(task.output.count);
    switch (task.call) {
    case BENCH_REDUCE_ROWS:
        return ran(peer.reduce_rows(items, output));
    case BENCH_SELECT:
        return ran(key_count != 0 ? peer.select(items, flags, output, count)
                                  : peer.select_if(items, output, count));
    case BENCH_PARTITION:
        return ran(peer.partition(items, flags, output, count));
    case BENCH_UNIQUE:
        return ran(output != nullptr ? peer.count_runs(keys, output, key_count)
                                     : peer.unique(keys, key_count));
    case BENCH_REDUCE_BY_KEY:
        return ran(peer.reduce_by_key(keys, items, output, count));
    case BENCH_SCAN_BY_KEY:
        return ran(peer.scan_by_key(keys, items, output, count));
    case BENCH_BINCOUNT:
        return from == CPRIM_U32 &&
               ran(peer.histogram(items, output, bins, static_cast<uint32_t>(bins), count));
    case BENCH_HISTOGRAM:
        return from == CPRIM_F32 && ran(peer.histogram(items_of<float>(task.input), output, bins,
                                                       float{BENCH_HISTOGRAM_END}, count));
    case BENCH_TRANSFORM:
        return from == CPRIM_U32 && task.op == CPRIM_ADD &&
               ran(peer.add(items, keys, output, count));
    default:
        return false;
    }
}
