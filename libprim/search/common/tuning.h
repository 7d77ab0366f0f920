/* Tuning numbers that the searches share, chosen on NVIDIA Hopper. None of them changes a result.
 */
#ifndef CPRIM_SEARCH_COMMON_TUNING_H
#define CPRIM_SEARCH_COMMON_TUNING_H

enum {
    /* A wave reads a tile at a time: this many bytes for each lane, from a cache line on. */
    CPRIM_LANE_BYTES = 32,
    CPRIM_LINE_BYTES = 128,
    /* A short segment lets an early match end the search early. One of several keys pays for the
     * key's length of input that it must read ahead. */
    CPRIM_SEGMENT_BYTES = 64 * 1024,
    CPRIM_SEGMENT_KEYS = 8,

    /* Longer segments need less scratch, but one thread walks each. */
    CPRIM_GREEDY_SEGMENT_GAPS = 128,
    CPRIM_GREEDY_LEAST_SEGMENT = 2048, /* starts; with fewer, the tree costs more than the walks */
    CPRIM_GREEDY_FAN_OUT = 32
};

#endif
