/* Failures: a status for the caller, and a sentence for cprim_last_error. */
#ifndef CPRIM_RUNTIME_ERROR_H
#define CPRIM_RUNTIME_ERROR_H

#include "platform/platform.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every public function starts with this, so that its sentences carry its name. */
void cprim_enter(const char *function);

void cprim_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Stores the sentence, and has the value of `status`. */
#define cprim_fail(status, ...) (cprim_set_error(__VA_ARGS__), (cprim_status)(status))

cprim_status cprim_hip_failure(hipError_t error, const char *action);
/* `action` completes "could not ...". */
static inline cprim_status cprim_from_hip(hipError_t error, const char *action) {
    if (error == hipSuccess) {
        return CPRIM_SUCCESS;
    }
    const cprim_status status = cprim_hip_failure(error, action);
    return status != CPRIM_SUCCESS ? status : CPRIM_ERROR_DEVICE_FAULT;
}
/* For clean-up, where a failure changes nothing: keeps it from the application's next check. */
void cprim_ignore_hip(hipError_t error);

#define CPRIM_TRY(expression)                                                                      \
    do {                                                                                           \
        const cprim_status tried = (expression);                                                   \
        if (tried != CPRIM_SUCCESS) {                                                              \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)
#define CPRIM_TRY_HIP(expression, action) CPRIM_TRY(cprim_from_hip(expression, action))

static inline cprim_status cprim_need_handle(const void *handle, const char *name) {
    return handle != NULL
               ? CPRIM_SUCCESS
               : cprim_fail(CPRIM_ERROR_NULL_HANDLE, "%s is NULL; create one first", name);
}

static inline cprim_status cprim_need_result(const void *pointer, const char *name) {
    return pointer != NULL ? CPRIM_SUCCESS
                           : cprim_fail(CPRIM_ERROR_NULL_POINTER,
                                        "%s is NULL; it must point to the result", name);
}

static inline cprim_status cprim_need_memory(const void *allocation, const char *purpose) {
    return allocation != NULL
               ? CPRIM_SUCCESS
               : cprim_fail(CPRIM_ERROR_OUT_OF_MEMORY, "the host has no memory for %s", purpose);
}

#ifdef __cplusplus
}
#endif

#endif
