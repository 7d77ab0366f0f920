/* cprim: GPU primitives for C. This header includes the whole C API, and is its manual: here are
 * the rules, and in each header below are a family's calls.
 *
 *     cprim_context *context;
 *     cprim_queue *queue;
 *     size_t at;
 *     cprim_context_create(NULL, 0, &context);
 *     cprim_queue_create(context, 0, 0, &queue);
 *     cprim_search(queue, CPRIM_VIEW(text, n), CPRIM_VIEW("needle", 6), CPRIM_OUT(&at, 1), NULL);
 *
 * Rules for every call that takes options:
 *
 * Pointers. Each may be device (or managed), pinned or pageable host memory, as from malloc.
 *   - With device and pinned memory only, a call is asynchronous, reads nothing back, and can be
 *     captured in a graph.
 *   - A pageable input is copied before the call returns. Up to 1 KiB it travels by value: the
 *     call does not wait, and a graph keeps the bytes as they were. A larger one makes it wait.
 *     From 32 MiB on, up to 9 threads copy it through pinned memory that the context keeps.
 *   - A pageable output makes the call wait. Bytes that the call does not write keep their values.
 *   - Waiting, `after`, `done` and CPRIM_SYNCHRONOUS cannot be captured. They are refused with
 *     CPRIM_ERROR_UNSUPPORTED, and the capture stays valid.
 * Scratch. The queue borrows it from the context, and allocates nothing once warm. A call that
 *   must allocate may first free outgrown scratch, which waits for the device. A captured call
 *   gets scratch of its own, so its graph can replay on any stream, beside anything but itself.
 *   The graph keeps that scratch alive, and any set or index that it uses.
 * Sizes. All are 64-bit. An output type too narrow for the input's length is refused.
 * Bad arguments. They get a status, and a sentence from cprim_last_error; nothing is written. A
 *   count of zero is fine with any pointer.
 * Overlap. An output that overlaps an input or another output is INVALID_VALUE, unless the call
 *   says otherwise. It may lie between the items of a strided view, but not within the `extent`
 *   items of an indexed one. Scratch that you bring is held to the same rule.
 * Bounds. No byte outside your ranges is read or written, not even within an aligned word.
 * Threads. Any handle may be used from many threads at once, until one of them destroys it.
 *
 * A struct that starts with `size` may grow at its end. The library reads and writes only the
 * fields that both it and the caller know.
 *
 * The library never prints, aborts or exits (though some versions of HIP abort: see limits.md), and
 * leaves the current device as it found it. */
#ifndef CPRIM_H
#define CPRIM_H

#define CPRIM_VERSION "0.2.0"

#include <cprim/core.h> /* statuses, queues, views and options */

#include <cprim/copy.h>
#include <cprim/health.h>
#include <cprim/histogram.h>
#include <cprim/scan.h>
#include <cprim/search.h>
#include <cprim/select.h>
#include <cprim/shuffle.h>
#include <cprim/sort.h>
#include <cprim/sorted.h>
#include <cprim/transform.h>

#endif
