#include "platform/platform.h"

#include <hip/hip_version.h>
#include <stdio.h>

const char *cprim_platform(void) {
    return "amd";
}

hipError_t cprim_platform_select(int device, bool *was_open) {
    *was_open = true;
    return hipSetDevice(device);
}

hipError_t cprim_platform_restore(int device, bool was_open) {
    (void)was_open;
    return hipSetDevice(device);
}

bool cprim_platform_is_foreign(hipStream_t stream, int device) {
    return stream != NULL && hipGetStreamDeviceId(stream) != device;
}

bool cprim_platform_events_outlive_streams(void) {
    return false;
}

/* HIP 5.2 has no user objects, and 5.7 ends a graph's while its launch still runs. */
hipError_t cprim_platform_watch_graph(hipStream_t stream, void (*ended)(void *), void *argument) {
    (void)stream;
    (void)ended;
    (void)argument;
    return hipErrorNotSupported;
}

/* With HSA_XNACK=1, HIP before 5.7 counts all pageable memory as one allocation of the device's,
 * whose size is 0. */
static bool is_allocated(const void *pointer) {
    hipDeviceptr_t start = NULL;
    size_t bytes = 0;
    return HIP_VERSION >= 50700000 ||
           (hipMemGetAddressRange(&start, &bytes, (hipDeviceptr_t)pointer) == hipSuccess &&
            bytes != 0);
}

hipError_t cprim_platform_locate(const void *pointer, cprim_location *location) {
    hipPointerAttribute_t attributes;
    const hipError_t error = hipPointerGetAttributes(&attributes, pointer);
    *location = (cprim_location){CPRIM_KIND_PAGEABLE, 0};
    if (error == hipErrorInvalidValue) {
        /* Before HIP 6 this is the answer for pageable memory. */
        (void)hipGetLastError();
        return hipSuccess;
    }
    if (error != hipSuccess) {
        return error;
    }
#if HIP_VERSION_MAJOR >= 6
    const hipMemoryType type = attributes.type;
#else
    const hipMemoryType type = attributes.memoryType;
#endif
    if (attributes.isManaged) {
        location->kind = CPRIM_KIND_MANAGED;
    } else if (type == hipMemoryTypeDevice && is_allocated(pointer)) {
        *location = (cprim_location){CPRIM_KIND_DEVICE, attributes.device};
    } else if (type == hipMemoryTypeHost && attributes.devicePointer == pointer) {
        location->kind = CPRIM_KIND_PINNED;
    }
    return hipSuccess;
}

hipError_t cprim_platform_is_inside(const void *pointer, bool *is_inside) {
    hipDeviceptr_t start = NULL;
    size_t bytes = 0;
    const hipError_t error = hipMemGetAddressRange(&start, &bytes, (hipDeviceptr_t)pointer);
    *is_inside = start != pointer;
    return error;
}

bool cprim_platform_has_managed_atomics(void) {
    return false;
}

hipError_t cprim_platform_common_error(hipError_t error) {
    return error == hipErrorInvalidImage || error == hipErrorInvalidKernelFile ||
                   error == hipErrorSharedObjectInitFailed
               ? hipErrorNoBinaryForGpu
               : error;
}

void cprim_platform_architecture(const hipDeviceProp_t *properties, cprim_device_info *info) {
    (void)snprintf(info->architecture, sizeof info->architecture, "%.63s", properties->gcnArchName);
}

unsigned cprim_platform_most_blocks(void) {
    return CPRIM_MOST_BLOCKS;
}
