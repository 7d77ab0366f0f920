/* Tuning numbers for many keys, chosen on NVIDIA Hopper. None of them changes a result. */
#ifndef CPRIM_SEARCH_KEYS_TUNING_H
#define CPRIM_SEARCH_KEYS_TUNING_H

enum {
    CPRIM_FILTER_THREADS = 512,
    CPRIM_FILTER_BLOCKS = 2, /* for each compute unit, if its shared memory allows */
    CPRIM_KEY_THREADS = 256,
    CPRIM_KEY_BLOCKS = 5,
    /* One thread reads a segment, so a stretch that is full of candidates takes that long. */
    CPRIM_KEY_SEGMENT_BYTES = 256,
    CPRIM_KEY_HISTOGRAM_SLOTS = 1024,
    CPRIM_REFILL_SHARE = 4, /* lanes get new segments once one in this many is idle */
    CPRIM_STEP_MOVES = 5,   /* most words take no more; a lane that needs more holds up no other */
    /* Without overlap, the input is taken in this many chunks, within these bounds on their starts.
     */
    CPRIM_KEY_CHUNKS = 2,
    CPRIM_LEAST_CHUNK_STARTS_PER_UNIT = 32 * 1024,
    CPRIM_MOST_CHUNK_STARTS = 1 << 29,
    CPRIM_TREE_STRETCHES = 8
};

#endif
