/* The part of DLPack's ABI that the module reads. Distributions' headers predate version 1. */
#ifndef CPRIM_PYTHON_DLPACK_H
#define CPRIM_PYTHON_DLPACK_H

#include <stdint.h>

enum {
    DLPACK_CPU = 1,
    DLPACK_CUDA = 2,
    DLPACK_CUDA_PINNED = 3,
    DLPACK_ROCM = 10,
    DLPACK_ROCM_PINNED = 11,
    DLPACK_CUDA_MANAGED = 13
};

enum { DLPACK_INT = 0, DLPACK_UINT = 1, DLPACK_FLOAT = 2, DLPACK_BFLOAT = 4, DLPACK_BOOL = 6 };

/* A capsule named "dltensor" starts with this. */
typedef struct dlpack_tensor {
    char *data;
    int32_t device_type, device_id;
    int32_t ndim;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in items; NULL if packed */
    uint64_t byte_offset;
} dlpack_tensor;

/* A capsule named "dltensor_versioned". */
typedef struct dlpack_versioned {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(struct dlpack_versioned *);
    uint64_t flags;
    dlpack_tensor tensor;
} dlpack_versioned;

#endif
