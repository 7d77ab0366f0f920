#define _GNU_SOURCE
#include "runtime/queue.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

/* The kernel answers EFAULT where a load would crash. */
static bool is_out_of_hosts_reach(const void *pointer) {
    char byte = 0;
    const struct iovec to = {&byte, 1};
    const struct iovec from = {(void *)pointer, 1};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno == EFAULT;
}

/* Every pageable operand asks, so this spares the guard where it can. */
static cprim_status ask_about_capture(const cprim_queue *queue, int device, bool *is_captured) {
    int current = 0;
    CPRIM_TRY_HIP(hipGetDevice(&current), "select the device");
    if (current == device) {
        return cprim_queue_is_capturing(queue, is_captured);
    }
    cprim_device_guard guard;
    CPRIM_TRY(cprim_guard_begin(&guard, device));
    return cprim_guard_end(&guard, cprim_queue_is_capturing(queue, is_captured));
}

cprim_status cprim_queue_locate(const cprim_queue *queue, const void *pointer,
                                cprim_location *location) {
    CPRIM_TRY_HIP(cprim_platform_locate(pointer, location), "look up a pointer");
    if (location->kind != CPRIM_KIND_PAGEABLE) {
        return CPRIM_SUCCESS;
    }
    /* An allocation inside a capture only reserves addresses until the graph runs, and the runtime
     * says of them what it says of pageable memory. */
    const int device = cprim_queue_device_state(queue)->device;
    bool is_captured = false;
    CPRIM_TRY(ask_about_capture(queue, device, &is_captured));
    if (is_captured && is_out_of_hosts_reach(pointer)) {
        *location = (cprim_location){CPRIM_KIND_DEVICE, device};
    }
    return CPRIM_SUCCESS;
}
