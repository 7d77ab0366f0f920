// Thrust's vectorized lower_bound, told not to wait for its result.
#include "sorted/sorted.h"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

const char *const bench_sorted_peer_name = "Thrust";

void bench_sorted_peer(void *bounds) {
    const auto &work = *static_cast<const bench_bounds *>(bounds);
    with_item_of(work.sorted.type, [&](auto item) {
        using T = decltype(item);
        const auto *const sorted = static_cast<const T *>(work.sorted.data);
        const auto *const values = static_cast<const T *>(work.values.data);
        thrust::lower_bound(thrust::cuda::par_nosync.on(bench.stream), sorted,
                            sorted + work.sorted.count, values, values + work.values.count,
                            work.positions);
    });
}
