// HIP's kernel language as plain C++. A kernel is a function that each thread of the grid calls.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstdint>
#include <cstring>
#include <new>
#include <tuple>
#include <type_traits>
#include <utility>

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
// A block stays on one worker thread, and has it to itself.
#define __shared__ static thread_local

struct dim3 {
    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    unsigned x, y, z;
};

#pragma GCC visibility push(default)
extern "C" {

struct cprim_host_thread_state {
    dim3 thread_index, block_index, block_size, grid_size;
    unsigned wave_size = 0;
    unsigned char *dynamic_shared = nullptr;
    uint64_t loads = 0;
    uint32_t marks = 0;
};
extern __thread cprim_host_thread_state cprim_host_thread;

// A kernel bound to a copy of its arguments.
struct cprim_host_kernel {
    void *bound;
    void (*run)(const void *bound);
    void (*destroy)(void *bound);
};

hipError_t cprim_host_launch(cprim_host_kernel kernel, const dim3 *grid, const dim3 *block,
                             size_t shared_bytes, hipStream_t stream);
// Returns how many threads voted. All must come from the same `line`.
unsigned cprim_host_barrier(bool vote, int line);
uint64_t cprim_host_ballot(bool vote);
uint32_t cprim_host_shuffle(uint32_t word, unsigned lane);
void *cprim_host_shared(const void *declaration, size_t bytes);
// Whether the address is in pinned or managed memory.
bool cprim_host_is_across_the_bus(const void *address);
void cprim_host_pause();
[[noreturn]] void cprim_host_fault(const char *cause);
}
#pragma GCC visibility pop

#define threadIdx (cprim_host_thread.thread_index)
#define blockIdx (cprim_host_thread.block_index)
#define blockDim (cprim_host_thread.block_size)
#define gridDim (cprim_host_thread.grid_size)

namespace cprim::host {

// The type of `Declaration` is a lambda's, and so differs from one declaration to the next.
template <class T, class Declaration>
T &shared_variable(Declaration /*unique*/) {
    static char identity;
    return *static_cast<T *>(cprim_host_shared(&identity, sizeof(T)));
}

template <class T>
void check_alignment(const void *address) {
    if (reinterpret_cast<uintptr_t>(address) % alignof(T) != 0) {
        cprim_host_fault("a kernel made a misaligned access");
    }
}

template <class T>
T checked_load(const void *address) {
    check_alignment<T>(address);
    ++cprim_host_thread.loads;
    T value;
    std::memcpy(&value, address, sizeof(T));
    return value;
}

template <class T>
void checked_store(void *address, const T &value) {
    check_alignment<T>(address);
    std::memcpy(address, &value, sizeof(T));
}

template <class... Parameters, size_t... Index>
cprim_host_kernel bind(void (*kernel)(Parameters...), [[maybe_unused]] void **arguments,
                       std::index_sequence<Index...> /*each parameter*/) {
    static_assert(sizeof(std::tuple<Parameters...>) <= 4096, "a GPU takes 4 KiB of arguments");
    struct Bound {
        void (*kernel)(Parameters...);
        std::tuple<Parameters...> arguments;
    };
    return {new (std::nothrow)
                Bound{kernel, {*static_cast<const Parameters *>(arguments[Index])...}},
            [](const void *bound) {
                const auto *call = static_cast<const Bound *>(bound);
                std::apply(call->kernel, call->arguments);
            },
            [](void *bound) { delete static_cast<Bound *>(bound); }};
}

// Replaces *address with update(*address), and returns what was there.
template <class T, class Update>
T atomic_update(T *address, Update update) {
    T old = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(address, &old, update(old), true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
    return old;
}

// PCIe carries only add, exchange and compare-and-swap. Several AMD cards drop any other atomic.
inline void check_on_device(const void *address) {
    if (cprim_host_is_across_the_bus(address)) {
        cprim_host_fault(
            "a kernel made an atomic OR, minimum or maximum on pinned or managed memory");
    }
}

// The operand types that the GPUs' atomics take. uint64_t is not among them.
template <class T>
using Atomic = std::enable_if_t<std::is_same_v<T, int> || std::is_same_v<T, unsigned> ||
                                    std::is_same_v<T, unsigned long long>,
                                T>;

} // namespace cprim::host

template <class... Parameters>
hipError_t hipLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void **arguments,
                           size_t shared_bytes, hipStream_t stream) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the launch calls `destroy`
    return cprim_host_launch(
        cprim::host::bind(kernel, arguments, std::index_sequence_for<Parameters...>{}), &grid,
        &block, shared_bytes, stream);
}

// Stands for <<<...>>>, and like it leaves a failure for hipGetLastError.
template <class... Parameters>
void hipLaunchKernelGGL(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t shared_bytes,
                        hipStream_t stream, std::common_type_t<Parameters>... arguments) {
    void *addresses[] = {static_cast<void *>(&arguments)..., nullptr};
    (void)hipLaunchKernel(kernel, grid, block, addresses, shared_bytes, stream);
}

inline void __syncthreads(int line = __builtin_LINE()) {
    cprim_host_barrier(false, line);
}
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
    return cprim_host_barrier(vote != 0, line) != 0 ? 1 : 0;
}
inline int __syncthreads_count(int vote, int line = __builtin_LINE()) {
    return static_cast<int>(cprim_host_barrier(vote != 0, line));
}
inline void __threadfence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
inline void __threadfence_system() {
    __threadfence();
}

template <class T>
T atomicAdd(T *address, cprim::host::Atomic<T> value) {
    return __atomic_fetch_add(address, value, __ATOMIC_RELAXED);
}
template <class T>
T atomicOr(T *address, cprim::host::Atomic<T> value) {
    cprim::host::check_on_device(address);
    return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
}
template <class T>
T atomicExch(T *address, cprim::host::Atomic<T> value) {
    return __atomic_exchange_n(address, value, __ATOMIC_RELAXED);
}
template <class T>
T atomicMin(T *address, cprim::host::Atomic<T> value) {
    cprim::host::check_on_device(address);
    return cprim::host::atomic_update(address, [=](T old) { return value < old ? value : old; });
}
template <class T>
T atomicMax(T *address, cprim::host::Atomic<T> value) {
    cprim::host::check_on_device(address);
    return cprim::host::atomic_update(address, [=](T old) { return value > old ? value : old; });
}
template <class T>
T atomicCAS(T *address, cprim::host::Atomic<T> expected, cprim::host::Atomic<T> value) {
    return cprim::host::atomic_update(address,
                                      [=](T old) { return old == expected ? value : old; });
}

inline int __popc(unsigned bits) {
    return __builtin_popcount(bits);
}
inline int __popcll(unsigned long long bits) {
    return __builtin_popcountll(bits);
}
inline int __ffs(int bits) {
    return __builtin_ffs(bits);
}
inline int __clz(int bits) {
    return bits == 0 ? 32 : __builtin_clz(static_cast<unsigned>(bits));
}
inline int __clzll(long long bits) {
    return bits == 0 ? 64 : __builtin_clzll(static_cast<unsigned long long>(bits));
}
inline unsigned __umulhi(unsigned a, unsigned b) {
    return static_cast<unsigned>(uint64_t{a} * b >> 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return static_cast<unsigned>((uint64_t{high} << 32 | low) >> (shift & 31));
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const uint64_t bytes = uint64_t{high} << 32 | low;
    unsigned result = 0;
    for (unsigned i = 0; i < 4; ++i) {
        result |= static_cast<unsigned>(bytes >> (selector >> 4 * i & 7) * 8 & 0xff) << 8 * i;
    }
    return result;
}
