/* Sort, top-k and merge. <cprim.h> has the rules.
 *
 * Keys are scalars or tuples. They come in the order that the sorted searches expect: -0 equals +0,
 * and all NaNs are equal and last. CPRIM_DESCENDING reverses it. Equal keys stay in their order, in
 * both directions, and every key keeps its bits. No input takes quadratic time. */
#ifndef CPRIM_SORT_H
#define CPRIM_SORT_H

#include <cprim/core.h>

CPRIM_BEGIN_API

/* ---- Sort ------------------------------------------------------------------------------------
 * An output of keys or values may be that input itself, if it is packed. A call that is refused, or
 * cannot get its scratch, leaves it as it was.
 *
 * Scratch is at most 1.25 times the keys and the values or order, plus 32 bytes a row, plus 16 MiB.
 * Tuples add two positions for each key. With no output for the keys, scratch stands in for that
 * too. */

/* `order` gets the position that each key had. Both outputs are optional. Without `order`, zeros
 * and NaNs may be ordered by their bits among themselves.
 *
 *     keys {30, 10, 30, 20}                     sorted {10, 20, 30, 30}, order {1, 3, 0, 2}
 *     the same with CPRIM_DESCENDING            sorted {30, 30, 20, 10}, order {0, 2, 3, 1} */
cprim_status cprim_sort(cprim_queue *queue, cprim_view keys, cprim_out sorted, cprim_out order,
                        const cprim_options *options);
/* Each value, of any type, goes with its key. `sorted_keys` is optional.
 *
 *     keys {2, 1, 2}, values "abc"              sorted_keys {1, 2, 2}, sorted_values "bac" */
cprim_status cprim_sort_pairs(cprim_queue *queue, cprim_view keys, cprim_view values,
                              cprim_out sorted_keys, cprim_out sorted_values,
                              const cprim_options *options);
/* cprim_sort for each row, into the same places of the outputs, which are as long as keys.items.
 * `order` counts from the row's start. Places in no row keep their values. Rows that overlap give
 * results that mean nothing, but nothing is written outside the outputs.
 *
 *     rows {9, 4} and {7, 8, 5}                 sorted {4, 9, 5, 7, 8}, order {1, 0, 2, 0, 1} */
cprim_status cprim_sort_rows(cprim_queue *queue, cprim_rows keys, cprim_out sorted, cprim_out order,
                             const cprim_options *options);

/* ---- Top-k -----------------------------------------------------------------------------------
 * Both outputs are optional. With fewer than k keys, the positions left over are all ones, and the
 * items left over keep their values. For k up to 1,000, scratch is at most a 30th of the keys'
 * bytes, plus 16 MiB. */

/* The first k items and positions that cprim_sort would give: the smallest, or with
 * CPRIM_DESCENDING the largest. With k = 1 it is argmin or argmax.
 *
 *     keys {5, 9, 2, 9}, k 3, CPRIM_DESCENDING  items {9, 9, 5}, positions {1, 3, 0} */
cprim_status cprim_top_k(cprim_queue *queue, cprim_view keys, size_t k, cprim_out items,
                         cprim_out positions, const cprim_options *options);
/* The same with k places for each row. Positions count from the row's start. Rows may overlap.
 *
 *     rows {8, 3, 6} and {4}, k 2               items {3, 6, 4, untouched}, positions {1, 2, 0, -1}
 */
cprim_status cprim_top_k_rows(cprim_queue *queue, cprim_rows keys, size_t k, cprim_out items,
                              cprim_out positions, const cprim_options *options);

/* ---- Merge */

/* What cprim_sort would give for `a` followed by `b`, where each is sorted already. Both outputs
 * are optional, and need memory of their own. If an input is not sorted the results mean nothing,
 * but nothing is written outside the outputs.
 *
 *     a {1, 4}, b {2, 4, 7}                     merged {1, 2, 4, 4, 7}, order {0, 2, 1, 3, 4} */
cprim_status cprim_merge(cprim_queue *queue, cprim_view a, cprim_view b, cprim_out merged,
                         cprim_out order, const cprim_options *options);

CPRIM_END_API

#endif
