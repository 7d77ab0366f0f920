/* The `amd` platform against a stand-in for HIP before 5.7 with HSA_XNACK=1. It needs no GPU. */
#include "platform/platform.h"
#include "support/support.h"

#include <hip/hip_version.h>

static char allocation[16];

hipError_t get_attributes(hipPointerAttribute_t *attributes,
                          const void *pointer) __asm__("__wrap_hipPointerGetAttributes");
hipError_t get_range(hipDeviceptr_t *start, size_t *bytes,
                     hipDeviceptr_t pointer) __asm__("__wrap_hipMemGetAddressRange");

hipError_t get_attributes(hipPointerAttribute_t *attributes, const void *pointer) {
    *attributes = (hipPointerAttribute_t){.devicePointer = (void *)pointer};
    /* The first field, whose name differs between versions. */
    *(hipMemoryType *)attributes = hipMemoryTypeDevice;
    return hipSuccess;
}

hipError_t get_range(hipDeviceptr_t *start, size_t *bytes, hipDeviceptr_t pointer) {
    *start = pointer == allocation ? allocation : NULL;
    *bytes = pointer == allocation ? sizeof allocation : 0;
    return hipSuccess;
}

Test(old_hip, pageable_memory_is_not_taken_for_the_devices) {
    if (HIP_VERSION >= 50700000) {
        cr_skip_test("this HIP knows pageable memory");
    }
    cprim_location location;
    ASSERT_HIP(cprim_platform_locate(allocation, &location));
    ASSERT_EQUAL(location.kind, CPRIM_KIND_DEVICE);
    ASSERT_HIP(cprim_platform_locate(&location, &location));
    ASSERT_EQUAL(location.kind, CPRIM_KIND_PAGEABLE);
}
