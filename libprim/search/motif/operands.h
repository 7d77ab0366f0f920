/* Operands that the searches for one motif and for a set have in common. */
#ifndef CPRIM_SEARCH_MOTIF_OPERANDS_H
#define CPRIM_SEARCH_MOTIF_OPERANDS_H

#include "search/common/stream.h"

/* Packed bytes, which may be streamed. */
cprim_status cprim_call_motif_input(cprim_call *call, cprim_pattern_search *search);
/* An output with room for that many counts up to `largest`. */
cprim_status cprim_check_mismatches(const cprim_out *mismatches, size_t room, uint32_t largest);

#endif
