#include "platform/platform.h"

#include <stdio.h>

const char *cprim_platform(void) {
    return "nvidia";
}

hipError_t cprim_platform_locate(const void *pointer, cprim_location *location) {
    struct cudaPointerAttributes attributes;
    const cudaError_t error = cudaPointerGetAttributes(&attributes, pointer);
    *location = (cprim_location){CPRIM_PLACE_PAGEABLE, 0};
    if (error != cudaSuccess) {
        return error;
    }
    if (attributes.type == cudaMemoryTypeManaged) {
        location->place = CPRIM_PLACE_MANAGED;
    } else if (attributes.type == cudaMemoryTypeDevice) {
        *location = (cprim_location){CPRIM_PLACE_DEVICE, attributes.device};
    } else if (attributes.type == cudaMemoryTypeHost) {
        location->place = CPRIM_PLACE_PINNED;
    }
    return cudaSuccess;
}

hipError_t cprim_platform_is_inside(const void *pointer, bool *is_inside) {
    (void)pointer;
    *is_inside = false; /* CUDA refuses by itself */
    return cudaSuccess;
}

bool cprim_platform_has_managed_atomics(void) {
    return true;
}

hipError_t cprim_platform_common_error(hipError_t error) {
    switch (error) {
    case cudaErrorStubLibrary:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
        return cudaErrorInsufficientDriver;
    case cudaErrorDevicesUnavailable:
    case cudaErrorDeviceAlreadyInUse:
    case cudaErrorMpsMaxClientsReached:
    case cudaErrorMpsMaxConnectionsReached:
        return cudaErrorNoDevice;
    case cudaErrorInvalidKernelImage:
    case cudaErrorInvalidPtx:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorJitCompilationDisabled:
        return cudaErrorNoKernelImageForDevice;
    default:
        return error;
    }
}

void cprim_platform_architecture(const hipDeviceProp_t *properties, cprim_device_info *info) {
    (void)snprintf(info->architecture, sizeof info->architecture, "sm_%d%d", properties->major,
                   properties->minor);
}

unsigned cprim_platform_most_blocks(void) {
    return CPRIM_MOST_BLOCKS;
}
