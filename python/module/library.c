/* The module itself: its context and errors, and the calls about devices. */
#include "library.h"

#include "holds.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MAX_DEVICES = 1024 };

/* These are never destroyed, since graphs may outlive the module. Threads that race to make one
 * keep the first. */
static _Atomic(cprim_context *) context;
static _Atomic(cprim_queue *) host_queues[MAX_DEVICES];

static atomic_bool used, forked;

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
        cprim_context *made = NULL;
        const cprim_status status = cprim_context_create(NULL, 0, &made);
        if (status != CPRIM_SUCCESS) {
            raise_status(status);
            return NULL;
        }
        if (!atomic_compare_exchange_strong(&context, &(cprim_context *){NULL}, made)) {
            cprim_context_destroy(made);
        }
    }
    return context;
}

cprim_queue *get_host_queue(int device) {
    if (get_context() == NULL) {
        return NULL;
    }
    if (device < 0 || device >= MAX_DEVICES) {
        PyErr_Format(PyExc_ValueError, "device is %d; give one below %d", device, MAX_DEVICES);
        return NULL;
    }
    if (host_queues[device] == NULL) {
        cprim_queue *made = NULL;
        const cprim_status status =
            cprim_queue_create(context, device, CPRIM_QUEUE_NON_BLOCKING, &made);
        if (status != CPRIM_SUCCESS) {
            raise_status(status);
            return NULL;
        }
        if (!atomic_compare_exchange_strong(&host_queues[device], &(cprim_queue *){NULL}, made)) {
            cprim_queue_destroy(made);
        }
    }
    return host_queues[device];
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

/* For gc.callbacks, whose arguments it ignores. */
static PyObject *release_finished(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(args)) {
    if (!forked) {
        release_finished_holds();
    }
    Py_RETURN_NONE;
}

PyMODINIT_FUNC PyInit__libcprim(void) {
    static PyMethodDef functions[] = {{"device_count", device_count, METH_NOARGS, NULL},
                                      {"device_describe", device_describe, METH_VARARGS, NULL},
                                      {"check_device", check_device, METH_VARARGS, NULL},
                                      {"release_finished", release_finished, METH_VARARGS, NULL},
                                      {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "cprim._libcprim",
                                     .m_size = -1, .m_methods = functions};
    if (pthread_atfork(NULL, NULL, note_fork) != 0) {
        return PyErr_NoMemory();
    }
    PyObject *module = create_module(&definition);
    if (module != NULL && (import_arrays() != 0 || add_calls(module) != 0)) {
        Py_CLEAR(module);
    }
    return module;
}
