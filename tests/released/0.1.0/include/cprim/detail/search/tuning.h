/* Search's tuning numbers, chosen on NVIDIA Hopper. None of them changes a result. */
#ifndef CPRIM_DETAIL_SEARCH_TUNING_H
#define CPRIM_DETAIL_SEARCH_TUNING_H

enum {
    /* Threads that stay on one compute unit, at 80 registers each. With 64 the kernels spill, and
     * the streaming input evicts what they spilt from the cache. */
    CPRIM_RESIDENT_THREADS = 768,

    /* A team confirms one candidate at a time, so it should be about as wide as the key is long:
     * one wave, then these. */
    CPRIM_MEDIUM_TEAM = 256,
    CPRIM_MEDIUM_TEAM_KEY_CELLS = 1024,
    CPRIM_LARGE_TEAM = 768,
    CPRIM_LARGE_TEAM_KEY_CELLS = 16384,
    /* Outside equality few candidates reach the body, so keys count as this much shorter. */
    CPRIM_RARE_BODY_DISCOUNT = 8,
    /* Teams of one wave share a block, because a grid of fewer blocks starts and ends sooner. */
    CPRIM_BLOCK_TEAMS = 8,

    /* A cell is what a thread compares at once: 16 bytes of packed items, or else one item. A lane
     * compares a short key by itself, and a few cells of a longer one. */
    CPRIM_CELL_BYTES = 16,
    CPRIM_SHORT_KEY_CELLS = 32,
    CPRIM_UNMETERED_KEY_CELLS = 16, /* on a longer key, Two-Way is the faster in the worst case */
    CPRIM_HEAD_CELLS = 8,
    CPRIM_CELLS_IN_FLIGHT = 2,
    CPRIM_FEW_CANDIDATES = 8, /* lanes of a wave that have any */
    CPRIM_MANY_CANDIDATES = 24,
    CPRIM_THINNING_SAMPLES = 12,

    /* A team's budget for confirming: this many keys, and this many times the input that it has
     * covered and a few tiles more. */
    CPRIM_BUDGET_KEYS = 3,
    CPRIM_BUDGET_RATE = 4,
    CPRIM_BUDGET_ADVANCE_TILES = 4,
    /* Each team may compare whole keys, so there are at most this many for each key's length of
     * input. */
    CPRIM_TEAMS_PER_KEY = 2,

    /* Thousands of teams read the one frontier, so after the first rounds they do it sparingly. */
    CPRIM_POLL_INTERVAL = 8,
    CPRIM_LEARNING_INTERVAL = 8,

    CPRIM_SCAN_CHUNKS = 4, /* 16-byte loads in flight for each thread */
    CPRIM_TILE_ITEMS = 16, /* for each thread of the general and Two-Way kernels */
    /* An order is filtered by the hardest of the key's first items: they lie close together, so a
     * candidate's other loads hit the cache. At most a wave. */
    CPRIM_HARDEST_OF_ITEMS = 32,

    /* The plain kernel takes up to these many input items and scalars of key. */
    CPRIM_PLAIN_ITEMS = 512 * 1024,
    CPRIM_PLAIN_KEY_SCALARS = 16,
    CPRIM_PLAIN_THREADS = 1024,
    CPRIM_PLAIN_STARTS = 4, /* for each thread */

    CPRIM_SKIP_KEY_BYTES = 128, /* probes any closer would touch most of the memory anyway */
    CPRIM_SKIP_THREADS = 768,
    CPRIM_SKIP_GRAMS = 4096,
    /* With few rounds and a table that is quick to build, several smaller blocks share a compute
     * unit, so that a candidate holds up fewer probes. */
    CPRIM_SKIP_SPLIT_STRIDE = 512,
    CPRIM_SKIP_SPLIT_GRAMS = 1024,
    /* Their probes in flight, together. More only lengthen the queue in which a candidate waits. */
    CPRIM_SKIP_SPLIT_PROBES = 512,
    /* Below this much input for each compute unit, a scan costs less than one more launch. */
    CPRIM_SKIP_BYTES_PER_UNIT = 128 * 1024,
    /* A thread may visit this many grams at once, and this many a probe on average. */
    CPRIM_SKIP_ADVANCE_VISITS = 32,
    CPRIM_SKIP_VISITS_PER_PROBE = 4,
    /* Confirming a candidate that no scan has brought into the cache costs about as much as
     * scanning this many bytes. */
    CPRIM_SKIP_TOLL_BYTES = 128 * 1024,

    CPRIM_FACTOR_SLICES = 256,
    CPRIM_FACTOR_BLOCK_ITEMS = 16384, /* a longer key is factored by several teams */
    CPRIM_TWO_WAY_GLANCE_CELLS = 4,

    CPRIM_SUM_GROUP = 256, /* threads of a block that makes running sums */
    /* Longer segments need less scratch, but one thread walks each. A multiple of 32. */
    CPRIM_GREEDY_SEGMENT_GAPS = 512,
    CPRIM_GREEDY_FAN_OUT = 32
};

#endif
