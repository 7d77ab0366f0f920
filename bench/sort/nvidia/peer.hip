#include "sort/peer.hpp"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#define CPRIM_CUB_HAS_TOP_K
#endif

namespace {

struct Cub {
    static constexpr bool has_two_counts = true;
    bench_sort_task &task;

    template <class Key, class Count>
    hipError_t sort(const Key *keys, Key *sorted, Count count) const {
        return cub::DeviceRadixSort::SortKeys(task.peer_scratch, task.peer_scratch_bytes, keys,
                                              sorted, count, 0, 8 * sizeof(Key), bench.stream);
    }

    template <class Key, class Count>
    hipError_t sort_pairs(const Key *keys, Key *sorted, Count count) const {
        return cub::DeviceRadixSort::SortPairs(task.peer_scratch, task.peer_scratch_bytes, keys,
                                               sorted, task.values, task.positions, count, 0,
                                               8 * sizeof(Key), bench.stream);
    }

    hipError_t sort_rows(const uint32_t *keys, uint32_t *sorted) const {
        const auto count = static_cast<int>(task.count);
        const auto rows = static_cast<int>(task.rows);
        return task.call == BENCH_SORT
                   ? cub::DeviceSegmentedSort::SortKeys(task.peer_scratch, task.peer_scratch_bytes,
                                                        keys, sorted, count, rows, task.offsets,
                                                        task.offsets + 1, bench.stream)
                   : cub::DeviceSegmentedSort::StableSortPairs(
                         task.peer_scratch, task.peer_scratch_bytes, keys, sorted, task.values,
                         task.positions, count, rows, task.offsets, task.offsets + 1, bench.stream);
    }

    template <class Key>
    hipError_t merge(const Key *keys, Key *merged) const {
        const auto half = static_cast<int>(task.count / 2);
        return cub::DeviceMerge::MergeKeys(task.peer_scratch, task.peer_scratch_bytes, keys, half,
                                           keys + half, static_cast<int>(task.count) - half, merged,
                                           cuda::std::less<>(), bench.stream);
    }

#ifdef CPRIM_CUB_HAS_TOP_K
    static constexpr bool has_top_k = true;

    template <class Key>
    hipError_t top_k(const Key *keys, Key *least) const {
        namespace execution = cuda::execution;
        const cuda::std::execution::env how{
            cuda::stream_ref{bench.stream},
            execution::require(execution::determinism::not_guaranteed,
                               execution::output_ordering::unsorted)};
        return cub::DeviceTopK::MinPairs(task.peer_scratch, task.peer_scratch_bytes, keys, least,
                                         task.values, task.positions, static_cast<int>(task.count),
                                         static_cast<int>(task.k), how);
    }
#else
    static constexpr bool has_top_k = false;
#endif
};

} // namespace

const char *const bench_sort_peer_name = "CUB";

bool bench_sort_peer(bench_sort_task *task) {
    return run_peer<Cub>(*task);
}
