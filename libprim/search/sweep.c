/* Runs a sweep, and for the calls that need them, lays out and ranks its marks. */
#include "search/marks.h"

#include <cprim/detail/predicate.h>

static const struct {
    cprim_stage_launcher *launch;
    const char *action;
} methods[] = {[CPRIM_SEARCH_PLAIN] = {cprim_launch_plain, "run the plain kernel"},
               [CPRIM_SEARCH_SKIP] = {cprim_launch_skip, "run the skip kernel"},
               [CPRIM_SEARCH_SCAN] = {cprim_launch_scan, "run the scan kernel"},
               [CPRIM_SEARCH_GENERAL] = {cprim_launch_general, "run the general kernel"},
               [CPRIM_SEARCH_TWO_WAY] = {cprim_launch_two_way, "run the Two-Way kernel"}};

cprim_status cprim_enqueue_sweep(const cprim_call *call, const cprim_sweep *sweep) {
    const cprim_search_plan plan = cprim_plan_search(sweep, call);
    const cprim_predicate *const predicate = call->options.predicate;
    if (predicate != NULL) {
        return cprim_call_launched(call,
                                   (hipError_t)predicate->search(&sweep->job, plan.stages,
                                                                 call->options.predicate_data,
                                                                 call->stream),
                                   "run the predicate's kernel");
    }
    for (uint32_t i = 0; i < plan.stage_count; i++) {
        const cprim_search_stage *const stage = &plan.stages[i];
        CPRIM_TRY(cprim_call_launched(call,
                                      methods[stage->method].launch(sweep, stage, call->stream),
                                      methods[stage->method].action));
    }
    return CPRIM_SUCCESS;
}

cprim_sums cprim_carve_sums(cprim_carver *carver, uint64_t count) {
    const size_t groups = count / CPRIM_SUM_GROUP + 1;
    uint64_t *const within = cprim_carve(carver, groups * CPRIM_SUM_GROUP * sizeof(uint64_t));
    return (cprim_sums){within, cprim_carve(carver, groups * sizeof(uint64_t)), count};
}

cprim_ranked_marks cprim_carve_marks(cprim_carver *carver, uint64_t starts) {
    const size_t pages = starts / CPRIM_PAGE_STARTS + 1;
    cprim_ranked_marks ranked = {.starts = starts};
    ranked.marks.words = cprim_carve(carver, pages * (CPRIM_PAGE_STARTS / 8));
    ranked.marks.used_pages = cprim_carve(carver, pages);
    ranked.pages = cprim_carve_sums(carver, pages);
    return ranked;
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

cprim_status cprim_enqueue_marking(const cprim_call *call, cprim_sweep *sweep,
                                   cprim_ranked_marks *ranked) {
    ranked->state = sweep->job.state;
    ranked->tally = sweep->job.tally;
    sweep->job.goal = CPRIM_GOAL_MARK;
    sweep->job.marks = ranked->marks;
    /* The words and then the pages' bytes lie just before the sums. */
    const size_t bytes = (size_t)((char *)ranked->pages.within - (char *)ranked->marks.words);
    CPRIM_TRY(cprim_call_launched(call, hipMemsetAsync(ranked->marks.words, 0, bytes, call->stream),
                                  "clear the marks"));
    CPRIM_TRY(cprim_enqueue_sweep(call, sweep));
    return cprim_call_launched(call, cprim_launch_rank(ranked, call->stream), "count the marks");
}
