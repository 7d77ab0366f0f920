/* Arrays as the library's views and outputs. */
#include "library.h"

static PyObject *array_type;

int import_arrays(void) {
    PyObject *const core = PyImport_ImportModule("cprim._core");
    array_type = core != NULL ? PyObject_GetAttrString(core, "Array") : NULL;
    Py_XDECREF(core);
    return array_type != NULL ? 0 : -1;
}

bool is_array(PyObject *object) {
    return (PyObject *)Py_TYPE(object) == array_type;
}

static const array *as_array(PyObject *object) {
    if (!is_array(object)) {
        PyErr_SetString(PyExc_TypeError, "an Array is required");
        return NULL;
    }
    return (const array *)object;
}

static int to_plain_view(PyObject *object, void *view) {
    const array *const self = as_array(object);
    if (self == NULL) {
        return 0;
    }
    cprim_view *const result = view;
    *result = CPRIM_VIEW_AS(self->type, self->data, (size_t)self->size);
    if (self->ndim == 1) {
        result->stride = self->strides[0];
    } else {
        result->count = (size_t)(self->span / self->itemsize);
    }
    return 1;
}

static int to_indexed_view(PyObject *pair, cprim_view *view) {
    cprim_view indices;
    if (!PyArg_ParseTuple(pair, "O&O&", to_plain_view, view, to_plain_view, &indices)) {
        return 0;
    }
    view->extent = view->count;
    view->count = indices.count;
    view->indices = indices.data;
    view->index_type = indices.type;
    return 1;
}

int to_view(PyObject *object, void *view) {
    return PyTuple_CheckExact(object) ? to_indexed_view(object, view) : to_plain_view(object, view);
}

int to_out(PyObject *object, void *out) {
    cprim_out *const result = out;
    if (object == Py_None) {
        *result = CPRIM_NO_OUT;
        return 1;
    }
    const array *const self = as_array(object);
    if (self != NULL) {
        *result = CPRIM_OUT_AS(self->type, self->data, (size_t)self->size);
    }
    return self != NULL;
}
