/* Top-k for a large k. Where the keys are many times more, a sort of the tree's lowest nodes picks
 * k of them, and only their children are sorted. */
#include "runtime/sizes.h"
#include "sort/sort.h"
#include "top_k/job.h"

/* With fewer keys for each of the k, too many would be picked. */
enum { LEAST_SURPLUS = 4 * CPRIM_FAN_OUT };

typedef struct sort_plan {
    bool picks_nodes;
    cprim_minima_job minima;
    cprim_sort_task nodes, picked, keys;
    cprim_candidates candidates;
    void *sort_scratch;
} sort_plan;

static cprim_out carve_items(cprim_carver *carver, cprim_type type, size_t count) {
    return CPRIM_OUT_AS(type, cprim_carve(carver, count * cprim_type_size(type)), count);
}

static cprim_view first_of(cprim_out items, size_t count, const uint64_t *actual_count) {
    return cprim_first(CPRIM_VIEW_AS(items.type, items.data, count), actual_count);
}

static size_t lay_out(const cprim_call *call, const cprim_top_k_job *job, sort_plan *plan) {
    const cprim_view *const keys = &job->rows.items;
    const cprim_type position_type = keys->count <= UINT32_MAX ? CPRIM_U32 : CPRIM_U64;
    const bool picks_nodes = keys->count / LEAST_SURPLUS >= job->k;
    const size_t count = picks_nodes ? (job->k + 1) * CPRIM_FAN_OUT : keys->count;
    const cprim_sort_task first_k = {.is_descending = job->is_descending, .limit = job->k};
    cprim_carver carver = {call->scratch, 0};
    *plan = (sort_plan){.picks_nodes = picks_nodes, .nodes = first_k, .keys = first_k};
    cprim_candidates *const candidates = &plan->candidates;
    candidates->keys = plan->keys.sorted_keys = carve_items(&carver, keys->type, count);
    candidates->positions = carve_items(&carver, position_type, count);
    size_t sort_bytes = 0;
    if (picks_nodes) {
        const cprim_out nodes = carve_items(&carver, keys->type, keys->count / CPRIM_FAN_OUT);
        const cprim_out numbers = carve_items(&carver, position_type, nodes.count);
        uint64_t *const node_count = cprim_carve(&carver, sizeof *node_count);
        candidates->count = cprim_carve(&carver, sizeof *candidates->count);
        plan->minima = (cprim_minima_job){*keys, 0, job->order, nodes.data, node_count};
        plan->nodes.keys.items = first_of(nodes, nodes.count, node_count);
        plan->nodes.sorted_keys = nodes;
        plan->nodes.order = numbers;
        plan->picked.keys.items = first_of(numbers, job->k, node_count);
        plan->picked.sorted_keys = numbers;
        plan->keys.keys.items = first_of(candidates->keys, count, candidates->count);
        plan->keys.values = first_of(candidates->positions, count, NULL);
        plan->keys.sorted_values = candidates->positions;
        sort_bytes =
            larger(cprim_sort_bytes(call, &plan->nodes), cprim_sort_bytes(call, &plan->picked));
    } else {
        plan->keys.keys.items = *keys;
        plan->keys.order = candidates->positions;
    }
    plan->sort_scratch =
        cprim_carve(&carver, larger(sort_bytes, cprim_sort_bytes(call, &plan->keys)));
    return carver.used;
}

size_t cprim_top_k_by_sort_bytes(const cprim_call *call, const cprim_top_k_job *job) {
    sort_plan plan;
    return lay_out(call, job, &plan);
}

cprim_status cprim_enqueue_top_k_by_sort(const cprim_call *call, const cprim_top_k_job *job) {
    sort_plan plan;
    lay_out(call, job, &plan);
    if (plan.picks_nodes) {
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_minima(&plan.minima, call->stream),
                                      "find the minima"));
        CPRIM_TRY(cprim_enqueue_sort(call, &plan.nodes, plan.sort_scratch));
        /* Back in the order of their positions, so that equal keys stay in theirs. */
        CPRIM_TRY(cprim_enqueue_sort(call, &plan.picked, plan.sort_scratch));
        CPRIM_TRY(cprim_call_launched(
            call,
            cprim_launch_children(job, &plan.picked.keys.items, &plan.candidates, call->stream),
            "list the candidates"));
    }
    CPRIM_TRY(cprim_enqueue_sort(call, &plan.keys, plan.sort_scratch));
    return cprim_call_launched(call, cprim_launch_first_k(job, &plan.candidates, call->stream),
                               "write the first keys");
}
