#include "search/common/matches.h"

#include "runtime/sizes.h"

cprim_scanned_bitmap cprim_carve_bitmap(cprim_carver *carver, uint64_t starts) {
    cprim_scanned_bitmap bitmap = {.starts = starts, .pages = starts / CPRIM_PAGE_STARTS + 1};
    const size_t before = carver->used;
    bitmap.bits.words = cprim_carve(carver, bitmap.pages * (CPRIM_PAGE_STARTS / 8));
    bitmap.bits.used_pages = cprim_carve(carver, bitmap.pages);
    bitmap.bytes = carver->used - before;
    bitmap.sums = cprim_carve_prefix_sums(carver, bitmap.pages);
    return bitmap;
}

cprim_greedy cprim_carve_greedy(cprim_carver *carver, uint64_t segments, uint64_t gap) {
    size_t nodes = 0;
    for (uint64_t level = segments - 1; level > 0; level /= CPRIM_GREEDY_FAN_OUT) {
        nodes += level;
    }
    return (cprim_greedy){gap, segments,
                          cprim_carve(carver, nodes * (gap + 1) * sizeof(cprim_transition))};
}

cprim_matches cprim_carve_matches(cprim_carver *carver, uint64_t starts, uint64_t gap) {
    cprim_matches matches = {.bitmap = cprim_carve_bitmap(carver, starts)};
    if (gap > 1) {
        const uint64_t least_starts =
            larger(gap * CPRIM_GREEDY_SEGMENT_GAPS, CPRIM_GREEDY_LEAST_SEGMENT);
        const uint64_t segments = larger(starts / least_starts, 1);
        matches.greedy = cprim_carve_greedy(carver, segments, gap);
        matches.segment_starts = starts / segments;
        if (segments > 1) {
            matches.endings = cprim_carve(carver, (gap + 1) * sizeof *matches.endings);
        }
    }
    return matches;
}

cprim_status cprim_clear_bitmap(const cprim_call *call, const cprim_scanned_bitmap *bitmap) {
    const hipError_t error = hipMemsetAsync(bitmap->bits.words, 0, bitmap->bytes, call->stream);
    return cprim_call_launched(call, error, "clear the match bitmap");
}

cprim_status cprim_list_matches(const cprim_call *call, const cprim_matches *matches,
                                const cprim_listing *listing) {
    const cprim_scanned_bitmap *const bitmap = &matches->bitmap;
    CPRIM_TRY(cprim_call_launched(call,
                                  cprim_launch_page_scan(bitmap, call->zeroed, NULL, call->stream),
                                  "count the matches"));
    const hipError_t error = matches->greedy.gap != 0
                                 ? cprim_launch_greedy(matches, listing, call)
                                 : cprim_launch_list(bitmap, listing, call->stream);
    return cprim_call_launched(call, error, "list the matches");
}
