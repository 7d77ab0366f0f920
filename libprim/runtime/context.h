#ifndef CPRIM_RUNTIME_CONTEXT_H
#define CPRIM_RUNTIME_CONTEXT_H

#include "runtime/device.h"
#include "runtime/pool.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A device as a member of one context. */
typedef struct cprim_member {
    int device;
    cprim_device_traits traits;
    cprim_pool pool;
} cprim_member;

cprim_status cprim_context_member(cprim_context *context, int device, cprim_member **member);
void cprim_context_retain(cprim_context *context);
void cprim_context_release(cprim_context *context);

#ifdef __cplusplus
}
#endif

#endif
