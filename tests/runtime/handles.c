/* Devices, contexts, queues and memory: making, asking and destroying. */
#include "fixture.h"

static const cprim_status no_handle = CPRIM_ERROR_NULL_HANDLE;
static const cprim_status no_pointer = CPRIM_ERROR_NULL_POINTER;
static const cprim_status no_device = CPRIM_ERROR_INVALID_DEVICE;
static const cprim_status invalid = CPRIM_ERROR_INVALID_VALUE;

Test(handles, statuses_have_names_and_success_keeps_the_sentence) {
    cr_assert_str_eq(cprim_version(), CPRIM_VERSION);
    cr_assert_str_eq(cprim_status_name(CPRIM_SUCCESS), "CPRIM_SUCCESS");
    cr_assert_str_eq(cprim_status_name(CPRIM_ERROR_TIMEOUT), "CPRIM_ERROR_TIMEOUT");
    for (int status = 1; status <= CPRIM_ERROR_DEVICE_FAULT; status++) {
        cr_assert_not_null(strstr(cprim_status_name((cprim_status)status), "CPRIM_ERROR_"));
    }
    cr_assert_str_eq(cprim_status_name((cprim_status)13), "not a cprim_status");
    cr_assert_str_eq(cprim_status_name((cprim_status)-1), "not a cprim_status");

    cr_assert_str_eq(cprim_last_error(), "");
    ASSERT_EQUAL(cprim_device_count(NULL), no_pointer);
    ASSERT_OK(cprim_context_destroy(NULL));
    cr_assert_str_eq(cprim_last_error(),
                     "cprim_device_count: count is NULL; it must point to the result");
}

Test(handles, devices_describe_themselves) {
    hipDeviceProp_t properties;
    struct {
        cprim_device_info known;
        uint64_t newer;
    } info = {{.size = sizeof info}, 7};
    ASSERT_HIP(hipGetDeviceProperties(&properties, test_device()));
    ASSERT_OK(cprim_device_describe(test_device(), &info.known));
    cr_assert_str_eq(info.known.name, properties.name);
    cr_assert_str_not_empty(info.known.architecture);
    cr_assert_str_not_empty(info.known.bus_id);
    ASSERT_EQUAL(info.known.memory_bytes, properties.totalGlobalMem);
    ASSERT_EQUAL(info.known.wave_width, properties.warpSize);
    ASSERT_EQUAL(info.known.compute_units, properties.multiProcessorCount);
    ASSERT_EQUAL(info.known.size, sizeof info);
    ASSERT_EQUAL(info.newer, 7);

    uint32_t flags = 0;
    ASSERT_REFUSED(cprim_device_describe(0, NULL), no_pointer, "info");
    ASSERT_REFUSED(cprim_device_describe(-1, &info.known), no_device, "device is -1");
    ASSERT_REFUSED(cprim_device_describe(0, &(cprim_device_info){0}), invalid, "info->size");
    ASSERT_REFUSED(cprim_device_queue_flags(0, NULL), no_pointer, "supported");
    ASSERT_REFUSED(cprim_device_queue_flags(device_count(), &flags), no_device, "choose one");
}

Test(handles, a_context_takes_each_device_once_and_its_queues_keep_it_alive) {
    const int device = test_device();
    cprim_context *context = test_context();
    ASSERT_REFUSED(cprim_context_create(NULL, 0, NULL), no_pointer, "context");
    ASSERT_REFUSED(cprim_context_create(NULL, 1, &context), no_pointer, "devices");
    cr_assert_null(context);
    ASSERT_REFUSED(cprim_context_create((int[]){device, device}, 2, &context), invalid, "twice");
    ASSERT_REFUSED(cprim_context_create((int[]){device, 999}, 2, &context), no_device, "999");
    ASSERT_REFUSED(cprim_context_release_captures(NULL), no_handle, "context");

    cprim_queue *queue = NULL;
    ASSERT_OK(cprim_context_create(&device, 1, &context));
    ASSERT_REFUSED(cprim_queue_create(context, device == 0 ? 1 : 0, 0, &queue), no_device,
                   "not in the context");
    ASSERT_OK(cprim_queue_create(context, device, 0, &queue));
    ASSERT_OK(cprim_context_destroy(context));
    haystack_new(queue, 9);
    ASSERT_OK(cprim_queue_destroy(queue));
}

/* Each call mends the argument that the call before it was refused for. */
Test(handles, making_a_queue_checks_in_the_documented_order) {
    cprim_context *const context = test_context();
    const uint32_t lacking = CPRIM_QUEUE_ON_DEVICE;
    const uint32_t contrary = lacking | CPRIM_QUEUE_PRIORITY_LOW | CPRIM_QUEUE_PRIORITY_HIGH;
    const uint32_t unknown = contrary | 0x1000;
    const struct {
        cprim_context *context;
        int device;
        uint32_t flags;
        cprim_status status;
        const char *fragment;
    } steps[] = {{NULL, -1, unknown, no_handle, "context"},
                 {context, -1, unknown, CPRIM_ERROR_INVALID_ENUM, "0x1000"},
                 {context, -1, contrary, CPRIM_ERROR_INVALID_QUEUE_FLAGS, "LOW and PRIORITY_HIGH"},
                 {context, -1, lacking, no_device, "device -1"},
                 {context, test_device(), lacking, CPRIM_ERROR_UNSUPPORTED, "0x4"}};
    ASSERT_REFUSED(cprim_queue_create(NULL, -1, unknown, NULL), no_pointer, "queue");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        cprim_queue *queue = test_queue();
        ASSERT_REFUSED(
            cprim_queue_create(steps[i].context, steps[i].device, steps[i].flags, &queue),
            steps[i].status, steps[i].fragment);
        cr_assert_null(queue);
    }

    cprim_queue *queue = test_queue();
    ASSERT_REFUSED(cprim_queue_wrap(context, 0, NULL, NULL), no_pointer, "queue");
    ASSERT_REFUSED(cprim_queue_wrap(NULL, 0, NULL, &queue), no_handle, "context");
    cr_assert_null(queue);
    ASSERT_REFUSED(cprim_queue_wrap(context, -1, NULL, &queue), no_device, "device -1");
    ASSERT_REFUSED(cprim_queue_wrap(context, 0, hipStreamPerThread, &queue), invalid, "per-thread");
}

Test(handles, null_is_refused_except_by_destroy) {
    cprim_queue *const queue = test_queue();
    void *pointer = &pointer;
    cprim_event *event = pointer;
    ASSERT_REFUSED(cprim_queue_stream(NULL, &pointer), no_handle, "cprim_queue_stream: queue");
    ASSERT_REFUSED(cprim_queue_flags(NULL, &(uint32_t){0}), no_handle, "cprim_queue_flags");
    ASSERT_REFUSED(cprim_queue_device(NULL, &(int){0}), no_handle, "cprim_queue_device");
    ASSERT_REFUSED(cprim_queue_context(NULL, &(cprim_context *){0}), no_handle, "queue_context");
    ASSERT_REFUSED(cprim_queue_barrier(NULL), no_handle, "cprim_queue_barrier");
    ASSERT_REFUSED(cprim_queue_finish(NULL), no_handle, "cprim_queue_finish");
    ASSERT_REFUSED(cprim_event_record(NULL, &event), no_handle, "cprim_event_record");
    ASSERT_REFUSED(cprim_event_wait(NULL, 0), no_handle, "cprim_event_wait");
    ASSERT_REFUSED(cprim_event_duration(NULL, &(uint64_t){0}), no_handle, "cprim_event_duration");
    ASSERT_REFUSED(cprim_alloc(NULL, CPRIM_MEMORY_DEVICE, 1, &pointer), no_handle, "cprim_alloc");
    ASSERT_REFUSED(cprim_free(NULL, NULL), no_handle, "cprim_free");
    cr_assert(pointer == NULL && event == NULL);

    ASSERT_REFUSED(cprim_queue_stream(queue, NULL), no_pointer, "stream");
    ASSERT_REFUSED(cprim_queue_flags(queue, NULL), no_pointer, "flags");
    ASSERT_REFUSED(cprim_queue_device(queue, NULL), no_pointer, "device");
    ASSERT_REFUSED(cprim_queue_context(queue, NULL), no_pointer, "context");
    ASSERT_REFUSED(cprim_event_record(queue, NULL), no_pointer, "event");
    ASSERT_REFUSED(cprim_alloc(queue, CPRIM_MEMORY_DEVICE, 1, NULL), no_pointer, "pointer");

    ASSERT_OK(cprim_queue_destroy(NULL));
    ASSERT_OK(cprim_event_destroy(NULL));
    ASSERT_OK(cprim_free(queue, NULL));
}

Test(handles, destroying_a_queue_waits_unless_it_is_wrapped) {
    const haystack hay = haystack_new(test_queue(), 70);
    cprim_queue *queue = new_queue(test_device(), 0);
    gate_open_soon(gate_close(stream_of(queue)));
    ASSERT_OK(haystack_search(&hay, queue, NULL));
    ASSERT_OK(cprim_queue_destroy(queue));
    ASSERT_EQUAL(*hay.found, hay.place);

    hipStream_t stream = new_stream();
    uint32_t flags = 1;
    queue = wrapped_queue(stream);
    ASSERT_EQUAL(stream_of(queue), stream);
    ASSERT_OK(cprim_queue_flags(queue, &flags));
    ASSERT_EQUAL(flags, 0);
    const gate closed = gate_close(stream);
    ASSERT_OK(haystack_search(&hay, queue, NULL));
    ASSERT_OK(cprim_queue_destroy(queue));
    gate_open(closed);
    ASSERT_HIP(hipStreamSynchronize(stream));
    ASSERT_EQUAL(*hay.found, hay.place);
    ASSERT_HIP(hipStreamDestroy(stream));
}

Test(handles, memory_is_freed_after_the_work_that_uses_it) {
    cprim_queue *const queue = test_queue();
    char *const seen = lasting_memory(queue, CPRIM_MEMORY_PINNED, 1);
    for (cprim_memory kind = CPRIM_MEMORY_DEVICE; kind <= CPRIM_MEMORY_PINNED; kind++) {
        void *memory = &memory;
        ASSERT_OK(cprim_alloc(queue, kind, 0, &memory));
        cr_assert_null(memory);
        ASSERT_REFUSED(cprim_alloc(queue, kind, SIZE_MAX, &memory), CPRIM_ERROR_OUT_OF_MEMORY,
                       "more than");
        ASSERT_OK(cprim_alloc(queue, kind, 100, &memory));
        ASSERT_REFUSED(cprim_free(queue, (char *)memory + 50), invalid, "free the memory");
        *seen = 0;
        gate_open_soon(gate_close_writing(test_stream(), memory, 'y'));
        ASSERT_OK(cprim_memcpy(queue, seen, memory, 1, NULL));
        ASSERT_OK(cprim_free(queue, memory));
        ASSERT_EQUAL(*seen, 'y');
        ASSERT_REFUSED(cprim_free(queue, memory), invalid, "already freed");
    }
    void *memory = &memory;
    ASSERT_REFUSED(cprim_alloc(queue, (cprim_memory)2, 1, &memory), CPRIM_ERROR_INVALID_ENUM,
                   "kind is 2");
    ASSERT_REFUSED(cprim_alloc(queue, CPRIM_MEMORY_DEVICE, (size_t)1 << 50, &memory),
                   CPRIM_ERROR_OUT_OF_MEMORY, "no room");
    cr_assert_null(memory);
    ASSERT_HIP(hipGetLastError());
    haystack_new(queue, 3);
}
