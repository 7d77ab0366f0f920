/* The numbers that choose among the sorted searches and shape them. None changes a result. */
#ifndef CPRIM_SORTED_TUNING_H
#define CPRIM_SORTED_TUNING_H

enum {
    /* Up to this many values for each compute unit, each value gets a block. */
    CPRIM_NARY_VALUES_PER_UNIT = 48,
    /* Wider blocks take fewer rounds, until a unit has more probes than it can keep in flight. */
    CPRIM_NARY_PROBES_PER_UNIT = 256,

    CPRIM_BUILD_THREADS = 256,

    /* From this many values for each compute unit, a tree repays the launch that builds it. */
    CPRIM_TREE_VALUES_PER_UNIT = 512,
    /* A sample costs one read from memory, so there are at least this many values for each. */
    CPRIM_TREE_VALUES_PER_SAMPLE = 4,
    /* The top goes in shared memory. Every GPU gives a block this much without being asked. */
    CPRIM_TREE_TOP_BYTES = 32 << 10,
    CPRIM_TREE_NODE_KEYS = 8,
    /* A tree up to this size stays in the L2 cache. */
    CPRIM_TREE_CACHED_BYTES = 20 << 20,
    /* A larger one only pays down to leaves of this size, which memory delivers in one access. */
    CPRIM_TREE_LEAF_BYTES = 64,
    CPRIM_TREE_MAX_BYTES = 256 << 20,
    /* With this many values for each item, a call builds a fuller tree than an index may hold. */
    CPRIM_TREE_VALUES_PER_ITEM_TO_REBUILD = 16,

    CPRIM_TREE_THREADS = 256,
    CPRIM_TREE_VALUES_PER_THREAD = 4,
    /* A wave stays together if all its lanes leave the top this close to the first. */
    CPRIM_TREE_NEAR_NODES = 2,
    /* More would make 64-bit keys spill registers. */
    CPRIM_TREE_RESIDENT_BLOCKS = 3,
    /* Enough blocks to even out the load, and few enough that copying the top costs little. */
    CPRIM_TREE_BLOCKS_PER_UNIT = 24
};

#endif
