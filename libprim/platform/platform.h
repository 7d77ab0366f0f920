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

typedef enum cprim_place {
    CPRIM_PLACE_PAGEABLE, /* host memory that no kernel may touch */
    CPRIM_PLACE_PINNED,
    CPRIM_PLACE_MANAGED, /* device memory that every device can use */
    CPRIM_PLACE_DEVICE
} cprim_place;

typedef struct cprim_location {
    cprim_place place;
    int device; /* for CPRIM_PLACE_DEVICE */
} cprim_location;

hipError_t cprim_platform_locate(const void *pointer, cprim_location *location);
/* Fills in the architecture's name. */
void cprim_platform_architecture(const hipDeviceProp_t *properties, cprim_device_info *info);

/* Blocks of any size that stay within AMD's limit of 2^32 threads. Only `host` may allow fewer. */
enum { CPRIM_MOST_BLOCKS = UINT32_MAX / 1024 };
unsigned cprim_platform_most_blocks(void);

#ifdef __cplusplus
}
#endif

#endif
