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

Test(ill_devices, a_process_that_names_device_1_never_opens_device_0) {
    setenv("CPRIM_HOST_DEVICES", "2", 1);
    cprim_context *context = NULL;
    cprim_queue *queue = NULL;
    cprim_index *index = NULL;
    ASSERT_OK(cprim_device_describe(0, &(cprim_device_info){.size = sizeof(cprim_device_info)}));
    ASSERT_OK(cprim_context_create(NULL, 0, &context));
    ASSERT_EQUAL(cprim_host_opened_devices(), 0);
    ASSERT_OK(cprim_queue_create(context, 1, CPRIM_QUEUE_PRIORITY_HIGH, &queue));
    const haystack hay = haystack_new(queue, 1);
    cprim_event *const done = haystack_start(&hay, queue, NULL);
    ASSERT_OK(cprim_index_create(queue, CPRIM_VIEW(hay.text, HAYSTACK_BYTES), &index, NULL));
    ASSERT_OK(cprim_free(queue, hay.text));
    ASSERT_OK(cprim_context_trim(context, NULL));
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_OK(cprim_context_destroy(context));
    ASSERT_OK(cprim_index_destroy(index));
    wait_and_destroy(done);
    ASSERT_EQUAL(cprim_host_opened_devices(), 1 << 1);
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

/* Each of these calls has a kernel that leaves counters for a later one to clear. */
static cprim_status call_with_several_kernels(unsigned which, const char *text, size_t n,
                                              uint64_t *found) {
    static const uint32_t bounds[] = {0, 20000, 40000};
    const cprim_view input = CPRIM_VIEW(text, n);
    const cprim_rows rows = {input, CPRIM_VIEW(bounds, 2), CPRIM_VIEW(bounds + 1, 2)};
    const cprim_out out = CPRIM_OUT(found, 2);
    return which == 0 ? cprim_search_n(test_queue(), input, CPRIM_VIEW("\0", 1), 2000, out, NULL)
           : which == 1
               ? cprim_search(test_queue(), input, CPRIM_VIEW(text + n / 2, 20000), out, NULL)
               : cprim_search_rows(test_queue(), rows, rows, out, NULL);
}

Test(ill_devices, a_failed_launch_does_not_spoil_the_next_call) {
    enum { N = 100000 };
    char *const text = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, N);
    uint64_t *const found = lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, 2 * sizeof *found);
    memset(text, 0, N / 2);
    test_random_bytes(&(uint64_t){1}, text + N / 2, N / 2);
    for (unsigned which = 0; which < 3; which++) {
        cprim_status status = CPRIM_ERROR_OUT_OF_MEMORY;
        for (uint64_t nth = 1; status != CPRIM_SUCCESS || nth < 30; nth++) {
            test_describe("call %u, failure %u", which, (unsigned)nth);
            cprim_host_fail_call(nth, hipErrorOutOfMemory);
            status = call_with_several_kernels(which, text, N, found);
            cprim_host_fail_call(0, hipSuccess);
            ASSERT_OK(call_with_several_kernels(1, text, N, found));
            ASSERT_OK(cprim_queue_finish(test_queue()));
            ASSERT_EQUAL(*found, N / 2);
        }
    }
}
