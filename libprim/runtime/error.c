#include "runtime/error.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local const char *current_function = "cprim";
static _Thread_local char sentence[512];

const char *cprim_version(void) {
    return CPRIM_VERSION;
}

const char *cprim_last_error(void) {
    return sentence;
}

const char *cprim_status_name(cprim_status status) {
#define NAME(constant) [constant] = #constant
    static const char *const names[] = {
        NAME(CPRIM_SUCCESS),
        NAME(CPRIM_ERROR_NULL_HANDLE),
        NAME(CPRIM_ERROR_NULL_POINTER),
        NAME(CPRIM_ERROR_INVALID_ENUM),
        NAME(CPRIM_ERROR_INVALID_VALUE),
        NAME(CPRIM_ERROR_INVALID_DEVICE),
        NAME(CPRIM_ERROR_INVALID_QUEUE_FLAGS),
        NAME(CPRIM_ERROR_UNSUPPORTED),
        NAME(CPRIM_ERROR_NO_DEVICE),
        NAME(CPRIM_ERROR_NO_KERNEL),
        NAME(CPRIM_ERROR_OUT_OF_MEMORY),
        NAME(CPRIM_ERROR_TIMEOUT),
        NAME(CPRIM_ERROR_DEVICE_FAULT),
    };
#undef NAME
    return (size_t)status < sizeof names / sizeof *names ? names[status] : "not a cprim_status";
}

void cprim_enter(const char *function) {
    current_function = function;
}

void cprim_set_error(const char *format, ...) {
    const size_t prefix = (size_t)snprintf(sentence, sizeof sentence, "%s: ", current_function);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence + prefix, sizeof sentence - prefix, format, arguments);
    va_end(arguments);
}

void cprim_ignore_hip(hipError_t error) {
    if (error != hipSuccess) {
        (void)hipGetLastError();
    }
}

cprim_status cprim_hip_failure(hipError_t error, const char *action) {
    cprim_status status = CPRIM_ERROR_DEVICE_FAULT;
    const char *remedy = "the device may be unusable until the process restarts";
    switch (cprim_platform_common_error(error)) {
    case hipErrorOutOfMemory:
        status = CPRIM_ERROR_OUT_OF_MEMORY;
        remedy = "free some memory and call again";
        break;
    case hipErrorNoDevice:
    case hipErrorInsufficientDriver:
        status = CPRIM_ERROR_NO_DEVICE;
        remedy = "check the GPU, its driver, and that no other process holds it";
        break;
    case hipErrorInvalidDevice:
        status = CPRIM_ERROR_INVALID_DEVICE;
        remedy = "check the device's number";
        break;
    case hipErrorNoBinaryForGpu:
    case hipErrorInvalidDeviceFunction:
        status = CPRIM_ERROR_NO_KERNEL;
        remedy = "build cprim for this GPU's architecture";
        break;
    case hipErrorInvalidValue:
    case hipErrorInvalidHandle:
        status = CPRIM_ERROR_INVALID_VALUE;
        remedy = "check the pointers, their sizes and the stream's device";
        break;
    case hipErrorNotSupported:
        status = CPRIM_ERROR_UNSUPPORTED;
        remedy = "this device or driver lacks it";
        break;
    case hipErrorStreamCaptureUnsupported:
    case hipErrorStreamCaptureInvalidated:
    case hipErrorStreamCaptureImplicit:
        status = CPRIM_ERROR_UNSUPPORTED;
        remedy = "end the capture first";
        break;
    default:
        break;
    }
    cprim_ignore_hip(error);
    return cprim_fail(status, "could not %s (%s); %s", action, hipGetErrorString(error), remedy);
}
