/* HIP's kernel language is CUDA's, so kernels need only the launch. */
#ifndef CPRIM_NVIDIA_HIP_RUNTIME_H
#define CPRIM_NVIDIA_HIP_RUNTIME_H

#include <cuda_runtime.h>
#include <hip/hip_runtime_api.h>

#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...)                         \
    kernel<<<grid, block, shared_bytes, stream>>>(__VA_ARGS__)

#endif
