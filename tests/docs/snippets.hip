// The manual's snippets of C++. snippets.c runs them.
#include "snippets.h"

#include <hip/hip_runtime.h>

#include "predicate.inc"

#include "smooth.inc"

#include "pack.inc"

hipError_t launch_smooth(unsigned blocks, float *values, int rounds) {
    hipLaunchKernelGGL(smooth, dim3(blocks), dim3(SNIPPET_THREADS), 0, nullptr, values, rounds);
    return hipGetLastError();
}

hipError_t launch_pack(unsigned blocks, char *records, const char *slots) {
    hipLaunchKernelGGL(pack, dim3(blocks), dim3(SNIPPET_THREADS), 0, nullptr, records, slots);
    return hipGetLastError();
}
