/* Search's tuning numbers, chosen on NVIDIA Hopper. None of them changes a result. */
#ifndef CPRIM_SEARCH_TUNING_H
#define CPRIM_SEARCH_TUNING_H

enum {
    /* A wave reads a tile at a time: this many bytes for each lane, from a cache line on. */
    CPRIM_LANE_BYTES = 32,
    CPRIM_LINE_BYTES = 128,
    /* A short segment lets an early match end the search early. One of several keys pays for the
     * key's length of input that it must read ahead. */
    CPRIM_SEGMENT_BYTES = 64 * 1024,
    CPRIM_SEGMENT_KEYS = 8,

    /* A lane verifies a key of up to this length by itself. */
    CPRIM_LANE_KEY_BYTES = 128,
    /* The steps of verifying that the scan can save up, and that emptying its queue costs. */
    CPRIM_SCAN_CREDIT = 20,
    CPRIM_QUEUE_STEPS = 5,
    CPRIM_SECOND_TRY_BYTES = 2048, /* with a longer key, a scan that fails costs more */
    CPRIM_SCAN_TILES = 3,          /* whose loads are in flight together */
    CPRIM_PREFETCH_TILES = 2,      /* how far ahead the other engines ask the cache for input */
    /* For each compute unit. With a third, the kernels that hold tiles ahead would spill. */
    CPRIM_EQUALITY_BLOCKS = 2,

    /* The direct engine takes up to these many input items and scalars of key. */
    CPRIM_DIRECT_ITEMS = 1024 * 1024,
    CPRIM_DIRECT_KEY_SCALARS = 16,
    CPRIM_DIRECT_THREADS = 1024,
    CPRIM_DIRECT_STARTS = 4, /* for each thread */

    /* A key is long from here on, if it is also a third of a wave's share of the input. */
    CPRIM_LONG_KEY_BYTES = 16 * 1024,

    CPRIM_SKIP_KEY_BYTES = 128, /* probes any closer would touch most of the memory anyway */
    CPRIM_SKIP_INPUT_KEYS = 64, /* one block verifies, so the input must dwarf the key */
    CPRIM_SKIP_THREADS = 768,
    CPRIM_SKIP_GRAMS = 4096,
    /* With a table that is quick to build, two small blocks share a compute unit, so that a
       candidate holds up fewer probes. */
    CPRIM_SKIP_SPLIT_GRAMS = 1024,
    /* Below this much input for each compute unit, a scan costs less than one more launch. */
    CPRIM_SKIP_BYTES_PER_UNIT = 128 * 1024,
    /* Verifying a candidate that no scan has brought into the cache costs about as much as
     * scanning this many bytes. */
    CPRIM_SKIP_CANDIDATE_BYTES = 128 * 1024,

    /* Rows up to this size share a wave. */
    CPRIM_SHORT_ROW_BYTES = 8192,

    /* search_n, find_first_of and adjacent_find. One block fills a compute unit, so each unit
     * builds a set's table once. */
    CPRIM_ITEM_THREADS = 1024,
    CPRIM_LANE_ITEMS = 4,      /* in a tile that is not packed */
    CPRIM_STEP_TILES = 2,      /* whose loads are in flight together */
    CPRIM_LISTED_MEMBERS = 16, /* a larger set gets a hash table */

    /* Longer segments need less scratch, but one thread walks each. A multiple of 32. */
    CPRIM_GREEDY_SEGMENT_GAPS = 512,
    CPRIM_GREEDY_FAN_OUT = 32
};

#endif
