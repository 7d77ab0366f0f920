// rocPRIM's search kernels, built for CUDA. CMake lifts their two bodies, unchanged, from a copy of
// rocPRIM. This file stands in for the internals that they use, and makes the same three launches.
#include "device/launch.hpp"

#include "../peer_types.hpp"

#include <cuda_fp16.h>
#include <iterator>

#define ROCPRIM_DEVICE __device__ inline
#define ROCPRIM_SHARED_MEMORY __shared__

namespace rocprim {

using lane_mask_type = unsigned;

ROCPRIM_DEVICE size_t min(size_t a, size_t b) {
    return a < b ? a : b;
}

namespace detail {

constexpr unsigned peer_threads = 256;
constexpr unsigned peer_shared_key_bytes = 2048;

struct search_config_params {
    unsigned max_shared_key_bytes;
    struct {
        unsigned block_size, items_per_thread;
    } kernel_config;
};

template <class Config>
__host__ __device__ constexpr search_config_params device_params() {
    return {peer_shared_key_bytes, {peer_threads, Config::value}};
}

template <unsigned>
ROCPRIM_DEVICE unsigned block_thread_id() {
    return threadIdx.x;
}
template <unsigned>
ROCPRIM_DEVICE unsigned block_id() {
    return blockIdx.x;
}
ROCPRIM_DEVICE size_t ceiling_div(size_t a, size_t b) {
    return (a + b - 1) / b;
}
ROCPRIM_DEVICE size_t atomic_load(const size_t *address) {
    return cprim::detail::load_fresh(address);
}
ROCPRIM_DEVICE void atomic_min(size_t *address, size_t value) {
    atomicMin(reinterpret_cast<unsigned long long *>(address), value);
}
ROCPRIM_DEVICE unsigned ballot(bool vote) {
    return __ballot_sync(__activemask(), vote);
}
ROCPRIM_DEVICE unsigned masked_bit_count(unsigned mask) {
    return static_cast<unsigned>(__popc(mask & ((1U << threadIdx.x % 32) - 1)));
}
ROCPRIM_DEVICE void wave_barrier() {}
ROCPRIM_DEVICE void syncthreads() {
    __syncthreads();
}

template <class T, unsigned Count>
struct uninitialized_array {
    alignas(T) unsigned char bytes[Count * sizeof(T)];
    __device__ T *get_unsafe_array() { return reinterpret_cast<T *>(bytes); }
    __device__ void emplace(size_t i, const T &value) { get_unsafe_array()[i] = value; }
};

// rocPRIM's default method: each thread loads its own consecutive items.
template <class T, unsigned, unsigned Items>
struct block_load {
    __device__ void load(const T *block, T (&items)[Items], size_t valid = SIZE_MAX) const {
        CPRIM_UNROLL
        for (unsigned i = 0; i < Items; ++i) {
            if (threadIdx.x * Items + i < valid) {
                items[i] = (block + threadIdx.x * Items)[i];
            }
        }
    }
};

#include <rocprim_search_bodies.inc>

template <unsigned Items, bool SharedKey, class Item, class Predicate>
__global__ void __launch_bounds__(peer_threads)
    search(const Item *input, const Item *key, size_t *best, size_t n, size_t m,
           Predicate predicate) {
    using Config = std::integral_constant<unsigned, Items>;
    if constexpr (SharedKey) {
        search_kernel_shared_impl<Config>(input, key, best, n, m, predicate);
    } else {
        search_kernel_impl<Config>(input, key, best, n, m, predicate);
    }
}

static __global__ void set_word(size_t *to, size_t value) {
    *to = value;
}

static __global__ void copy_word(size_t *to, const size_t *from) {
    *to = *from;
}

} // namespace detail
} // namespace rocprim

template <class Item, unsigned ItemsPerThread, class Predicate>
hipError_t peer::run(const search_case &problem, Predicate predicate, size_t *position) {
    using namespace rocprim::detail;
    const size_t tile = size_t{peer_threads} * ItemsPerThread;
    const auto blocks = static_cast<unsigned>((problem.n + tile - 1) / tile);
    auto *const kernel = problem.m * sizeof(Item) < peer_shared_key_bytes
                             ? search<ItemsPerThread, true, Item, Predicate>
                             : search<ItemsPerThread, false, Item, Predicate>;
    bench_hip(cprim::launch(set_word, {1, 1, bench.stream}, position + 1, problem.n));
    bench_hip(cprim::launch(
        kernel, {blocks, peer_threads, bench.stream}, static_cast<const Item *>(problem.input),
        static_cast<const Item *>(problem.key), position + 1, problem.n, problem.m, predicate));
    return cprim::launch(copy_word, {1, 1, bench.stream}, position, position + 1);
}

const char *const peer_search_description = "rocPRIM's kernels built for CUDA";

hipError_t launch_peer_search(const search_case *search, bool wide, size_t *position) {
    return peer::dispatch<__half>(*search, wide, position);
}
