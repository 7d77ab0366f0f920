/* cprim._core: the C API as Python functions. _core.pyi lists them with their types. */
#ifndef CPRIM_PYTHON_MODULE_H
#define CPRIM_PYTHON_MODULE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <cprim.h>
#include <stdbool.h>

enum { HOST_MEMORY = -1, MAX_DIMENSIONS = 16 };

/* Where another library's array lies. It keeps that memory alive. */
typedef struct array {
    PyObject ob_base;
    PyObject *source;  /* what the caller knows it as */
    PyObject *capsule; /* DLPack's, or else NULL and there is a buffer */
    Py_buffer buffer;
    char *data;
    cprim_type type;
    int device; /* or HOST_MEMORY */
    int ndim;
    bool is_row; /* the library takes it as it is: one dimension, and a stride other than 0 */
    Py_ssize_t size, itemsize;
    Py_ssize_t shape[MAX_DIMENSIONS];
    Py_ssize_t strides[MAX_DIMENSIONS]; /* in bytes */
} array;

/* Each of these adds its file's names to the module, and returns -1 on failure. */
int add_arrays(PyObject *module);
int add_calls(PyObject *module);

/* Converters for PyArg_ParseTuple's O&. An Array of one dimension keeps its stride. Any other is
 * seen as all the items from its first to its last, so its strides must be positive. An output is a
 * packed Array, or None if it is not wanted. */
int to_view(PyObject *object, void *view);
int to_out(PyObject *object, void *out);

/* Made at first use. NULL with an exception if that fails, or in the child of a later fork. */
cprim_context *get_context(void);
bool is_forked(void);

/* Raises the exception for a status, with the library's sentence, and returns NULL. */
PyObject *raise_status(cprim_status status);

#endif
