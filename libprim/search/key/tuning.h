/* Tuning numbers for one key, chosen on NVIDIA Hopper. None of them changes a result. */
#ifndef CPRIM_SEARCH_KEY_TUNING_H
#define CPRIM_SEARCH_KEY_TUNING_H

enum {
    /* A lane verifies a key of up to this length by itself. */
    CPRIM_LANE_KEY_BYTES = 128,
    /* The steps of verifying that the filter can save up, and that emptying its queue costs. */
    CPRIM_FILTER_CREDIT = 20,
    CPRIM_QUEUE_STEPS = 5,
    CPRIM_SECOND_TRY_BYTES = 2048, /* with a longer key, a filter that fails costs more */
    CPRIM_FILTER_TILES = 3,        /* whose loads are in flight together */
    CPRIM_PREFETCH_TILES = 2,      /* how far ahead the other engines ask the cache for input */
    /* Hashing pauses once matches have been evenly spaced for that many tiles, and keys. */
    CPRIM_REPEAT_TILES = 2,
    CPRIM_REPEAT_KEYS = 8,
    /* For each compute unit. With a third, the kernels that hold tiles ahead would spill. */
    CPRIM_EQUALITY_BLOCKS = 2,

    /* The direct engine takes up to these many input items and scalars of key. */
    CPRIM_DIRECT_ITEMS = 1024 * 1024,
    CPRIM_DIRECT_KEY_SCALARS = 16,
    CPRIM_DIRECT_THREADS = 1024,
    CPRIM_DIRECT_STARTS = 4, /* for each thread */

    /* find_all lists a key of up to this length in one pass, and a block takes that much input at a
     * time. */
    CPRIM_SHORT_KEY_BYTES = 8,
    CPRIM_SHORT_KEY_BATCH_BYTES = 64 * 1024,
    CPRIM_SHORT_KEY_THREADS = 128,
    CPRIM_SHORT_KEY_BLOCKS = 8, /* for each compute unit, if its shared memory allows */
    CPRIM_SHORT_KEY_SHARED_BYTES = 17 * 1024,

    /* A key is long from here on, if it is also a third of a wave's share of the input. */
    CPRIM_LONG_KEY_BYTES = 16 * 1024,

    CPRIM_SKIP_KEY_BYTES = 128, /* probes any closer would touch most of the memory anyway */
    CPRIM_SKIP_INPUT_KEYS = 64, /* one block verifies, so the input must dwarf the key */
    CPRIM_SKIP_THREADS = 768,
    CPRIM_SKIP_GRAMS = 4096,
    /* With a table that is quick to build, two small blocks share a compute unit, so that a
       candidate holds up fewer probes. */
    CPRIM_SKIP_SPLIT_GRAMS = 1024,
    /* Below this much input for each compute unit, reading all of it costs less than one more
       launch. */
    CPRIM_SKIP_BYTES_PER_UNIT = 128 * 1024,
    /* Verifying a candidate that no filter has brought into the cache costs about as much as
     * filtering this many bytes. */
    CPRIM_SKIP_CANDIDATE_BYTES = 128 * 1024,
};

#endif
