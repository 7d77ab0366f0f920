/* The Array type, which reads the buffer protocol and DLPack. */
#include "array.h"

#include "dlpack.h"

#include <stdlib.h>
#include <string.h>
#include <structmember.h>

static PyTypeObject *array_type;

/* ---- Devices and types */

static bool find_device(int kind, int id, int *device) {
    if (kind == DLPACK_CPU || kind == DLPACK_CUDA_PINNED || kind == DLPACK_ROCM_PINNED) {
        *device = HOST_MEMORY;
        return true;
    }
    const char *const ours = PLATFORM_NAME;
    const char *const theirs = kind == DLPACK_CUDA || kind == DLPACK_CUDA_MANAGED ? "nvidia"
                               : kind == DLPACK_ROCM                              ? "amd"
                                                                                  : NULL;
    if (theirs == NULL) {
        PyErr_Format(PyExc_ValueError,
                     "the array is on a device of DLPack's type %d; move it to the CPU, or to a "
                     "CUDA or ROCm device",
                     kind);
        return false;
    }
    if (strcmp(ours, theirs) != 0) {
        PyErr_Format(PyExc_ValueError,
                     "the array is on an %s GPU, but this is cprim's %s build%s; install cprim "
                     "again where it finds that GPU and its compiler",
                     theirs, ours, strcmp(ours, "host") == 0 ? ", which uses no GPU" : "");
        return false;
    }
    *device = id;
    return true;
}

/* 0 if cprim has no such type. */
static cprim_type scalar_type(int code, Py_ssize_t bits) {
    static const cprim_type types[][4] = {
        [DLPACK_INT] = {CPRIM_I8, CPRIM_I16, CPRIM_I32, CPRIM_I64},
        [DLPACK_UINT] = {CPRIM_U8, CPRIM_U16, CPRIM_U32, CPRIM_U64},
        [DLPACK_FLOAT] = {0, CPRIM_F16, CPRIM_F32, CPRIM_F64},
        [DLPACK_BFLOAT] = {0, CPRIM_BF16},
        [DLPACK_BOOL] = {CPRIM_U8}};
    for (int width = 0; width < 4; width++) {
        if (bits == 8 << width && code <= DLPACK_BOOL) {
            return types[code][width];
        }
    }
    return 0;
}

static bool read_format(array *self) {
    const char *const format = self->buffer.format != NULL ? self->buffer.format : "B";
    const char *const other_order = PY_LITTLE_ENDIAN ? ">!" : "<";
    if (self->buffer.itemsize > 1 && strspn(format, other_order) != 0) {
        PyErr_Format(PyExc_ValueError,
                     "the array's format is '%s', which is not this machine's byte order; swap it",
                     format);
        return false;
    }
    const char *const letter = format + strspn(format, "@=<>!1");
    if (strlen(letter) == 1) {
        const bool is_byte = self->buffer.itemsize == 1 && strchr("cs?", *letter) != NULL;
        self->is_bool = *letter == '?';
        const Py_ssize_t bits = 8 * self->buffer.itemsize;
        self->type = strchr("bhilqn", *letter) != NULL              ? scalar_type(DLPACK_INT, bits)
                     : strchr("BHILQN", *letter) != NULL || is_byte ? scalar_type(DLPACK_UINT, bits)
                     : strchr("efd", *letter) != NULL ? scalar_type(DLPACK_FLOAT, bits)
                                                      : 0;
    }
    if (self->type == 0) {
        PyErr_Format(PyExc_TypeError,
                     "the array's format is '%s'; use integers or floats of up to 64 bits", format);
    }
    return self->type != 0;
}

/* ---- Making one */

/* `strides` count `unit` bytes, and are NULL if the array is packed. */
static bool read_layout(array *self, int ndim, const int64_t *shape, const int64_t *strides,
                        size_t unit) {
    if (ndim > MAX_DIMENSIONS) {
        PyErr_Format(PyExc_ValueError, "the array has %d dimensions; use at most %d", ndim,
                     MAX_DIMENSIONS);
        return false;
    }
    self->ndim = ndim;
    self->size = 1;
    self->itemsize = (Py_ssize_t)cprim_type_size(self->type);
    size_t span = (size_t)self->itemsize;
    for (int i = ndim - 1; i >= 0; i--) {
        self->shape[i] = shape[i];
        /* Unsigned, since CuPy exports a negative stride as the quotient of an unsigned one. */
        self->strides[i] =
            (Py_ssize_t)(strides != NULL && shape[i] > 1 ? (size_t)strides[i] * unit
                                                         : (size_t)(self->size * self->itemsize));
        self->size *= shape[i];
        span += (size_t)(shape[i] - 1) * (size_t)labs(self->strides[i]);
    }
    self->span = self->size != 0 ? (Py_ssize_t)span : 0;
    self->is_row = ndim == 1 && self->strides[0] != 0;
    return true;
}

static bool read_buffer(array *self, PyObject *exporter) {
    const Py_buffer *const buffer = &self->buffer;
    if (PyObject_GetBuffer(exporter, &self->buffer, PyBUF_RECORDS_RO) != 0) {
        return false;
    }
    self->data = buffer->buf;
    self->device = HOST_MEMORY;
    return read_format(self) && read_layout(self, buffer->ndim, buffer->shape, buffer->strides, 1);
}

/* The capsule is kept and not marked as used, so its own destructor ends the loan. */
static bool read_capsule(array *self, PyObject *capsule) {
    const dlpack_tensor *tensor = NULL;
    if (PyCapsule_IsValid(capsule, "dltensor_versioned")) {
        const dlpack_versioned *const managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
        if (managed->major != 1) {
            PyErr_Format(PyExc_TypeError, "the array has DLPack's version %u, and cprim reads 1",
                         managed->major);
            return false;
        }
        tensor = &managed->tensor;
    } else {
        tensor = PyCapsule_GetPointer(capsule, "dltensor");
    }
    if (tensor == NULL || !find_device(tensor->device_type, tensor->device_id, &self->device)) {
        return false;
    }
    self->owner = Py_NewRef(capsule);
    self->data = tensor->data != NULL ? tensor->data + tensor->byte_offset : NULL;
    self->is_bool = tensor->code == DLPACK_BOOL;
    self->type = tensor->lanes == 1 ? scalar_type(tensor->code, tensor->bits) : 0;
    if (self->type == 0) {
        PyErr_Format(PyExc_TypeError,
                     "the array has DLPack's type %d, of %d bits; use integers or floats of up to "
                     "64 bits",
                     tensor->code, tensor->bits * tensor->lanes);
        return false;
    }
    return read_layout(self, tensor->ndim, tensor->shape, tensor->strides, tensor->bits / 8U);
}

/* Every operand passes through here, so it takes its arguments without a tuple. */
static PyObject *view(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    if (count != 2 && count != 3) {
        return PyErr_Format(PyExc_TypeError, "view takes 2 or 3 arguments, not %zd", count);
    }
    PyObject *const exporter = args[0];
    const cprim_type type = count == 3 ? (cprim_type)PyLong_AsUnsignedLong(args[2]) : 0;
    if (PyErr_Occurred() != NULL) {
        return NULL;
    }
    array *const self = (array *)PyType_GenericAlloc(array_type, 0);
    if (self == NULL) {
        return NULL;
    }
    self->source = Py_NewRef(args[1]);
    if (!(PyCapsule_CheckExact(exporter) ? read_capsule : read_buffer)(self, exporter)) {
        Py_DECREF(&self->ob_base);
        return NULL;
    }
    if (cprim_type_size(type) == cprim_type_size(self->type)) {
        self->type = type;
    }
    return &self->ob_base;
}

static void free_array(PyObject *object) {
    array *const self = (array *)object;
    /* A capsule's destructor may run Python code, which must not see a pending exception. */
    PyObject *error[3];
    PyErr_Fetch(&error[0], &error[1], &error[2]);
    PyBuffer_Release(&self->buffer);
    Py_XDECREF(self->owner);
    Py_XDECREF(self->source);
    PyErr_Restore(error[0], error[1], error[2]);
    PyObject_Free(self);
    Py_DECREF((PyObject *)array_type);
}

/* ---- What Python sees */

static PyObject *tuple_of(const Py_ssize_t *numbers, int count) {
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple != NULL && i < count; i++) {
        PyObject *const number = PyLong_FromSsize_t(numbers[i]);
        if (number == NULL || PyTuple_SetItem(tuple, i, number) != 0) {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

static PyObject *get_shape(PyObject *self, void *Py_UNUSED(closure)) {
    return tuple_of(((const array *)self)->shape, ((const array *)self)->ndim);
}

static PyObject *get_strides(PyObject *self, void *Py_UNUSED(closure)) {
    return tuple_of(((const array *)self)->strides, ((const array *)self)->ndim);
}

static PyObject *get_address(PyObject *self, void *Py_UNUSED(closure)) {
    return PyLong_FromVoidPtr(((const array *)self)->data);
}

/* A tensor with no memory has its offset from NULL for an address. */
static PyObject *lies_within(PyObject *object, PyObject *const *args, Py_ssize_t count) {
    const array *const self = (const array *)object;
    if (count != 2) {
        return PyErr_Format(PyExc_TypeError, "lies_within takes 2 arguments, not %zd", count);
    }
    const size_t room = PyLong_AsSize_t(args[0]);
    const size_t offset = PyLong_AsSize_t(args[1]) * (size_t)self->itemsize;
    if (PyErr_Occurred() != NULL) {
        return NULL;
    }
    return PyBool_FromLong(self->size == 0 ||
                           ((uintptr_t)self->data > offset && offset + (size_t)self->span <= room));
}

static PyObject *moved_to(PyObject *object, PyObject *const *args, Py_ssize_t count) {
    if (count != 2) {
        return PyErr_Format(PyExc_TypeError, "moved_to takes 2 arguments, not %zd", count);
    }
    const array *const self = (const array *)object;
    char *const data = PyLong_AsVoidPtr(args[0]);
    array *const moved =
        PyErr_Occurred() == NULL ? (array *)PyType_GenericAlloc(array_type, 0) : NULL;
    if (moved == NULL) {
        return NULL;
    }
    moved->source = Py_NewRef(args[1]);
    moved->data = data;
    moved->type = self->type;
    moved->is_bool = self->is_bool;
    moved->device = self->device;
    read_layout(moved, self->ndim, self->shape, self->strides, 1);
    return &moved->ob_base;
}

/* A row in the memory of `whole`. */
static PyObject *row_within(array *whole, char *data, cprim_type type, int64_t count,
                            int64_t stride) {
    array *const row = (array *)PyType_GenericAlloc(array_type, 0);
    if (row == NULL) {
        return NULL;
    }
    row->source = Py_NewRef(Py_None);
    row->owner = Py_NewRef(&whole->ob_base);
    row->data = data;
    row->type = type;
    row->device = whole->device;
    row->is_bool = whole->is_bool;
    row->is_loan = whole->is_loan;
    read_layout(row, 1, &count, &stride, 1);
    return &row->ob_base;
}

static PyObject *part(PyObject *object, PyObject *args) {
    array *const self = (array *)object;
    Py_ssize_t first = 0;
    Py_ssize_t count = 0;
    if (!PyArg_ParseTuple(args, "nn", &first, &count)) {
        return NULL;
    }
    const Py_ssize_t items = self->ndim == 1 ? self->size : self->span / self->itemsize;
    const Py_ssize_t stride = self->ndim == 1 ? self->strides[0] : self->itemsize;
    if (first < 0 || count < 0 || count > items - first) {
        return PyErr_Format(PyExc_ValueError, "%zd items from %zd on are not among %zd", count,
                            first, items);
    }
    return row_within(self, count != 0 ? self->data + first * stride : NULL, self->type, count,
                      stride);
}

static PyObject *as_tuples(PyObject *object, PyObject *Py_UNUSED(args)) {
    array *const self = (array *)object;
    const Py_ssize_t fields = self->ndim != 0 ? self->shape[self->ndim - 1] : 0;
    if (fields < 1 || fields > 256 || self->span != self->size * self->itemsize) {
        return PyErr_Format(PyExc_ValueError, "tuples are packed, and have 1 to 256 fields");
    }
    return row_within(self, self->data, CPRIM_TUPLE(self->type, fields), self->size / fields,
                      fields * self->itemsize);
}

static PyObject *device_number(PyObject *Py_UNUSED(module), PyObject *args) {
    int kind = 0;
    int id = 0;
    int device = 0;
    return PyArg_ParseTuple(args, "ii", &kind, &id) && find_device(kind, id, &device)
               ? PyLong_FromLong(device)
               : NULL;
}

int add_arrays(PyObject *module) {
    static PyMemberDef members[] = {
        {"source", T_OBJECT, offsetof(array, source), READONLY, NULL},
        {"type", T_UINT, offsetof(array, type), READONLY, NULL},
        {"device", T_INT, offsetof(array, device), READONLY, NULL},
        {"ndim", T_INT, offsetof(array, ndim), READONLY, NULL},
        {"is_row", T_BOOL, offsetof(array, is_row), READONLY, NULL},
        {"is_bool", T_BOOL, offsetof(array, is_bool), READONLY, NULL},
        {"is_loan", T_BOOL, offsetof(array, is_loan), 0, NULL},
        {"span", T_PYSSIZET, offsetof(array, span), READONLY, NULL},
        {"itemsize", T_PYSSIZET, offsetof(array, itemsize), READONLY, NULL},
        {"size", T_PYSSIZET, offsetof(array, size), READONLY, NULL},
        {0}};
    static PyGetSetDef getters[] = {{.name = "shape", .get = get_shape},
                                    {.name = "strides", .get = get_strides},
                                    {.name = "address", .get = get_address},
                                    {0}};
    static PyMethodDef methods[] = {
        {"lies_within", (PyCFunction)(void (*)(void))lies_within, METH_FASTCALL, NULL},
        {"part", part, METH_VARARGS, NULL},
        {"as_tuples", as_tuples, METH_NOARGS, NULL},
        {"moved_to", (PyCFunction)(void (*)(void))moved_to, METH_FASTCALL, NULL},
        {0}};
    static PyType_Slot slots[] = {{Py_tp_dealloc, free_array},
                                  {Py_tp_members, members},
                                  {Py_tp_getset, getters},
                                  {Py_tp_methods, methods},
                                  {0}};
    static PyType_Spec spec = {"cprim._core.Array", sizeof(array), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    static PyMethodDef functions[] = {
        {"view", (PyCFunction)(void (*)(void))view, METH_FASTCALL, NULL},
        {"device_number", device_number, METH_VARARGS, NULL},
        {0}};
    array_type = (PyTypeObject *)PyType_FromSpec(&spec);
    if (array_type == NULL || PyModule_AddType(module, array_type) != 0) {
        return -1;
    }
    return PyModule_AddFunctions(module, functions);
}
