/* cprim._libcprim: the C API as Python functions. _libcprim.pyi lists them with their types. */
#ifndef CPRIM_PYTHON_LIBRARY_H
#define CPRIM_PYTHON_LIBRARY_H

#include "array.h"

/* ---- library.c */

/* Made at first use. NULL with an exception if that fails, or in the child of a later fork. */
cprim_context *get_context(void);
/* Likewise. It neither waits for the null stream nor holds it up. */
cprim_queue *get_host_queue(int device);
bool is_forked(void);

/* Raises the exception for a status, with the library's sentence, and returns NULL. */
PyObject *raise_status(cprim_status status);

/* ---- calls.c */

/* Returns -1 on failure. */
int add_calls(PyObject *module);

/* ---- operands.c */

/* Fetches the Array type from cprim._core, and returns -1 on failure. */
int import_arrays(void);
bool is_array(PyObject *object);

/* Converters for PyArg_ParseTuple's O&. An Array of one dimension keeps its stride. Any other is
 * seen as all the items from its first to its last, so its strides must be positive. A pair is
 * items and their packed indices. An output is a packed Array, or None if it is not wanted. */
int to_view(PyObject *object, void *view);
int to_out(PyObject *object, void *out);

#endif
