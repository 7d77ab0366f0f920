/* Pageable host memory, which kernels cannot touch, stands in device memory for one call. */
#ifndef CPRIM_RUNTIME_STAGING_H
#define CPRIM_RUNTIME_STAGING_H

#include "runtime/view.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An input of up to this size travels as a kernel's argument, so nothing waits for it. */
enum { CPRIM_BY_VALUE_BYTES = 1024, CPRIM_SCRATCH_ALIGNMENT = 256 };
/* From this size on, several threads copy an input: see uploader.h. */
enum { CPRIM_THREADED_UPLOAD_BYTES = 32 << 20 };

typedef enum cprim_direction {
    CPRIM_STAGE_BY_VALUE,
    CPRIM_STAGE_IN,
    CPRIM_STAGE_OUT,
    CPRIM_STAGE_FIRST_OUT, /* only as many items as were written */
    CPRIM_STAGE_IN_AND_OUT
} cprim_direction;

typedef struct cprim_staged {
    const char *name;
    cprim_direction direction;
    cprim_view host; /* the caller's items */
    size_t bytes;
    void *slot;     /* the `void *` that kernels will use, which staging points at the copy */
    void *device;   /* the copy */
    void *gathered; /* a packed host copy of `host`, where one was needed */
} cprim_staged;

static inline size_t cprim_align_scratch(size_t bytes) {
    return (bytes + CPRIM_SCRATCH_ALIGNMENT - 1) / CPRIM_SCRATCH_ALIGNMENT *
           CPRIM_SCRATCH_ALIGNMENT;
}

/* Takes the copy's room from `*room`, and moves that on. */
void cprim_staged_place(cprim_staged *staged, char **room);
/* Each does nothing for a direction that is not its own. The last two may block. */
hipError_t cprim_staged_send_by_value(const cprim_staged *staged, hipStream_t stream);
cprim_status cprim_staged_upload(cprim_staged *staged, hipStream_t stream);
cprim_status cprim_staged_download(const cprim_staged *staged, hipStream_t stream);

typedef struct cprim_inline_argument {
    uint32_t words[CPRIM_BY_VALUE_BYTES / 4];
} cprim_inline_argument;
hipError_t cprim_launch_unpack(const cprim_inline_argument *argument, size_t bytes, void *to,
                               hipStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
