/* Device memory that may have several owners: a block of scratch, a set of keys or an index, and
 * the graphs that use it. The last to let go frees it.
 *
 * A graph ends on a thread that may not call the runtime. If it is the last owner, the memory is
 * abandoned, and waits for the next cprim_free_abandoned. */
#ifndef CPRIM_RUNTIME_ALLOCATION_H
#define CPRIM_RUNTIME_ALLOCATION_H

#include "runtime/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cprim_allocation cprim_allocation;

/* The first three need the device to be current. */

/* The caller is the one owner. */
hipError_t cprim_allocation_create(int device, size_t bytes, cprim_allocation **allocation);
/* Also frees what is abandoned on the device. Freeing waits for the device, and so for all the work
 * that uses the memory. NULL is fine. */
hipError_t cprim_allocation_release(cprim_allocation *allocation);
/* Frees the memory whoever owns it. They must still let go. */
void cprim_allocation_revoke(cprim_allocation *allocation);

/* cprim_allocation_release, whichever device is current. */
hipError_t cprim_allocation_release_on(int device, cprim_allocation *allocation);

void *cprim_allocation_memory(const cprim_allocation *allocation);
size_t cprim_allocation_bytes(const cprim_allocation *allocation);
bool cprim_allocation_is_shared(const cprim_allocation *allocation);
void cprim_allocation_retain(cprim_allocation *allocation);
/* Makes an owner of the graph that `stream` is capturing. NotSupported if the runtime does not say
 * when a graph ends. */
hipError_t cprim_allocation_give_to_graph(cprim_allocation *allocation, hipStream_t stream);
/* In the whole process. While this stays the same, no graph has let go of anything. */
uint64_t cprim_graphs_ended(void);

bool cprim_has_abandoned(int device);
/* Returns the bytes. */
size_t cprim_free_abandoned(int device);

#ifdef __cplusplus
}
#endif

#endif
