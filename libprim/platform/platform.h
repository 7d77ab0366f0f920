/* Each platform supplies the HIP API as <hip/hip_runtime_api.h>, and these few things that HIP
 * spells differently from one vendor or version to the next. */
#ifndef CPRIM_PLATFORM_H
#define CPRIM_PLATFORM_H

#include <cprim.h>
#include <hip/hip_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum cprim_memory_kind {
    CPRIM_KIND_PAGEABLE, /* host memory that no kernel may touch */
    CPRIM_KIND_PINNED,
    CPRIM_KIND_MANAGED, /* device memory that every device can use */
    CPRIM_KIND_DEVICE
} cprim_memory_kind;

typedef struct cprim_location {
    cprim_memory_kind kind;
    int device; /* for CPRIM_KIND_DEVICE */
} cprim_location;

/* CUDA opens a device, which takes time and hundreds of MiB, as soon as a thread selects it or
 * works on it. These two go to a device and back without opening the one that was current. */
hipError_t cprim_platform_select(int device, bool *was_open);
hipError_t cprim_platform_restore(int device, bool was_open);
/* Whether a stream is another device's, where the runtime would take it all the same. */
bool cprim_platform_is_foreign(hipStream_t stream, int device);
/* Whether an event stays usable once its stream is destroyed or captured. */
bool cprim_platform_events_outlive_streams(void);
/* Calls `ended`, from any thread, once the graph that `stream` is capturing is gone with all its
 * instances and launches. After a failure it never does: NotSupported if the runtime cannot. */
hipError_t cprim_platform_watch_graph(hipStream_t stream, void (*ended)(void *), void *argument);

/* Opens no device. */
hipError_t cprim_platform_locate(const void *pointer, cprim_location *location);
/* Whether the pointer is past the start of its allocation, where the runtime would free it all the
 * same. */
hipError_t cprim_platform_is_inside(const void *pointer, bool *is_inside);
/* Over PCIe, several AMD cards drop an atomic maximum, minimum or OR on managed memory. */
bool cprim_platform_has_managed_atomics(void);
/* For an error that only one vendor has, the common one that means the same to a caller. */
hipError_t cprim_platform_common_error(hipError_t error);
/* Fills in the architecture's name. */
void cprim_platform_architecture(const hipDeviceProp_t *properties, cprim_device_info *info);

/* On AMD, portable memory is not coherent unless that is asked for too. */
enum { CPRIM_PINNED_FLAGS = hipHostMallocPortable | hipHostMallocCoherent };

/* Blocks of any size that stay within AMD's limit of 2^32 threads. Only `host` may allow fewer. */
enum { CPRIM_MOST_BLOCKS = UINT32_MAX / 1024 };
unsigned cprim_platform_most_blocks(void);

#ifdef __cplusplus
}
#endif

#endif
