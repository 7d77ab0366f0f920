#ifndef CPRIM_BENCH_RUNTIME_EMPTY_H
#define CPRIM_BENCH_RUNTIME_EMPTY_H

#include <hip/hip_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One thread that does nothing: the least that a launch costs. */
hipError_t bench_launch_empty(hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
