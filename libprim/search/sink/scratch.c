#include "search/sink/sink.h"

cprim_ranked_bitmap cprim_carve_bitmap(cprim_carver *carver, uint64_t starts) {
    cprim_ranked_bitmap bitmap = {.starts = starts, .pages = starts / CPRIM_PAGE_STARTS + 1};
    const size_t groups = bitmap.pages / CPRIM_PAGE_GROUP + 1;
    const size_t before = carver->used;
    bitmap.bits.words = cprim_carve(carver, bitmap.pages * (CPRIM_PAGE_STARTS / 8));
    bitmap.bits.used_pages = cprim_carve(carver, bitmap.pages);
    bitmap.bytes = carver->used - before;
    bitmap.page_sums = cprim_carve(carver, groups * CPRIM_PAGE_GROUP * sizeof *bitmap.page_sums);
    bitmap.group_sums = cprim_carve(carver, groups * sizeof *bitmap.group_sums);
    return bitmap;
}

cprim_greedy cprim_carve_greedy(cprim_carver *carver, uint64_t starts, uint64_t gap) {
    const uint64_t whole_segments = starts / gap / CPRIM_GREEDY_SEGMENT_GAPS;
    size_t nodes = 0;
    for (uint64_t level = whole_segments; level > 0; level /= CPRIM_GREEDY_FAN_OUT) {
        nodes += level;
    }
    return (cprim_greedy){gap, whole_segments > 0 ? whole_segments : 1,
                          cprim_carve(carver, nodes * (gap + 1) * sizeof(cprim_leg))};
}
