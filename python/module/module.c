/* The module itself: its context, errors and constants, and the calls about devices. */
#include "module.h"

#include <pthread.h>

/* The GIL guards these. The context is never destroyed, since graphs may outlive the module. */
static cprim_context *context;
static bool used, forked;

PyObject *raise_status(cprim_status status) {
    PyObject *type = PyExc_RuntimeError;
    switch (status) {
    case CPRIM_ERROR_NULL_POINTER:
    case CPRIM_ERROR_INVALID_ENUM:
    case CPRIM_ERROR_INVALID_VALUE:
    case CPRIM_ERROR_INVALID_DEVICE:
        type = PyExc_ValueError;
        break;
    case CPRIM_ERROR_OUT_OF_MEMORY:
        type = PyExc_MemoryError;
        break;
    default:
        break;
    }
    return PyErr_Format(type, "%s", cprim_last_error());
}

static void note_fork(void) {
    forked = used;
}

bool is_forked(void) {
    return forked;
}

/* Comes before anything that starts the GPU's runtime. */
static bool claim_devices(void) {
    used = true;
    if (forked) {
        PyErr_SetString(PyExc_RuntimeError,
                        "cprim was used before this process was forked, and a device cannot be "
                        "inherited; use multiprocessing's 'spawn' start method");
    }
    return !forked;
}

cprim_context *get_context(void) {
    if (!claim_devices()) {
        return NULL;
    }
    if (context == NULL) {
        const cprim_status status = cprim_context_create(NULL, 0, &context);
        if (status != CPRIM_SUCCESS) {
            raise_status(status);
        }
    }
    return context;
}

static PyObject *device_count(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    if (!claim_devices()) {
        return NULL;
    }
    int count = 0;
    const cprim_status status = cprim_device_count(&count);
    return status == CPRIM_SUCCESS ? PyLong_FromLong(count) : raise_status(status);
}

static PyObject *device_describe(PyObject *Py_UNUSED(module), PyObject *args) {
    int device = 0;
    if (!PyArg_ParseTuple(args, "i", &device)) {
        return NULL;
    }
    cprim_device_info info = {.size = sizeof info};
    const cprim_status status = cprim_device_describe(device, &info);
    if (status != CPRIM_SUCCESS) {
        return raise_status(status);
    }
    return Py_BuildValue("sssKII", info.name, info.architecture, info.bus_id,
                         (unsigned long long)info.memory_bytes, info.wave_width,
                         info.compute_units);
}

static PyObject *check_device(PyObject *Py_UNUSED(module), PyObject *args) {
    int device = 0;
    unsigned long long timeout_ns = 0;
    if (!PyArg_ParseTuple(args, "iK", &device, &timeout_ns) || !claim_devices()) {
        return NULL;
    }
    cprim_check_options options = CPRIM_CHECK_OPTIONS_INIT;
    options.timeout_ns = timeout_ns;
    cprim_check_report report = {.size = sizeof report};
    PyThreadState *const thread = PyEval_SaveThread();
    const cprim_status status = cprim_check_device(device, &options, &report);
    PyEval_RestoreThread(thread);
    if (report.verdict == CPRIM_VERDICT_NONE) {
        return raise_status(status);
    }
    return Py_BuildValue("issKK", (int)report.verdict, report.step, report.cause,
                         (unsigned long long)report.bytes_per_second,
                         (unsigned long long)report.elapsed_ns);
}

static int add_constants(PyObject *module) {
#define CONSTANT(name) {#name, CPRIM_##name}
    static const struct {
        const char *name;
        long value;
    } constants[] = {CONSTANT(U8),
                     CONSTANT(I8),
                     CONSTANT(U16),
                     CONSTANT(I16),
                     CONSTANT(U32),
                     CONSTANT(I32),
                     CONSTANT(U64),
                     CONSTANT(I64),
                     CONSTANT(F16),
                     CONSTANT(BF16),
                     CONSTANT(F32),
                     CONSTANT(F64),
                     CONSTANT(IGNORE_CASE),
                     CONSTANT(NON_OVERLAPPING),
                     CONSTANT(MINUS_ONE),
                     CONSTANT(LATEST),
                     CONSTANT(SYNTAX_TEXT),
                     CONSTANT(SYNTAX_HEX),
                     CONSTANT(SYNTAX_DNA),
                     CONSTANT(SYNTAX_DNA_REVERSE),
                     CONSTANT(VERDICT_PASS),
                     CONSTANT(VERDICT_FAIL),
                     CONSTANT(VERDICT_TIMEOUT),
                     CONSTANT(VERDICT_SKIPPED),
                     {"HOST_MEMORY", HOST_MEMORY}};
#undef CONSTANT
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) != 0) {
            return -1;
        }
    }
    return PyModule_AddStringConstant(module, "VERSION", cprim_version()) != 0
               ? -1
               : PyModule_AddStringConstant(module, "PLATFORM", cprim_platform());
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyMethodDef functions[] = {{"device_count", device_count, METH_NOARGS, NULL},
                                      {"device_describe", device_describe, METH_VARARGS, NULL},
                                      {"check_device", check_device, METH_VARARGS, NULL},
                                      {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "cprim._core", .m_size = -1,
                                     .m_methods = functions};
    if (pthread_atfork(NULL, NULL, note_fork) != 0) {
        return PyErr_NoMemory();
    }
    PyObject *module = PyModule_Create(&definition);
    if (module != NULL &&
        (add_constants(module) != 0 || add_arrays(module) != 0 || add_calls(module) != 0)) {
        Py_CLEAR(module);
    }
    return module;
}
