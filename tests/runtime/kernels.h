/* Kernels that stand for an application's own. */
#ifndef CPRIM_TESTS_RUNTIME_KERNELS_H
#define CPRIM_TESTS_RUNTIME_KERNELS_H

#include <hip/hip_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Runs until `*is_open` is not 0, and then writes `byte` at `to`, unless that is NULL. */
hipError_t launch_gate(const uint32_t *is_open, char *to, char byte, hipStream_t stream);
/* Copies 16 bytes in one access, and so faults unless both are aligned. */
hipError_t launch_copy_16(char *to, const char *from, hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
