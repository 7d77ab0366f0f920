#include "runtime/predicate.h"

#include <inttypes.h>
#include <string.h>

static cprim_status check_items(const cprim_view *view, const char *name,
                                cprim_predicate_item wanted) {
    const size_t bytes = cprim_type_size(view->type);
    if (bytes != wanted.bytes) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "%s.type is %s, of %zu bytes, but the predicate reads %" PRIu32
                          "; use CPRIM_OPAQUE(sizeof(item)) for a struct",
                          name, cprim_name_type(view->type).text, bytes, wanted.bytes);
    }
    if (view->count > 0 && ((uintptr_t)view->data | (size_t)view->stride) % wanted.alignment != 0) {
        return cprim_fail(
            CPRIM_ERROR_INVALID_VALUE,
            "%s.data is %p and its stride %td; the predicate needs multiples of %" PRIu32, name,
            view->data, view->stride, wanted.alignment);
    }
    return CPRIM_SUCCESS;
}

static cprim_status check_origin(const cprim_predicate *predicate) {
    if (predicate->version != CPRIM_PREDICATE_VERSION) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options->predicate has layout %" PRIu32 " but this cprim needs %d; "
                          "rebuild it with the headers of cprim " CPRIM_VERSION,
                          predicate->version, CPRIM_PREDICATE_VERSION);
    }
    if (predicate->input.alignment == 0 || predicate->key.alignment == 0 ||
        predicate->search == NULL) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options->predicate is damaged; make it with CPRIM_PREDICATE");
    }
    if (strncmp(predicate->platform, cprim_platform(), sizeof predicate->platform) != 0) {
        return cprim_fail(
            CPRIM_ERROR_INVALID_VALUE,
            "options->predicate was compiled for %.8s but this cprim is for %s; use that compiler",
            predicate->platform, cprim_platform());
    }
    return CPRIM_SUCCESS;
}

static cprim_status check_data(const cprim_call *call) {
    const void *const data = call->options.predicate_data;
    cprim_memory_kind kind = CPRIM_KIND_DEVICE;
    if (data != NULL) {
        CPRIM_TRY(cprim_call_locate(call, "options->predicate_data", data, &kind));
    }
    if (kind == CPRIM_KIND_PAGEABLE) {
        return cprim_fail(
            CPRIM_ERROR_INVALID_VALUE,
            "options->predicate_data is %p, in pageable host memory; pass device or pinned memory",
            data);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_check_predicate(const cprim_call *call, const cprim_view *input,
                                   const char *input_name, const cprim_view *key,
                                   const char *key_name) {
    const cprim_options *const options = &call->options;
    if (options->compare != CPRIM_EQ ||
        (options->flags & (CPRIM_BITWISE | CPRIM_IGNORE_CASE)) != 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options has a predicate and also %s, which it replaces; leave one out",
                          options->compare != CPRIM_EQ            ? "compare"
                          : (options->flags & CPRIM_BITWISE) != 0 ? "CPRIM_BITWISE"
                                                                  : "CPRIM_IGNORE_CASE");
    }
    CPRIM_TRY(check_origin(options->predicate));
    CPRIM_TRY(check_items(input, input_name, options->predicate->input));
    CPRIM_TRY(check_items(key, key_name, options->predicate->key));
    return check_data(call);
}
