/* What only `host` can show: a machine with no device, or with one that fails. */
#include "fixture.h"

#include <cprim_host.h>
#include <stdlib.h>

static cprim_status search_on(const char *faults, uint32_t flags) {
    unsetenv("CTEST_RESOURCE_GROUP_0_GPUS");
    unsetenv("CPRIM_TEST_DEVICE");
    setenv("CPRIM_HOST_FAULTS", faults, 1);
    char *const memory = lasting_memory(test_queue(), CPRIM_MEMORY_DEVICE, 16);
    return cprim_search(test_queue(), CPRIM_VIEW(memory, 8), CPRIM_VIEW(memory, 1),
                        CPRIM_OUT_AS(CPRIM_U64, memory + 8, 1),
                        &(cprim_options){.size = sizeof(cprim_options), .flags = flags});
}

Test(ill_devices, none_at_all) {
    setenv("CPRIM_HOST_DEVICES", "0", 1);
    cprim_context *context = NULL;
    ASSERT_EQUAL(device_count(), 0);
    ASSERT_REFUSED(cprim_context_create(NULL, 0, &context), CPRIM_ERROR_NO_DEVICE, "host platform");
    ASSERT_REFUSED(cprim_device_queue_flags(0, &(uint32_t){0}), CPRIM_ERROR_NO_DEVICE, "driver");
    ASSERT_HIP(hipGetLastError());
}

Test(ill_devices, no_kernel_for_this_gpu) {
    ASSERT_REFUSED(search_on("0:no-kernel", 0), CPRIM_ERROR_NO_KERNEL, "architecture");
    ASSERT_OK(cprim_queue_finish(test_queue()));
}

Test(ill_devices, synchronous_names_the_kernel_that_faults) {
    ASSERT_REFUSED(search_on("0:fault", CPRIM_SYNCHRONOUS), CPRIM_ERROR_DEVICE_FAULT,
                   " kernel (a kernel faulted)");
}

Test(ill_devices, a_context_selects_no_device_that_it_does_not_use) {
    setenv("CPRIM_HOST_DEVICES", "4", 1);
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    ASSERT_OK(cprim_context_create(NULL, 0, &context));
    ASSERT_OK(cprim_queue_create(context, 0, 0, &queue));
    haystack_new(queue, 1);
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_destroy(context));
    ASSERT_EQUAL(cprim_host_count().selections, 0);
}

Test(ill_devices, the_runtimes_errors_become_statuses) {
    const struct {
        hipError_t error;
        cprim_status status;
    } pairs[] = {{hipErrorInsufficientDriver, CPRIM_ERROR_NO_DEVICE},
                 {hipErrorInvalidDevice, CPRIM_ERROR_INVALID_DEVICE},
                 {hipErrorInvalidDeviceFunction, CPRIM_ERROR_NO_KERNEL},
                 {hipErrorInvalidValue, CPRIM_ERROR_INVALID_VALUE},
                 {hipErrorNotSupported, CPRIM_ERROR_UNSUPPORTED},
                 {hipErrorStreamCaptureImplicit, CPRIM_ERROR_UNSUPPORTED},
                 {hipErrorIllegalAddress, CPRIM_ERROR_DEVICE_FAULT}};
    cprim_queue *const queue = test_queue();
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        cprim_host_fail_call(1, pairs[i].error);
        ASSERT_REFUSED(cprim_queue_finish(queue), pairs[i].status, hipGetErrorName(pairs[i].error));
    }
}
