#include "runtime/staging.h"

#include <stdlib.h>
#include <string.h>

void cprim_staged_place(cprim_staged *staged, char **room) {
    staged->device = *room;
    memcpy(staged->slot, &staged->device, sizeof staged->device);
    *room += cprim_align_scratch(staged->bytes);
}

hipError_t cprim_staged_send_by_value(const cprim_staged *staged, hipStream_t stream) {
    if (staged->direction != CPRIM_STAGE_BY_VALUE) {
        return hipSuccess;
    }
    cprim_inline_argument argument = {{0}};
    cprim_view_gather(&staged->host, argument.words);
    return cprim_launch_unpack(&argument, staged->bytes, staged->device, stream);
}

cprim_status cprim_staged_upload(cprim_staged *staged, hipStream_t stream) {
    if (staged->direction != CPRIM_STAGE_IN && staged->direction != CPRIM_STAGE_IN_AND_OUT) {
        return CPRIM_SUCCESS;
    }
    const void *from = staged->host.data;
    if (!cprim_view_is_packed(&staged->host)) {
        staged->gathered = malloc(staged->bytes);
        CPRIM_TRY(cprim_need_memory(staged->gathered, "a packed copy of a view"));
        cprim_view_gather(&staged->host, staged->gathered);
        from = staged->gathered;
    }
    return cprim_from_hip(
        hipMemcpyAsync(staged->device, from, staged->bytes, hipMemcpyDefault, stream),
        "copy pageable memory to the device");
}

cprim_status cprim_staged_download(const cprim_staged *staged, hipStream_t stream) {
    if (staged->direction == CPRIM_STAGE_BY_VALUE || staged->direction == CPRIM_STAGE_IN ||
        staged->bytes == 0) {
        return CPRIM_SUCCESS;
    }
    return cprim_from_hip(hipMemcpyAsync((void *)staged->host.data, staged->device, staged->bytes,
                                         hipMemcpyDefault, stream),
                          "copy the result to pageable memory");
}
