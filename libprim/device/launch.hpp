// How the library launches its kernels.
#pragma once

#include "platform/platform.h"

#include <cprim/detail/launch.hpp>
#include <hip/hip_runtime.h>

#define CPRIM_TRY_LAUNCH(expression)                                                               \
    do {                                                                                           \
        if (const hipError_t tried = (expression); tried != hipSuccess) {                          \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

namespace cprim {

struct LaunchShape {
    dim3 grid, block;
    hipStream_t stream;
    size_t shared_bytes = 0;
};

// A block for each part of work, as far as the platform allows. The kernel must step through the
// parts by gridDim.x.
inline unsigned grid_for(uint64_t parts) {
    const unsigned most_blocks = cprim_platform_most_blocks();
    return parts < most_blocks ? static_cast<unsigned>(parts) : most_blocks;
}

// For a kernel that goes through its tasks with grid_stride_loop.
inline LaunchShape thread_for_each(uint64_t tasks, unsigned threads, hipStream_t stream) {
    return {grid_for(tasks / threads + 1), threads, stream};
}

// The grid's threads take the numbers in turn.
template <class Visit>
CPRIM_FLATTEN CPRIM_DEVICE void grid_stride_loop(uint64_t count, Visit visit) {
    for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
         i += gridDim.x * blockDim.x) {
        visit(i);
    }
}

template <class... Parameters>
hipError_t launch(void (*kernel)(Parameters...), const LaunchShape &shape,
                  detail::Same<Parameters>... arguments) {
    return detail::launch_kernel(kernel, shape.grid, shape.block, shape.shared_bytes, shape.stream,
                                 arguments...);
}

// A block may have more shared memory than this only after allow_shared_bytes.
constexpr uint32_t usual_shared_bytes = 48 * 1024;

// Given a compute unit's. NVIDIA keeps 1 KiB of it for each block, and no AMD block has over 64
// KiB.
inline uint32_t most_block_shared_bytes(uint32_t unit_bytes) {
#ifdef __NVCC__
    return unit_bytes - 1024;
#else
    return unit_bytes < 64 * 1024 ? unit_bytes : 64 * 1024;
#endif
}

template <class Kernel>
hipError_t allow_shared_bytes([[maybe_unused]] Kernel *kernel, [[maybe_unused]] uint32_t bytes) {
#ifdef __NVCC__
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(bytes));
#else
    return hipSuccess;
#endif
}

// Calls `body` with a zero of the unsigned type that has `bytes` bytes.
template <class Body>
hipError_t with_word(size_t bytes, Body body) {
    return bytes == 1   ? body(uint8_t{})
           : bytes == 2 ? body(uint16_t{})
           : bytes == 4 ? body(uint32_t{})
                        : body(uint64_t{});
}

// The same for the Word that holds such a scalar in registers: uint32_t or uint64_t.
template <class Body>
hipError_t with_register(size_t bytes, Body body) {
    return bytes <= 4 ? body(uint32_t{}) : body(uint64_t{});
}

// The same as with_word, up to a Chunk.
template <class Body>
hipError_t with_unit(size_t bytes, Body body) {
    return bytes == sizeof(detail::Chunk) ? body(detail::Chunk{}) : with_word(bytes, body);
}

} // namespace cprim
