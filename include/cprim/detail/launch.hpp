// Launches a kernel and returns the launch's own status. Asking the runtime for its last error
// instead would take an earlier error of the application's for ours.
#pragma once

#include <cprim/detail/wave.hpp>

#if defined(CPRIM_HIP_ON_HOST)
#define CPRIM_COMPILED_PLATFORM "host"
#elif defined(__HIP__)
#define CPRIM_COMPILED_PLATFORM "amd"
#else
#define CPRIM_COMPILED_PLATFORM "nvidia"
#endif

namespace cprim::detail {

// `stream` is a hipStream_t or cudaStream_t, and the result a hipError_t or cudaError_t.
template <class... Parameters>
auto launch_kernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t shared_bytes,
                   void *stream, Same<Parameters>... arguments) {
    void *addresses[] = {static_cast<void *>(&arguments)..., nullptr};
#if defined(CPRIM_HIP_ON_HOST)
    return hipLaunchKernel(kernel, grid, block, addresses, shared_bytes,
                           static_cast<hipStream_t>(stream));
#elif defined(__HIP__)
    return hipLaunchKernel(reinterpret_cast<const void *>(kernel), grid, block, addresses,
                           shared_bytes, static_cast<hipStream_t>(stream));
#else
    // In a file built for per-thread default streams, a null stream would mean that one.
    return cudaLaunchKernel(
        reinterpret_cast<const void *>(kernel), grid, block, addresses, shared_bytes,
        stream != nullptr ? static_cast<cudaStream_t>(stream) : cudaStreamLegacy);
#endif
}

} // namespace cprim::detail
