/* A built-in comparison, as kernels need it. */
#ifndef CPRIM_RUNTIME_COMPARISON_H
#define CPRIM_RUNTIME_COMPARISON_H

#include "runtime/options.h"
#include "runtime/view.h"

/* How an input item can stand to a key item. A comparison is the set that it accepts. */
enum {
    CPRIM_LESS = 1,
    CPRIM_EQUAL = 2,
    CPRIM_GREATER = 4,
    CPRIM_UNORDERED = 8 /* a NaN */
};

enum { CPRIM_TAKES_COMPARISON = CPRIM_TAKES_COMPARE | CPRIM_BITWISE | CPRIM_IGNORE_CASE };

typedef struct cprim_comparison {
    cprim_number_format format; /* all zero where equality is equality of bits */
    cprim_number_format each;   /* for floats: `format`, in every scalar of 8 bytes */
    uint32_t item_bytes, scalar_bytes, fields;
    uint32_t accepted; /* relations */
    bool is_order, fold_case;
} cprim_comparison;

/* Refuses flags that do not go with the comparison or the type. */
cprim_status cprim_describe_comparison(const cprim_options *options, cprim_type type,
                                       cprim_comparison *comparison);

#endif
