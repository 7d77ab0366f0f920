/* Keys to sort, and the plain stable sort that the calls are held to. */
#ifndef CPRIM_TESTS_SORT_KEYS_H
#define CPRIM_TESTS_SORT_KEYS_H

#include "device_wide/trial.h"

/* Between them, these take the radix sort down each of its ways. */
typedef enum spread {
    ODD,      /* limits, zeros and NaNs */
    UNIFORM,  /* one move, and ties that a thread puts in order */
    FEW,      /* buckets of equal keys */
    NARROW,   /* a digit that tells nothing, and a second count */
    PEELED,   /* only a few keys leave the bucket on each level */
    CLUSTERS, /* long runs of ties, and so a block's sort by all the bits */
    RISING,
    FALLING,
    EQUAL,
    SPREAD_COUNT
} spread;

column spread_keys(trial *self, spread kind, cprim_type type, size_t count);
/* The scalar, or by chance a tuple of it. It also chooses the trial's direction. */
cprim_type choose_keys(trial *self, cprim_type scalar);
/* Of any spread. */
column any_keys(trial *self, cprim_type type, size_t count);
/* The most keys that one block sorts. */
size_t range_keys(size_t item_bytes);
/* Near one of the sort's thresholds. */
size_t sort_size(trial *self, cprim_type type);

/* The U64 positions that a stable sort gives for each of the keys from `begin` up to `end`, in the
 * trial's direction. They are valid until the next call. */
column plain_order(const trial *self, column keys, size_t begin, size_t end);
/* Without an order, equal floats need not keep theirs. This leaves no two with different bits. */
void merge_equal_floats(column keys);

/* An output that the seed may leave out, and then gives no `bytes`. */
typedef struct optional_out {
    column wanted;
    cprim_out out;
} optional_out;
optional_out maybe_out(trial *self, cprim_type type, size_t count);
void expect_item(optional_out out, size_t i, column from, size_t j);
void expect_position(optional_out out, size_t i, uint64_t position);

/* An input and its output, which may be the same memory. `items` stays as it is. */
typedef struct moved {
    cprim_view input;
    optional_out output;
} moved;
moved moved_items(trial *self, column items, bool is_optional);

#endif
