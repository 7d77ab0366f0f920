// A kernel that follows another may be launched while that one ends, which saves about 1.5 µs. Only
// NVIDIA can do so, from Hopper on; elsewhere these are a plain launch, and nothing.
#pragma once

#include "device/launch.hpp"

#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 12
#define CPRIM_HAS_DEPENDENT_LAUNCH
#endif

namespace cprim {

// Every thread of such a kernel calls this before it touches memory or returns.
CPRIM_DEVICE void await_previous_kernel() {
#if defined(CPRIM_HAS_DEPENDENT_LAUNCH) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Lets the next kernel, if it is such a one, be launched as soon as all these blocks have begun.
CPRIM_DEVICE void release_next_kernel() {
#if defined(CPRIM_HAS_DEPENDENT_LAUNCH) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Asking takes as long as a launch. The answer holds for all the library's kernels.
template <class Kernel>
hipError_t can_launch_early([[maybe_unused]] Kernel *kernel, [[maybe_unused]] hipStream_t stream,
                            bool &can) {
    can = false;
#ifdef CPRIM_HAS_DEPENDENT_LAUNCH
    cudaFuncAttributes compiled{};
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    CPRIM_TRY_LAUNCH(cudaFuncGetAttributes(&compiled, kernel));
    CPRIM_TRY_LAUNCH(
        cudaStreamIsCapturing(stream != nullptr ? stream : cudaStreamLegacy, &capture));
    // A new card may run code that was built for an old one, and so does not wait. A graph would
    // get edges of a kind that the application's cudaGraphGetEdges may refuse to list.
    can = compiled.ptxVersion >= 90 && capture == cudaStreamCaptureStatusNone;
#endif
    return hipSuccess;
}

template <class... Parameters>
hipError_t launch_early_if([[maybe_unused]] bool can, void (*kernel)(Parameters...),
                           const LaunchShape &shape, detail::Same<Parameters>... arguments) {
#ifdef CPRIM_HAS_DEPENDENT_LAUNCH
    if (can) {
        const cudaStream_t stream = shape.stream != nullptr ? shape.stream : cudaStreamLegacy;
        cudaLaunchAttribute early{};
        early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        early.val.programmaticStreamSerializationAllowed = 1;
        const cudaLaunchConfig_t config{shape.grid, shape.block, shape.shared_bytes,
                                        stream,     &early,      1};
        return cudaLaunchKernelEx(&config, kernel, arguments...);
    }
#endif
    return launch(kernel, shape, arguments...);
}

template <class... Parameters>
hipError_t launch_dependent(void (*kernel)(Parameters...), const LaunchShape &shape,
                            detail::Same<Parameters>... arguments) {
    bool is_early = false;
    CPRIM_TRY_LAUNCH(can_launch_early(kernel, shape.stream, is_early));
    return launch_early_if(is_early, kernel, shape, arguments...);
}

} // namespace cprim
