#include "platform/platform.h"

#include <hip/hip_version.h>
#include <stdio.h>

const char *cprim_platform(void) {
    return "amd";
}

hipError_t cprim_platform_locate(const void *pointer, cprim_location *location) {
    hipPointerAttribute_t attributes;
    const hipError_t error = hipPointerGetAttributes(&attributes, pointer);
    *location = (cprim_location){CPRIM_PLACE_PAGEABLE, 0};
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
        location->place = CPRIM_PLACE_MANAGED;
    } else if (type == hipMemoryTypeDevice) {
        *location = (cprim_location){CPRIM_PLACE_DEVICE, attributes.device};
    } else if (type == hipMemoryTypeHost && attributes.devicePointer == pointer) {
        location->place = CPRIM_PLACE_PINNED;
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
