/* The tuning numbers of search_n, find_first_of and adjacent_find. None changes a result. */
#ifndef CPRIM_LOCATE_TUNING_H
#define CPRIM_LOCATE_TUNING_H

enum {
    /* One block fills a compute unit, so each unit builds a set's table once. */
    CPRIM_SWEEP_THREADS = 1024,

    /* A lane's share of a row: a whole sector of packed items, or this many of any others. */
    CPRIM_LANE_BYTES = 32,
    CPRIM_LANE_ITEMS = 4,
    CPRIM_STEP_ROWS = 2, /* whose loads are in flight together */
    /* A wave asks whether it is overtaken once in this many steps, which make a short segment. */
    CPRIM_SEGMENT_STEPS = 4,
    CPRIM_LINE_BYTES = 128, /* packed rows start on a cache line */

    /* Segments overlap if that costs no more than one part in this many. */
    CPRIM_OVERLAP_SHARE = 16,
    /* Otherwise each launch covers this many times what the earlier ones did. */
    CPRIM_SWEEP_GROWTH = 7,

    /* One hash in a hundred spreads this many members over 32 slots. */
    CPRIM_FEW_MEMBERS = 16,
    CPRIM_SET_FILTER_LOG_WORDS = 13 /* 32 KiB of shared memory */
};

#endif
