/* The calls that run on a queue. Each takes (device, stream, allocate, own_bytes, join), then
 * flags, then the C call's own arguments. Most come from cprim/_calls.py, through bindings.inc. */
#include "library.h"

#include "holds.h"
#include "platform/platform.h"

static const char KEYS[] = "cprim.keys";
static const char MOTIF[] = "cprim.motif";
static const char MOTIF_SET[] = "cprim.motif_set";

enum { MAX_ARGUMENTS = 8 };

/* write_bindings.py names these members, and their converters. */
typedef union argument {
    cprim_view view;
    cprim_rows rows;
    cprim_out out;
    size_t size;
    cprim_op op;
    cprim_keys *keys;
    const cprim_motif *motif;
    cprim_motif_set *motif_set;
    void *address;
} argument;

typedef struct call {
    int device;
    bool has_host_data; /* then it has no stream */
    void *stream;
    PyObject *allocate;   /* None, or from a size to an Array of scratch */
    Py_ssize_t own_bytes; /* up to this size the library's own scratch is used all the same */
    PyObject *join;       /* None, or what to call once the work is on the stream */
    cprim_queue *queue;
    cprim_options options;
    argument arguments[MAX_ARGUMENTS];
    PyObject *held; /* beside the loans among the arguments; or NULL */
} call;

typedef cprim_status invoker(call *c);

/* ---- Converters */

static int to_address(PyObject *object, void *address) {
    *(void **)address = PyLong_AsVoidPtr(object);
    return PyErr_Occurred() == NULL;
}

static int to_size(PyObject *object, void *size) {
    *(size_t *)size = PyLong_AsSize_t(object);
    return PyErr_Occurred() == NULL;
}

static int to_op(PyObject *object, void *op) {
    *(cprim_op *)op = (cprim_op)PyLong_AsLong(object);
    return PyErr_Occurred() == NULL;
}

static int to_queue(PyObject *object, void *result) {
    call *const c = result;
    c->options.size = sizeof c->options;
    PyObject *stream = NULL;
    if (!PyArg_ParseTuple(object, "iOOnO", &c->device, &stream, &c->allocate, &c->own_bytes,
                          &c->join)) {
        return 0;
    }
    c->has_host_data = stream == Py_None;
    return c->has_host_data || to_address(stream, (void *)&c->stream);
}

static int to_rows(PyObject *object, void *result) {
    cprim_rows *const rows = result;
    return PyArg_ParseTuple(object, "O&O&O&", to_view, &rows->items, to_view, &rows->begins,
                            to_view, &rows->ends);
}

static int to_keys(PyObject *object, void *keys) {
    *(cprim_keys **)keys = PyCapsule_GetPointer(object, KEYS);
    return *(cprim_keys **)keys != NULL;
}

static int to_motif(PyObject *object, void *motif) {
    *(const cprim_motif **)motif = PyCapsule_GetPointer(object, MOTIF);
    return *(const cprim_motif **)motif != NULL;
}

static int to_motif_set(PyObject *object, void *set) {
    *(cprim_motif_set **)set = PyCapsule_GetPointer(object, MOTIF_SET);
    return *(cprim_motif_set **)set != NULL;
}

/* ---- Running */

/* A new reference to what holds the scratch, or to None if the library is to use its own. */
static PyObject *find_scratch(call *c, invoker *invoke) {
    if (c->allocate == Py_None) {
        return Py_NewRef(Py_None);
    }
    size_t bytes = 0;
    c->options.scratch_needed = &bytes;
    const cprim_status status = invoke(c);
    c->options.scratch_needed = NULL;
    if (status != CPRIM_SUCCESS) {
        return raise_status(status);
    }
    if (bytes <= (size_t)c->own_bytes) {
        return Py_NewRef(Py_None);
    }
    PyObject *const scratch = PyObject_CallFunction(c->allocate, "K", (unsigned long long)bytes);
    cprim_out memory;
    if (scratch == NULL || !to_out(scratch, &memory)) {
        Py_XDECREF(scratch);
        return NULL;
    }
    c->options.scratch = memory.data;
    c->options.scratch_bytes = memory.count * cprim_type_size(memory.type);
    return scratch;
}

static bool hold_loans(cprim_queue *queue, PyObject *args) {
    const Py_ssize_t count = PyTuple_Size(args);
    bool held = true;
    for (Py_ssize_t i = 0; held && i < count; i++) {
        PyObject *const object = PyTuple_GetItem(args, i);
        if (PyTuple_CheckExact(object)) {
            held = hold_loans(queue, object);
        } else if (is_array(object) && ((const array *)object)->is_loan) {
            held = hold_object(queue, object);
        }
    }
    return held;
}

static bool run_on_queue(call *c, invoker *invoke, PyObject *args) {
    release_finished_holds();
    PyObject *const scratch = find_scratch(c, invoke);
    if (scratch == NULL) {
        return false;
    }
    PyThreadState *const thread = PyEval_SaveThread();
    const cprim_status status = invoke(c);
    PyEval_RestoreThread(thread);
    if (status != CPRIM_SUCCESS) {
        raise_status(status);
    }
    /* Its allocator lends it again only to later work on the same stream. */
    Py_DECREF(scratch);
    return status == CPRIM_SUCCESS && hold_loans(c->queue, args) &&
           (c->held == NULL || hold_object(c->queue, c->held));
}

static bool run_on_stream(call *c, invoker *invoke, PyObject *args) {
    cprim_context *const context = get_context();
    if (context == NULL) {
        return false;
    }
    const cprim_status status = cprim_queue_wrap(context, c->device, c->stream, &c->queue);
    if (status != CPRIM_SUCCESS) {
        raise_status(status);
        return false;
    }
    const bool ran = run_on_queue(c, invoke, args);
    cprim_queue_destroy(c->queue);
    return ran;
}

static bool is_pinned(const array *items) {
    cprim_location location;
    return items->size != 0 && cprim_platform_locate(items->data, &location) == hipSuccess &&
           location.kind == CPRIM_KIND_PINNED;
}

static bool has_pinned(PyObject *args) {
    const Py_ssize_t count = PyTuple_Size(args);
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *const object = PyTuple_GetItem(args, i);
        if (PyTuple_CheckExact(object) ? has_pinned(object)
                                       : is_array(object) && is_pinned((const array *)object)) {
            return true;
        }
    }
    return false;
}

static bool run_on_host_data(call *c, invoker *invoke, PyObject *args) {
    c->queue = get_host_queue(c->device);
    if (c->queue == NULL) {
        return false;
    }
    /* A copy on the null stream may still be filling pinned memory. */
    return (has_pinned(args) ? run_on_stream : run_on_queue)(c, invoke, args);
}

/* It also joins after a failure, whose exception is the one that is kept. */
static bool join(const call *c, bool ran) {
    PyObject *error[3];
    PyErr_Fetch(&error[0], &error[1], &error[2]);
    PyObject *const result = PyObject_CallNoArgs(c->join);
    Py_XDECREF(result);
    if (!ran) {
        PyErr_Restore(error[0], error[1], error[2]);
    }
    return ran && result != NULL;
}

static bool run(call *c, invoker *invoke, PyObject *args) {
    const bool ran = (c->has_host_data ? run_on_host_data : run_on_stream)(c, invoke, args);
    return c->join == Py_None ? ran : join(c, ran);
}

/* Defines a Python function. `format` and what follows it parse the arguments after the flags into
 * the call `c`, and `expression` makes the C call from them. */
#define DEFINE_CALL(name, expression, format, ...)                                                 \
    static cprim_status invoke_##name(call *c) {                                                   \
        return expression;                                                                         \
    }                                                                                              \
    static PyObject *name(PyObject *Py_UNUSED(module), PyObject *args) {                           \
        call *const c = &(call){0};                                                                \
        return PyArg_ParseTuple(args, "O&I" format, to_queue, c, &c->options.flags,                \
                                __VA_ARGS__) &&                                                    \
                       run(c, invoke_##name, args)                                                 \
                   ? Py_NewRef(Py_None)                                                            \
                   : NULL;                                                                         \
    }

#define CALL DEFINE_CALL
#include "bindings.inc"
#undef CALL

static cprim_status copy_to(call *c, const void *from, cprim_out to) {
    return cprim_memcpy(c->queue, to.data, from, to.count * cprim_type_size(to.type), &c->options);
}

DEFINE_CALL(copy, copy_to(c, c->arguments[0].address, c->arguments[1].out), "O&O&", to_address,
            &c->arguments[0].address, to_out, &c->arguments[1].out)

/* ---- Ordering and lifetimes */

static cprim_status invoke_finish(call *c) {
    return cprim_queue_finish(c->queue);
}

static PyObject *finish(PyObject *Py_UNUSED(module), PyObject *args) {
    call *const c = &(call){0};
    return PyArg_ParseTuple(args, "O&", to_queue, c) && run(c, invoke_finish, args)
               ? Py_NewRef(Py_None)
               : NULL;
}

static cprim_status invoke_nothing(call *Py_UNUSED(c)) {
    return CPRIM_SUCCESS;
}

static PyObject *hold(PyObject *Py_UNUSED(module), PyObject *args) {
    call *const c = &(call){0};
    return PyArg_ParseTuple(args, "O&O", to_queue, c, &c->held) && run(c, invoke_nothing, args)
               ? Py_NewRef(Py_None)
               : NULL;
}

/* ---- Handles */

static void destroy_keys(PyObject *capsule) {
    cprim_keys *const keys = PyCapsule_GetPointer(capsule, KEYS);
    if (!is_forked()) {
        PyThreadState *const thread = PyEval_SaveThread();
        cprim_keys_destroy(keys);
        PyEval_RestoreThread(thread);
    }
}

static cprim_status invoke_keys_create(call *c) {
    return cprim_keys_create(c->queue, c->arguments[0].rows, &c->arguments[1].keys, &c->options);
}

static PyObject *keys_create(PyObject *Py_UNUSED(module), PyObject *args) {
    call *const c = &(call){0};
    if (!PyArg_ParseTuple(args, "O&IO&", to_queue, c, &c->options.flags, to_rows,
                          &c->arguments[0].rows) ||
        !run(c, invoke_keys_create, args)) {
        return NULL;
    }
    cprim_keys *const keys = c->arguments[1].keys;
    PyObject *const capsule = PyCapsule_New(keys, KEYS, destroy_keys);
    if (capsule == NULL) {
        cprim_keys_destroy(keys);
    }
    return capsule;
}

static void destroy_motif(PyObject *capsule) {
    cprim_motif_destroy(PyCapsule_GetPointer(capsule, MOTIF));
}

static PyObject *motif_create(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *text = NULL;
    int syntax = 0;
    uint32_t mismatches = 0;
    if (!PyArg_ParseTuple(args, "yiI", &text, &syntax, &mismatches)) {
        return NULL;
    }
    cprim_motif *motif = NULL;
    const cprim_status status = cprim_motif_create(text, (cprim_syntax)syntax, mismatches, &motif);
    if (status != CPRIM_SUCCESS) {
        return raise_status(status);
    }
    size_t length = 0;
    cprim_motif_length(motif, &length);
    PyObject *const capsule = PyCapsule_New(motif, MOTIF, destroy_motif);
    if (capsule == NULL) {
        cprim_motif_destroy(motif);
    }
    return Py_BuildValue("Nn", capsule, (Py_ssize_t)length);
}

static void destroy_motif_set(PyObject *capsule) {
    cprim_motif_set *const set = PyCapsule_GetPointer(capsule, MOTIF_SET);
    if (!is_forked()) {
        PyThreadState *const thread = PyEval_SaveThread();
        cprim_motif_set_destroy(set);
        PyEval_RestoreThread(thread);
    }
}

static cprim_status invoke_motif_set_create(call *c) {
    return cprim_motif_set_create(c->queue, (cprim_motif *const *)c->arguments[0].address,
                                  c->arguments[1].size, &c->arguments[2].motif_set, &c->options);
}

static PyObject *motif_set_create(PyObject *Py_UNUSED(module), PyObject *args) {
    call *const c = &(call){0};
    PyObject *capsules = NULL;
    if (!PyArg_ParseTuple(args, "O&IO!", to_queue, c, &c->options.flags, &PyTuple_Type,
                          &capsules)) {
        return NULL;
    }
    const Py_ssize_t count = PyTuple_Size(capsules);
    cprim_motif **const motifs = (cprim_motif **)PyMem_Calloc((size_t)count, sizeof(cprim_motif *));
    if (motifs == NULL) {
        return PyErr_NoMemory();
    }
    bool are_motifs = true;
    for (Py_ssize_t i = 0; are_motifs && i < count; i++) {
        motifs[i] = PyCapsule_GetPointer(PyTuple_GetItem(capsules, i), MOTIF);
        are_motifs = motifs[i] != NULL;
    }
    c->arguments[0].address = (void *)motifs;
    c->arguments[1].size = (size_t)count;
    const bool is_made = are_motifs && run(c, invoke_motif_set_create, args);
    PyMem_Free((void *)motifs);
    cprim_motif_set *const set = c->arguments[2].motif_set;
    PyObject *const capsule = is_made ? PyCapsule_New(set, MOTIF_SET, destroy_motif_set) : NULL;
    if (capsule == NULL && set != NULL) {
        cprim_motif_set_destroy(set);
    }
    return capsule;
}

int add_calls(PyObject *module) {
#define FUNCTION(name) {#name, name, METH_VARARGS, NULL}
#define CALL(name, ...) FUNCTION(name),
    static PyMethodDef functions[] = {FUNCTION(keys_create),
                                      FUNCTION(motif_create),
                                      FUNCTION(motif_set_create),
                                      FUNCTION(copy),
                                      FUNCTION(finish),
                                      FUNCTION(hold),
#include "bindings.inc"
                                      {0}};
#undef CALL
#undef FUNCTION
    return PyModule_AddFunctions(module, functions);
}
