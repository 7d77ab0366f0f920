/* The Array type of cprim._core. */
#ifndef CPRIM_PYTHON_ARRAY_H
#define CPRIM_PYTHON_ARRAY_H

#include "module.h"

#include <cprim.h>
#include <stdbool.h>

enum { HOST_MEMORY = -1, MAX_DIMENSIONS = 16 };

/* Where another library's array lies. It keeps that memory alive. */
typedef struct array {
    PyObject ob_base;
    PyObject *source; /* what the caller knows it as */
    PyObject *owner;  /* DLPack's capsule, the Array that this is part of, or NULL */
    Py_buffer buffer;
    char *data;
    cprim_type type;
    int device; /* or HOST_MEMORY */
    int ndim;
    bool is_bool; /* its type is U8 */
    bool is_row;  /* the library takes it as it is: one dimension, and a stride other than 0 */
    bool is_loan; /* its owner knows nothing of the call's stream, so the call must hold it */
    Py_ssize_t size, itemsize;
    Py_ssize_t span; /* in bytes, from the start of the lowest item to the end of the highest */
    Py_ssize_t shape[MAX_DIMENSIONS];
    Py_ssize_t strides[MAX_DIMENSIONS]; /* in bytes */
} array;

/* Adds the type and its functions to the module, and returns -1 on failure. */
int add_arrays(PyObject *module);

#endif
