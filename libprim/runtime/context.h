#ifndef CPRIM_RUNTIME_CONTEXT_H
#define CPRIM_RUNTIME_CONTEXT_H

#include "runtime/device.h"
#include "runtime/pool.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What one context keeps for a device. */
typedef struct cprim_device_state {
    int device;
    cprim_device_traits traits;
    cprim_pool pool;
} cprim_device_state;

cprim_status cprim_context_device_state(cprim_context *context, int device,
                                        cprim_device_state **state);
void cprim_context_retain(cprim_context *context);
void cprim_context_release(cprim_context *context);

#ifdef __cplusplus
}
#endif

#endif
