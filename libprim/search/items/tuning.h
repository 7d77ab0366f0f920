/* Tuning numbers for the searches for items, chosen on NVIDIA Hopper. None of them changes a
 * result. */
#ifndef CPRIM_SEARCH_ITEMS_TUNING_H
#define CPRIM_SEARCH_ITEMS_TUNING_H

enum {
    /* One block fills a compute unit, so each unit
     * builds a set's table once. */
    CPRIM_ITEM_THREADS = 1024,
    CPRIM_LANE_ITEMS = 4,      /* in a tile that is not packed */
    CPRIM_STEP_TILES = 2,      /* whose loads are in flight together */
    CPRIM_LISTED_MEMBERS = 16, /* a larger set gets a hash table */
};

#endif
