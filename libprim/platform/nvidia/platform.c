#include "platform/platform.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* CUDA's runtime opens the current device for nearly any call, and its driver does not. The driver
 * is not linked, so that the library loads without one. Its errors have the runtime's numbers. */
#define DRIVER_CALLS(X)                                                                            \
    X(cuCtxGetCurrent)                                                                             \
    X(cuCtxSetCurrent) X(cuDeviceGet) X(cuDevicePrimaryCtxRetain) X(cuPointerGetAttributes)
#define DECLARE(name) __typeof__(name) *(name);
static struct {
    DRIVER_CALLS(DECLARE)
} driver;

/* Whoever has a device's number has had the runtime load and start the driver. */
static void find_driver(void) {
    void *const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
#define FIND(name) driver.name = dlsym(library, #name);
    DRIVER_CALLS(FIND)
}

static void need_driver(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_driver);
}

const char *cprim_platform(void) {
    return "nvidia";
}

/* It stays for the life of the process, as it would after cudaSetDevice. */
static CUresult primary_context(int device, _Atomic(CUcontext) *kept, CUcontext *context) {
    *context = atomic_load(kept);
    if (*context != NULL) {
        return CUDA_SUCCESS;
    }
    CUdevice handle = 0;
    CUresult result = driver.cuDeviceGet(&handle, device);
    if (result == CUDA_SUCCESS) {
        result = driver.cuDevicePrimaryCtxRetain(context, handle);
    }
    if (result == CUDA_SUCCESS) {
        atomic_store(kept, *context);
    }
    return result;
}

/* The runtime works in the driver's current context. So a thread that has none gets one behind the
 * runtime's back, and has none again afterwards. */
hipError_t cprim_platform_select(int device, bool *was_open) {
    enum { MOST_DEVICES = 256 };
    static _Atomic(CUcontext) primary[MOST_DEVICES];
    need_driver();
    CUcontext context = NULL;
    *was_open = driver.cuCtxGetCurrent(&context) != CUDA_SUCCESS || context != NULL ||
                device >= MOST_DEVICES;
    if (*was_open) {
        return cudaSetDevice(device);
    }
    const CUresult result = primary_context(device, &primary[device], &context);
    return (cudaError_t)(result != CUDA_SUCCESS ? result : driver.cuCtxSetCurrent(context));
}

hipError_t cprim_platform_restore(int device, bool was_open) {
    return was_open ? cudaSetDevice(device) : (cudaError_t)driver.cuCtxSetCurrent(NULL);
}

bool cprim_platform_is_foreign(hipStream_t stream, int device) {
    (void)stream;
    (void)device;
    return false; /* CUDA refuses by itself, at a launch */
}

bool cprim_platform_events_outlive_streams(void) {
    return true;
}

/* `ended` is set only once the graph holds the user object, which ends either way. */
typedef struct graph_watch {
    void (*ended)(void *);
    void *argument;
} graph_watch;

static void end_watch(void *argument) {
    graph_watch *const watch = argument;
    if (watch->ended != NULL) {
        watch->ended(watch->argument);
    }
    free(watch);
}

hipError_t cprim_platform_watch_graph(hipStream_t stream, void (*ended)(void *), void *argument) {
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    cudaGraph_t graph = NULL;
#if CUDART_VERSION >= 13000
    cudaError_t error = cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, NULL, NULL, NULL);
#else
    cudaError_t error = cudaStreamGetCaptureInfo(stream, &status, NULL, &graph, NULL, NULL);
#endif
    if (error != cudaSuccess || status != cudaStreamCaptureStatusActive) {
        return error != cudaSuccess ? error : cudaErrorStreamCaptureInvalidated;
    }
    graph_watch *const watch = calloc(1, sizeof *watch);
    cudaUserObject_t object = NULL;
    error = watch == NULL ? cudaErrorMemoryAllocation
                          : cudaUserObjectCreate(&object, watch, end_watch, 1,
                                                 cudaUserObjectNoDestructorSync);
    if (error != cudaSuccess) {
        free(watch);
        return error;
    }
    error = cudaGraphRetainUserObject(graph, object, 1, 0);
    if (error == cudaSuccess) {
        *watch = (graph_watch){ended, argument};
    }
    (void)cudaUserObjectRelease(object, 1);
    return error;
}

hipError_t cprim_platform_locate(const void *pointer, cprim_location *location) {
    unsigned type = 0; /* which stays so for pageable memory */
    unsigned is_managed = 0;
    int device = 0;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                   CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *answers[] = {&type, &is_managed, &device};
    need_driver();
    const CUresult result = driver.cuPointerGetAttributes(sizeof asked / sizeof *asked, asked,
                                                          answers, (CUdeviceptr)pointer);
    *location = is_managed != 0                ? (cprim_location){CPRIM_KIND_MANAGED, 0}
                : type == CU_MEMORYTYPE_DEVICE ? (cprim_location){CPRIM_KIND_DEVICE, device}
                : type == CU_MEMORYTYPE_HOST   ? (cprim_location){CPRIM_KIND_PINNED, 0}
                                               : (cprim_location){CPRIM_KIND_PAGEABLE, 0};
    return (cudaError_t)result;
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
