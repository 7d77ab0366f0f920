#ifndef CPRIM_RUNTIME_PREDICATE_H
#define CPRIM_RUNTIME_PREDICATE_H

#include "runtime/call.h"

#include <cprim/detail/predicate.h>

/* Checks the call's predicate and its data, and that it can read these two views. */
cprim_status cprim_check_predicate(const cprim_call *call, const cprim_view *input,
                                   const char *input_name, const cprim_view *key,
                                   const char *key_name);

#endif
