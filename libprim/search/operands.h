/* The checks of operands that several of search's calls have. Each takes the operand's name. */
#ifndef CPRIM_SEARCH_OPERANDS_H
#define CPRIM_SEARCH_OPERANDS_H

#include "runtime/call.h"

typedef struct cprim_row_names {
    const char *items, *begins, *ends;
} cprim_row_names;
#define CPRIM_ROW_NAMES(rows) ((cprim_row_names){rows ".items", rows ".begins", rows ".ends"})

/* cprim_call_input for all three views. */
cprim_status cprim_call_rows(cprim_call *call, cprim_rows *rows, cprim_row_names names);
/* Room for the first matches in `items` items. It is cut to the `most` that there can be. */
cprim_status cprim_call_match_positions(cprim_call *call, cprim_out *positions, size_t items,
                                        size_t most);

#endif
