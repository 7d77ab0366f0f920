/* rocPRIM's search, where the build has it. */
#ifndef CPRIM_BENCH_SEARCH_PEER_H
#define CPRIM_BENCH_SEARCH_PEER_H

#include "inputs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the peer is, or NULL if it is missing. */
extern const char *const peer_search_description;

/* `wide` takes 256 x 16 in place of the default 256 x 4. `position` is two words of device memory:
 * the answer, and the peer's scratch. */
hipError_t launch_peer_search(const search_case *search, bool wide, size_t *position);

#ifdef __cplusplus
}
#endif

#endif
