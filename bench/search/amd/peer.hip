// The installed rocPRIM. CMake builds this file only if that has a search.
#if __has_include(<rocprim/device/device_search.hpp>)

#include <hip/hip_runtime.h>

#include "../peer_types.hpp"

#include <rocprim/device/device_search.hpp>

template <class Item, unsigned ItemsPerThread, class Predicate>
hipError_t peer::run(const search_case &problem, Predicate predicate, size_t *position) {
    using Config = rocprim::search_config<256, ItemsPerThread, 2048>;
    size_t scratch_bytes = sizeof(size_t);
    return rocprim::search<Config>(position + 1, scratch_bytes,
                                   static_cast<const Item *>(problem.input),
                                   static_cast<const Item *>(problem.key), position, problem.n,
                                   problem.m, predicate, bench.stream);
}

const char *const peer_search_description = "rocPRIM";

hipError_t launch_peer_search(const search_case *search, bool wide, size_t *position) {
    return peer::dispatch<_Float16>(*search, wide, position);
}

#endif
