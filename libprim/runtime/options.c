#include "runtime/options.h"

#include <inttypes.h>
#include <string.h>

/* No later struct will be this large, so such a size is garbage, and is not worth reading. */
enum { LARGEST_OPTIONS = 4096, KNOWN_FLAGS = 0x3f };

cprim_status cprim_refuse_unknown_options(const void *given, size_t known_size, size_t size) {
    for (size_t i = known_size; i < size; i++) {
        if (((const unsigned char *)given)[i] != 0) {
            return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                              "options sets byte %zu, which cprim " CPRIM_VERSION
                              " does not know; link a newer cprim",
                              i);
        }
    }
    return CPRIM_SUCCESS;
}

static cprim_status copy_known_part(const cprim_options *given, cprim_options *options) {
    const size_t size = given->size;
    if (size == 0 || size > LARGEST_OPTIONS ||
        (size < sizeof *options && size % _Alignof(cprim_options) != 0)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options->size is %zu; start from CPRIM_OPTIONS_INIT", size);
    }
    memcpy(options, given, size < sizeof *options ? size : sizeof *options);
    return cprim_refuse_unknown_options(given, sizeof *options, size);
}

static cprim_status check_taken(const cprim_options *options, uint32_t takes) {
    static const struct {
        uint32_t bit;
        const char *name;
    } names[] = {{CPRIM_BITWISE, "CPRIM_BITWISE"},
                 {CPRIM_IGNORE_CASE, "CPRIM_IGNORE_CASE"},
                 {CPRIM_NON_OVERLAPPING, "CPRIM_NON_OVERLAPPING"},
                 {CPRIM_DESCENDING, "CPRIM_DESCENDING"},
                 {CPRIM_MINUS_ONE, "CPRIM_MINUS_ONE"},
                 {CPRIM_TAKES_COMPARE, "compare"},
                 {CPRIM_TAKES_PREDICATE, "a predicate"},
                 {CPRIM_TAKES_INDEX, "an index"}};
    const uint32_t used = options->flags |
                          (options->compare != CPRIM_EQ ? CPRIM_TAKES_COMPARE : 0U) |
                          (options->predicate != NULL ? CPRIM_TAKES_PREDICATE : 0U) |
                          (options->index != NULL ? CPRIM_TAKES_INDEX : 0U);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if ((used & ~takes & names[i].bit) != 0) {
            return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                              "options has %s, which this call does not take; leave it out",
                              names[i].name);
        }
    }
    return CPRIM_SUCCESS;
}

static cprim_status check_after(const cprim_options *options) {
    if (options->after == NULL && options->after_count != 0) {
        return cprim_fail(CPRIM_ERROR_NULL_POINTER,
                          "options->after is NULL but after_count is %zu; pass the events",
                          options->after_count);
    }
    for (size_t i = 0; i < options->after_count; i++) {
        if (options->after[i] == NULL) {
            return cprim_fail(CPRIM_ERROR_NULL_HANDLE, "options->after[%zu] is NULL; leave it out",
                              i);
        }
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_read_options(const cprim_options *given, uint32_t takes,
                                cprim_options *options) {
    *options = (cprim_options)CPRIM_OPTIONS_INIT;
    if (given == NULL) {
        return CPRIM_SUCCESS;
    }
    CPRIM_TRY(copy_known_part(given, options));
    if ((unsigned)options->compare > CPRIM_GE) {
        return cprim_fail(CPRIM_ERROR_INVALID_ENUM,
                          "options->compare is %d; use CPRIM_EQ, NE, LT, LE, GT or GE",
                          (int)options->compare);
    }
    if (options->flags > KNOWN_FLAGS) {
        return cprim_fail(CPRIM_ERROR_INVALID_ENUM,
                          "options->flags has the unknown bits 0x%" PRIx32 "; clear them",
                          options->flags & ~(uint32_t)KNOWN_FLAGS);
    }
    CPRIM_TRY(check_taken(options, takes));
    return check_after(options);
}
