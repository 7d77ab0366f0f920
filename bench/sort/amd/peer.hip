#include "sort/peer.hpp"

#include <iostream> // older rocPRIM uses it without including it

// This must come first, as the next one lacks it.
#include <rocprim/functional.hpp>

#include <rocprim/device/device_merge.hpp>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_segmented_radix_sort.hpp>

namespace {

struct Rocprim {
    static constexpr bool has_two_counts = false;
    static constexpr bool has_top_k = false;
    bench_sort_task &task;

    template <class Key>
    hipError_t sort(const Key *keys, Key *sorted, uint32_t count) const {
        return rocprim::radix_sort_keys(task.peer_scratch, task.peer_scratch_bytes, keys, sorted,
                                        count, 0, 8 * sizeof(Key), bench.stream);
    }

    template <class Key>
    hipError_t sort_pairs(const Key *keys, Key *sorted, uint32_t count) const {
        return rocprim::radix_sort_pairs(task.peer_scratch, task.peer_scratch_bytes, keys, sorted,
                                         task.values, task.positions, count, 0, 8 * sizeof(Key),
                                         bench.stream);
    }

    hipError_t sort_rows(const uint32_t *keys, uint32_t *sorted) const {
        const auto count = static_cast<unsigned>(task.count);
        const auto rows = static_cast<unsigned>(task.rows);
        return task.call == BENCH_SORT
                   ? rocprim::segmented_radix_sort_keys(task.peer_scratch, task.peer_scratch_bytes,
                                                        keys, sorted, count, rows, task.offsets,
                                                        task.offsets + 1, 0, 32, bench.stream)
                   : rocprim::segmented_radix_sort_pairs(task.peer_scratch, task.peer_scratch_bytes,
                                                         keys, sorted, task.values, task.positions,
                                                         count, rows, task.offsets,
                                                         task.offsets + 1, 0, 32, bench.stream);
    }

    template <class Key>
    hipError_t merge(const Key *keys, Key *merged) const {
        const size_t half = task.count / 2;
        return rocprim::merge(task.peer_scratch, task.peer_scratch_bytes, keys, keys + half, merged,
                              half, task.count - half, rocprim::less<Key>(), bench.stream);
    }
};

} // namespace

const char *const bench_sort_peer_name = "rocPRIM";

bool bench_sort_peer(bench_sort_task *task) {
    return run_peer<Rocprim>(*task);
}
