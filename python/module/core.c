/* cprim._core: arrays and constants. It does not link the library, so importing it loads no GPU
 * runtime. _core.pyi lists its names with their types. */
#include "array.h"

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
                     CONSTANT(DESCENDING),
                     CONSTANT(ADD),
                     CONSTANT(MIN),
                     CONSTANT(MAX),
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
    return PyModule_AddStringConstant(module, "VERSION", CPRIM_VERSION) != 0
               ? -1
               : PyModule_AddStringConstant(module, "PLATFORM", PLATFORM_NAME);
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "cprim._core", .m_size = -1};
    PyObject *module = create_module(&definition);
    if (module != NULL && (add_constants(module) != 0 || add_arrays(module) != 0)) {
        Py_CLEAR(module);
    }
    return module;
}
