/* Every order is the unsigned order of keys, which kernels compute from a scalar's bits as they
 * need them. So memory always holds the caller's own bits. */
#ifndef CPRIM_SORT_KEY_ORDER_H
#define CPRIM_SORT_KEY_ORDER_H

#include "runtime/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cprim_key_order {
    uint32_t bytes; /* of a scalar */
    uint32_t fields;
    bool is_float;
    uint64_t flip; /* the last step: it reverses the order, and turns an integer's sign */

    /* For floats, whose keys count up from -infinity. The negative NaNs wrap around to the end. */
    uint64_t sign, mask;
    uint64_t negative_base; /* from which a negative float's bits are taken */
    uint64_t positive_base; /* to which the others' are added */
    uint64_t highest;       /* NaNs are cut down to this */
} cprim_key_order;

/* Without `has_ties`, no two floats have the same key. Even a sort that is not stable then gives
 * the same bits on each run. */
cprim_key_order cprim_key_order_of(cprim_type type, bool is_descending, bool has_ties);

#ifdef __cplusplus
}
#endif

#endif
