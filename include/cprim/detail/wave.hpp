// Waves and the few other things that kernels spell differently on AMD, NVIDIA and `host`.
//
// Every lane of a wave that is still running must reach each wave function together.
#pragma once

#include <cstddef>
#include <cstdint>

#if !defined(__CUDACC__) || defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#define CPRIM_DEVICE __device__ __forceinline__

#ifdef CPRIM_HIP_ON_HOST
#define CPRIM_UNROLL
#define CPRIM_NO_UNROLL
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared
#define CPRIM_SHARED(Type, name) auto &name = cprim::host::shared_variable<Type>([] {})
#else
#define CPRIM_UNROLL _Pragma("unroll")
#define CPRIM_NO_UNROLL _Pragma("unroll 1")
// `__shared__ Type name`, which `host` can fill with garbage and count against AMD's limit.
#define CPRIM_SHARED(Type, name) __shared__ cprim::detail::Same<Type> name
#endif

// CPRIM_LAUNCH_BOUNDS(threads, blocks[, shared bytes of a block]) leaves registers for that many
// blocks on a compute unit.
#define CPRIM_LAUNCH_BOUNDS(threads, ...)                                                          \
    __launch_bounds__(threads, cprim::detail::occupancy_bound(threads, __VA_ARGS__))

// Inlines all that a function calls. On AMD, a lambda that is not inlined puts what it captures in
// scratch memory. On `host` it would only make the build take twice as long.
#ifdef CPRIM_HIP_ON_HOST
#define CPRIM_FLATTEN
#else
#define CPRIM_FLATTEN [[gnu::flatten]]
#endif

// Lets a kernel index its parameter, or take its address, without a copy in local memory.
#if defined(__CUDACC__) && !defined(__HIP__) && __CUDACC_VER_MAJOR__ >= 12 &&                      \
    (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
#define CPRIM_GRID_CONSTANT __grid_constant__
#else
#define CPRIM_GRID_CONSTANT
#endif

// Opens a kernel that is short of registers. What it spills to local memory, its own streaming
// input would evict from the cache.
#if defined(__CUDA_ARCH__) && __CUDACC_VER_MAJOR__ >= 13 && !defined(__CUDACC_DEBUG__) &&          \
    !defined(__CUDACC_RDC__) && !defined(CPRIM_QUICK_PROGRAMS)
#define CPRIM_SPILL_TO_SHARED() asm volatile(".pragma \"enable_smem_spilling\";")
#else
#define CPRIM_SPILL_TO_SHARED() static_cast<void>(0)
#endif

namespace cprim::detail {

// T, in a place where a template must not deduce it.
template <class T>
struct Identity {
    using Type = T;
};
template <class T>
using Same = typename Identity<T>::Type;

constexpr unsigned min_wave_size = 32;
constexpr unsigned max_wave_size = 64;

#if defined(__HIP__)
// Later compilers name the family, and deprecate the width.
#if __clang_major__ < 17 && defined(__AMDGCN_WAVEFRONT_SIZE)
constexpr unsigned simd_lanes = __AMDGCN_WAVEFRONT_SIZE;
#elif defined(__GFX9__)
constexpr unsigned simd_lanes = 64;
#else
constexpr unsigned simd_lanes = 32;
#endif

// HIP's second launch bound counts the waves on each of a unit's four SIMDs. It must not ask for
// more than the unit's 64 KiB of shared memory allows.
constexpr unsigned occupancy_bound(unsigned threads, unsigned blocks, unsigned shared_bytes = 1) {
    const unsigned fitting = 64 * 1024 / shared_bytes;
    return (blocks < fitting ? blocks : fitting) * threads / (4 * simd_lanes);
}
#else
constexpr unsigned occupancy_bound(unsigned /*threads*/, unsigned blocks,
                                   unsigned /*shared_bytes*/ = 1) {
    return blocks;
}
#endif

#if defined(CPRIM_HIP_ON_HOST)

using LaneMask = uint64_t;
inline unsigned wave_size() {
    return cprim_host_thread.wave_size;
}
inline LaneMask wave_ballot(bool vote) {
    return cprim_host_ballot(vote);
}
inline uint32_t shuffle_word(uint32_t word, unsigned lane) {
    return cprim_host_shuffle(word, lane);
}
inline void wave_sync() {
    cprim_host_ballot(false);
}
inline void back_off() {
    cprim_host_pause();
}
inline unsigned char *dynamic_shared() {
    return cprim_host_thread.dynamic_shared;
}

#elif defined(__HIP__)

using LaneMask = uint64_t;
CPRIM_DEVICE unsigned wave_size() {
    return static_cast<unsigned>(warpSize);
}
CPRIM_DEVICE LaneMask wave_ballot(bool vote) {
    return __ballot(vote);
}
CPRIM_DEVICE uint32_t shuffle_word(uint32_t word, unsigned lane) {
    return __shfl(word, static_cast<int>(lane));
}
CPRIM_DEVICE void wave_sync() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
CPRIM_DEVICE void back_off() {
    __builtin_amdgcn_s_sleep(4);
}

#else

using LaneMask = uint32_t;
CPRIM_DEVICE unsigned wave_size() {
    return 32;
}
CPRIM_DEVICE LaneMask wave_ballot(bool vote) {
    return __ballot_sync(~0U, vote);
}
CPRIM_DEVICE uint32_t shuffle_word(uint32_t word, unsigned lane) {
    return __shfl_sync(~0U, word, static_cast<int>(lane));
}
CPRIM_DEVICE void wave_sync() {
    __syncwarp();
}
CPRIM_DEVICE void back_off() {
#if __CUDA_ARCH__ >= 700
    __nanosleep(100);
#endif
}

#endif

#ifndef CPRIM_HIP_ON_HOST
CPRIM_DEVICE unsigned char *dynamic_shared() {
    extern __shared__ uint4 cprim_dynamic_shared[];
    return reinterpret_cast<unsigned char *>(cprim_dynamic_shared);
}
#endif

// 16 bytes: the widest access that one thread can make.
struct alignas(16) Chunk {
    uint32_t word[4];
};

// One aligned access to global or shared memory. `host` checks the alignment and counts loads.
template <class T>
CPRIM_DEVICE T load(const void *address) {
#ifdef CPRIM_HIP_ON_HOST
    return cprim::host::checked_load<T>(address);
#else
    return *static_cast<const T *>(address);
#endif
}

template <class T>
CPRIM_DEVICE void store(void *address, T value) {
#ifdef CPRIM_HIP_ON_HOST
    cprim::host::checked_store(address, value);
#else
    *static_cast<T *>(address) = value;
#endif
}

// Reads global memory that will not be read again soon, so that caches give it up first.
CPRIM_DEVICE Chunk load_streaming(const void *address) {
#if defined(CPRIM_HIP_ON_HOST)
    return load<Chunk>(address);
#elif defined(__HIP__)
    using Words = uint32_t __attribute__((ext_vector_type(4)));
    const Words words = __builtin_nontemporal_load(static_cast<const Words *>(address));
    return {{words.x, words.y, words.z, words.w}};
#else
    const uint4 words = __ldcs(static_cast<const uint4 *>(address));
    return {{words.x, words.y, words.z, words.w}};
#endif
}

// Starts to bring that address into the L2 cache. Only NVIDIA does so.
CPRIM_DEVICE void prefetch([[maybe_unused]] const void *global) {
#if defined(__CUDA_ARCH__) && !defined(__HIP__)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
#endif
}

// Whether every lane of a full wave is here, with both addresses in global memory. The lanes may
// then do each other's work. Unlike the other wave functions, any lanes may call it. Only NVIDIA
// ever says yes: the gain is known there, and `host` has no lanes in step.
CPRIM_DEVICE bool wave_is_together_in_global([[maybe_unused]] const void *a,
                                             [[maybe_unused]] const void *b) {
#if defined(CPRIM_HIP_ON_HOST) || defined(__HIP__)
    return false;
#else
    return __activemask() == ~0U && __all_sync(~0U, __isGlobal(a) && __isGlobal(b));
#endif
}

// Reads a word that other blocks update with atomics, past any cache that could be stale.
template <class T>
CPRIM_DEVICE T load_fresh(const T *address) {
#if defined(CPRIM_HIP_ON_HOST) || defined(__HIP__)
    return __atomic_load_n(address, __ATOMIC_RELAXED);
#else
    return *static_cast<const volatile T *>(address);
#endif
}

// Writes a word that other blocks read with load_fresh.
template <class T>
CPRIM_DEVICE void store_fresh(T *address, Same<T> word) {
#if defined(CPRIM_HIP_ON_HOST) || defined(__HIP__)
    __atomic_store_n(address, word, __ATOMIC_RELAXED);
#else
    *static_cast<volatile T *>(address) = word;
#endif
}

// An atomicOr that nothing waits for. In a kernel with a fence, nvcc's own would.
CPRIM_DEVICE void or_into(uint32_t *global, uint32_t bits) {
#if defined(CPRIM_HIP_ON_HOST) || defined(__HIP__)
    atomicOr(global, bits);
#else
    asm volatile("red.global.or.b32 [%0], %1;" ::"l"(global), "r"(bits));
#endif
}

// The thread's number in its block, whatever the block's shape.
CPRIM_DEVICE unsigned flat_thread() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// These four are for a grid that runs along x, with whole waves in each block.
CPRIM_DEVICE unsigned lane_number() {
    return threadIdx.x % wave_size();
}
// The shuffle shows the compiler that all lanes have the same value, so that what follows from it
// can stay in scalar registers. So this and the next are wave functions.
CPRIM_DEVICE unsigned wave_in_block() {
    return shuffle_word(threadIdx.x / wave_size(), 0);
}
CPRIM_DEVICE unsigned wave_number() {
    return blockIdx.x * (blockDim.x / wave_size()) + wave_in_block();
}
CPRIM_DEVICE unsigned wave_count() {
    return gridDim.x * blockDim.x / wave_size();
}

CPRIM_DEVICE bool wave_any(bool vote) {
    return wave_ballot(vote) != 0;
}

// `mask` must not be 0.
CPRIM_DEVICE unsigned lowest_bit(uint32_t mask) {
    return static_cast<unsigned>(__ffs(static_cast<int>(mask))) - 1;
}
CPRIM_DEVICE unsigned lowest_bit(uint64_t mask) {
    const auto low = static_cast<uint32_t>(mask);
    return lowest_bit(low != 0 ? low : static_cast<uint32_t>(mask >> 32)) + (low != 0 ? 0 : 32);
}

// One more than the number of the highest bit, or 0.
CPRIM_DEVICE unsigned bit_width(uint32_t mask) {
    return 32 - static_cast<unsigned>(__clz(static_cast<int>(mask)));
}
CPRIM_DEVICE unsigned bit_width(uint64_t mask) {
    return 64 - static_cast<unsigned>(__clzll(static_cast<long long>(mask)));
}

CPRIM_DEVICE uint32_t low_bits(uint64_t count) {
    return count < 32 ? (1U << count) - 1 : ~0U;
}

CPRIM_DEVICE unsigned count_bits(uint32_t mask) {
    return static_cast<unsigned>(__popc(mask));
}
CPRIM_DEVICE unsigned count_bits(uint64_t mask) {
    return static_cast<unsigned>(__popcll(mask));
}

// The `value` of `lane`, which counts modulo the wave's size. T is trivially copyable.
template <class T>
CPRIM_DEVICE T wave_shuffle(T value, unsigned lane) {
    uint32_t words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    CPRIM_UNROLL
    for (uint32_t &word : words) {
        word = shuffle_word(word, lane);
    }
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
}

template <class T>
CPRIM_DEVICE T smaller(T a, Same<T> b) {
    return b < a ? b : a;
}

template <class T>
CPRIM_DEVICE T larger(T a, Same<T> b) {
    return a < b ? b : a;
}

struct Plus {
    template <class T>
    CPRIM_DEVICE T operator()(T a, T b) const {
        return a + b;
    }
};

// Of this lane's value and the lower lanes'. Each `lanes` neighbouring lanes, a power of two, make
// a logical wave that scans by itself. With a `reach`, only that many lower lanes count. It needs
// a whole wave.
template <class T, class Op>
CPRIM_DEVICE T wave_inclusive_scan(T value, Op op, unsigned lanes, unsigned reach = ~0U) {
    const unsigned joining = smaller(threadIdx.x % lanes, reach);
    for (unsigned gap = 1; gap < lanes; gap *= 2) {
        const T joined = op(wave_shuffle(value, threadIdx.x - gap), value);
        if (joining >= gap) {
            value = joined;
        }
    }
    return value;
}

// Gives every lane of a logical wave the result of all. `op` is commutative.
template <class T, class Op>
CPRIM_DEVICE T wave_reduce(T value, Op op, unsigned lanes) {
    for (unsigned other = 1; other < lanes; other *= 2) {
        value = op(value, wave_shuffle(value, threadIdx.x ^ other));
    }
    return value;
}

// Adding a zero takes fewer registers than the choice above, and search has none to spare.
template <class T>
CPRIM_DEVICE T wave_inclusive_sum(T value) {
    const unsigned lane = lane_number();
    for (unsigned gap = 1; gap < wave_size(); gap *= 2) {
        const T lower = wave_shuffle(value, lane - gap);
        value += lane >= gap ? lower : 0;
    }
    return value;
}

template <class T>
CPRIM_DEVICE T wave_sum(T value) {
    return wave_shuffle(wave_inclusive_sum(value), wave_size() - 1);
}

// True for the first thread of the last block to get here. It sees what the others wrote, if they
// fenced first. The caller sets `finished_blocks` back to 0.
CPRIM_DEVICE bool leads_last_block(uint32_t &finished_blocks) {
    __syncthreads();
    if (threadIdx.x != 0) {
        return false;
    }
    if (gridDim.x > 1) {
        if (atomicAdd(&finished_blocks, 1U) != gridDim.x - 1) {
            return false;
        }
        __threadfence();
    }
    return true;
}

} // namespace cprim::detail
