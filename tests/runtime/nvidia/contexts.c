/* A thread that has no context goes to a device and comes back with none. */
#include "platform/platform.h"
#include "runtime/fixture.h"

#include <cuda.h>
#include <dlfcn.h>

#define DRIVER(name) ((__typeof__(name) *)dlsym(dlopen("libcuda.so.1", RTLD_LAZY), #name))

static bool has_context(void) {
    CUcontext context = NULL;
    ASSERT_EQUAL(DRIVER(cuCtxGetCurrent)(&context), CUDA_SUCCESS);
    return context != NULL;
}

Test(cuda_contexts, none_is_made_by_asking_or_left_by_visiting) {
    cprim_context *const context = test_context();
    cprim_location location = {CPRIM_KIND_DEVICE, 0};
    int current = -1;
    ASSERT_HIP(hipGetDevice(&current));
    ASSERT_HIP(cprim_platform_locate(&location, &location));
    ASSERT_EQUAL(location.kind, CPRIM_KIND_PAGEABLE);
    ASSERT_EQUAL(has_context(), false);

    for (int visit = 0; visit < 2; visit++) {
        bool was_open = true;
        cprim_queue *queue = NULL;
        ASSERT_HIP(cprim_platform_select(device_count() - 1, &was_open));
        ASSERT_EQUAL(was_open, false);
        ASSERT_OK(cprim_queue_create(context, device_count() - 1, 0, &queue));
        const haystack hay = haystack_new(queue, 5);
        ASSERT_OK(cprim_queue_destroy(queue));
        ASSERT_HIP(cprim_platform_restore(0, was_open));

        ASSERT_HIP(cprim_platform_locate(hay.text, &location));
        ASSERT_EQUAL(location.kind, CPRIM_KIND_DEVICE);
        ASSERT_HIP(cprim_platform_locate(hay.found, &location));
        ASSERT_EQUAL(location.kind, CPRIM_KIND_PINNED);
        ASSERT_HIP(hipGetDevice(&current));
        ASSERT_EQUAL(current, 0);
        ASSERT_EQUAL(has_context(), false);
    }
}
