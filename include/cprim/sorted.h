/* Search in sorted items. <cprim.h> has the rules. */
#ifndef CPRIM_SORTED_H
#define CPRIM_SORTED_H

#include <cprim/core.h>

CPRIM_BEGIN_API

/* ---- Sorted search: one result for each of `values` ------------------------------------------
 * `sorted` is in ascending order, or with CPRIM_DESCENDING in exactly the reverse. Floats are in
 * NumPy's order: -0 equals +0, and all NaNs are equal and come last (first, if descending). The
 * values have the same type, in any order. If `sorted` is not sorted the results mean nothing, but
 * positions still lie from 0 to sorted.count.
 *
 * A call with many values builds a search tree in scratch, of at most 257 MiB: about a byte for
 * each value, two for 8-byte scalars, and a quarter of an item for tuples. The search is fastest in
 * fewer than 2^32 packed scalars of 4 or 8 bytes, aligned to 16 bytes.
 *
 *     sorted {10, 20, 20, 30}    value   5   20   25   40
 *                                lower   0    1    3    4
 *                                upper   0    3    3    4
 *                                found   0    1    0    0 */

/* The first position whose item does not come before the value, like numpy.searchsorted. */
cprim_status cprim_lower_bound(cprim_queue *queue, cprim_view sorted, cprim_view values,
                               cprim_out positions, const cprim_options *options);
/* The first position whose item comes after the value, like searchsorted with side="right". */
cprim_status cprim_upper_bound(cprim_queue *queue, cprim_view sorted, cprim_view values,
                               cprim_out positions, const cprim_options *options);
/* Both bounds: the items equal to value i are those from lower[i] up to upper[i]. */
cprim_status cprim_equal_range(cprim_queue *queue, cprim_view sorted, cprim_view values,
                               cprim_out lower, cprim_out upper, const cprim_options *options);
/* Whether any item equals the value. `found` is U8: 1 or 0. */
cprim_status cprim_binary_search(cprim_queue *queue, cprim_view sorted, cprim_view values,
                                 cprim_out found, const cprim_options *options);

/* Builds a search tree once, for any number of later searches on the queue's device:
 *
 *     cprim_index *index;
 *     cprim_index_create(queue, sorted, &index, NULL);
 *     options.index = index;
 *     cprim_lower_bound(queue, sorted, values, positions, &options);
 *
 * It takes device memory of at most a quarter of the items' size, and may outlive the queue and the
 * context. It remembers its view and order, and is refused with any other. It cannot tell that the
 * items have changed: make a new one then, or results mean nothing, though they stay in range. It
 * pays where one array is searched again and again, by thousands of values or more at a time.
 *
 * The build is asynchronous, and searches on any queue come after it; capturing one waits for it. A
 * captured build, like any captured call, runs whenever its graph does, and so follows the items. A
 * failure and a scratch query give NULL. */
cprim_status cprim_index_create(cprim_queue *queue, cprim_view sorted, cprim_index **index,
                                const cprim_options *options);
/* Safe while calls and graphs still use it. It may wait for the device. NULL is fine. */
cprim_status cprim_index_destroy(cprim_index *index);

CPRIM_END_API

#endif
