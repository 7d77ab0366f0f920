// rocPRIM's lower_bound.
#include "sorted/sorted.h"

#include <iostream> // older rocPRIM uses it without including it

#include <rocprim/device/device_binary_search.hpp>

const char *const bench_sorted_peer_name = "rocPRIM";

void bench_sorted_peer(void *bounds) {
    const auto &work = *static_cast<const bench_bounds *>(bounds);
    // It asks for a few bytes of scratch, and uses none.
    static size_t scratch_bytes = 256;
    static void *const scratch = bench_device_alloc(scratch_bytes);
    with_item_of(work.sorted.type, [&](auto item) {
        using T = decltype(item);
        bench_hip(rocprim::lower_bound(
            scratch, scratch_bytes, static_cast<const T *>(work.sorted.data),
            static_cast<const T *>(work.values.data), work.positions, work.sorted.count,
            work.values.count, rocprim::less<T>(), bench.stream));
    });
}
