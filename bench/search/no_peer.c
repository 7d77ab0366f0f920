#include "peer.h"

const char *const peer_search_description = NULL;

/* NOLINTNEXTLINE(readability-non-const-parameter): a real peer writes it */
hipError_t launch_peer_search(const search_case *search, bool wide, size_t *position) {
    (void)search;
    (void)wide;
    (void)position;
    return hipErrorNotSupported;
}
