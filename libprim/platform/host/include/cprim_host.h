/* What tests can do to the `host` platform, and learn from it. Its settings are read once, from
 * the environment:
 *
 *   CPRIM_HOST_DEVICES  how many devices there are (1)
 *   CPRIM_HOST_WAVE     32 or 64 (64)
 *   CPRIM_HOST_SHUFFLE  a seed; unless 0, blocks, waves and lanes run in a shuffled order (0)
 *   CPRIM_HOST_BLOCKS   the most blocks of a kernel that would take one for each part of work; a
 *                       few make small inputs run the loops that otherwise need many GiB (2^22 - 1)
 *   CPRIM_HOST_OPENED   a file that gets a line with a device's number when the process opens it
 *   CPRIM_HOST_FAULTS   devices that are ill, such as "1:hang,2:wrong":
 *       wrong          copies from the device to the host have their first bit flipped
 *       hang           kernels never end
 *       abort          a kernel aborts the process, as a fault does before HIP 7
 *       fault          a kernel faults
 *       no-kernel      launches find no code for the device
 *       out-of-memory  allocations fail
 *
 * As in CUDA, a device is opened by selecting it, and by any call while it is current other than
 * one that only asks about devices. docs/internals/runtime.md lists what else `host` is strict
 * about. */
#ifndef CPRIM_HOST_H
#define CPRIM_HOST_H

#include <hip/hip_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Makes the n-th runtime call from now fail with `error`, counting from 1; 0 calls it off. A call
 * that frees something still frees it. */
void cprim_host_fail_call(uint64_t nth, hipError_t error);

/* From now on, as in HIP, nobody is told when a graph is gone. */
void cprim_host_hide_graph_ends(void);

typedef struct cprim_host_counters {
    uint64_t calls;        /* runtime calls */
    uint64_t allocations;  /* of device, managed and pinned memory */
    uint64_t live_bytes;   /* of those */
    uint64_t live_objects; /* allocations, streams, events and graphs */
    uint64_t loads;        /* by finished blocks, through cprim::detail::load */
    uint64_t selections;   /* of a device, with hipSetDevice */
} cprim_host_counters;
cprim_host_counters cprim_host_count(void);
/* Bit d is set once device d has been opened. */
uint64_t cprim_host_opened_devices(void);
/* The most shared memory that a compute unit would have needed to hold its share of a grid at once,
 * among the kernels that have ended since this was last asked. */
uint64_t cprim_host_take_shared_demand(void);
/* The bits that blocks have set in cprim_host_thread.marks, and ended, since this was last asked.
 */
uint32_t cprim_host_take_marks(void);
/* By hipMemcpy and its kin. */
uint64_t cprim_host_copied_bytes(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
