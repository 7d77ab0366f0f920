/* memcpy, memset and their kin. <cprim.h> has the rules. */
#ifndef CPRIM_COPY_H
#define CPRIM_COPY_H

#include <cprim/core.h>

CPRIM_BEGIN_API

/* ---- Copy and fill: any alignment, any direction ---------------------------------------------
 * The first three also take memory of other devices. For your own kernels, see
 * <cprim/device.hpp>. A call that names no scratch takes at most a few KiB, for small inputs in
 * pageable memory. */

/* Like memcpy. Overlap is INVALID_VALUE. */
cprim_status cprim_memcpy(cprim_queue *queue, void *to, const void *from, size_t bytes,
                          const cprim_options *options);
/* Like memmove: the ranges may overlap. Takes up to 16 MiB of scratch. Ranges less than 16 MiB
 * apart go through that, so each byte moves twice. */
cprim_status cprim_memmove(cprim_queue *queue, void *to, const void *from, size_t bytes,
                           const cprim_options *options);
/* Copies `rows` rows of `row_bytes`. A pitch is the bytes from one row's start to the next; with
 * several rows it is at least row_bytes. The bytes between rows are not touched, so the two sides
 * may interleave, but a byte that is in both is INVALID_VALUE.
 *
 *     from "ab.cd.ef", from_pitch 3, to_pitch 2, row_bytes 2, rows 3     to "abcdef" */
cprim_status cprim_memcpy_2d(cprim_queue *queue, void *to, size_t to_pitch, const void *from,
                             size_t from_pitch, size_t row_bytes, size_t rows,
                             const cprim_options *options);
/* Like memset: every byte becomes (unsigned char)byte. */
cprim_status cprim_memset(cprim_queue *queue, void *to, int byte, size_t bytes,
                          const cprim_options *options);
/* Writes a pattern of any length `repeats` times.
 *
 *     pattern {1, 2, 3}, repeats 2              to {1, 2, 3, 1, 2, 3} */
cprim_status cprim_fill(cprim_queue *queue, void *to, const void *pattern, size_t pattern_bytes,
                        size_t repeats, const cprim_options *options);

/* Copies, or sets, bytes.count buffers: buffer i is bytes[i] bytes at to[i] and from[i]. The work
 * is balanced on the device, whatever the mix of sizes, with scratch of a few KiB plus at most 8
 * bytes a buffer.
 *   - The buffers are in device or pinned memory. The three arrays may be anywhere; a graph
 *     reads those in device or pinned memory afresh at each replay.
 *   - `bytes` is U32, I32, U64 or I64. A size of 0 or less skips the buffer, whatever its pointers.
 *   - Sources may overlap each other. A destination must overlap no other buffer, nor the arrays.
 *     That is not checked.
 * The host does not read arrays in device or pinned memory, so a bad buffer faults on the device.
 * Only if `bytes` and an array of pointers are pageable is a NULL among them refused, and so is a
 * first buffer in the wrong kind of memory. */
cprim_status cprim_memcpy_batch(cprim_queue *queue, void *const *to, const void *const *from,
                                cprim_view bytes, const cprim_options *options);
cprim_status cprim_memset_batch(cprim_queue *queue, void *const *to, int byte, cprim_view bytes,
                                const cprim_options *options);

CPRIM_END_API

#endif
