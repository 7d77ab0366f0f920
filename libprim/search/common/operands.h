/* Operands that several of search's calls have. */
#ifndef CPRIM_SEARCH_COMMON_OPERANDS_H
#define CPRIM_SEARCH_COMMON_OPERANDS_H

#include "runtime/call.h"

/* Room for the first matches in `items` items. It is cut to the `most` that there can be. */
cprim_status cprim_call_match_positions(cprim_call *call, cprim_out *positions, size_t items,
                                        size_t most);
/* For a set of keys or motifs that is on `device`. */
cprim_status cprim_check_set_device(const cprim_call *call, const char *name, int device);

#endif
