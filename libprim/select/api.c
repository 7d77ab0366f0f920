#include "runtime/sizes.h"
#include "select/compaction.h"

/* A part is a whole tile or more, unless the items are large or too few to keep the units busy. */
enum {
    GRANULE_ITEMS = 8192,
    GRANULE_BYTES = 128 * 1024,
    FEW_ITEMS = 1 << 20,
    FEW_GRANULE_ITEMS = 2048
};

static cprim_status take_total(cprim_call *call, cprim_mark_job *mark, cprim_out total) {
    mark->marks.total = total;
    return cprim_is_wanted(&total)
               ? cprim_call_positions(call, "total", &mark->marks.total, 1, mark->tested.count)
               : CPRIM_SUCCESS;
}

static cprim_status take_selected(cprim_call *call, cprim_compact_job *compact, const char *name,
                                  cprim_out selected, const cprim_view *input,
                                  const char *input_name) {
    compact->output = selected;
    if (!cprim_is_wanted(&selected)) {
        return CPRIM_SUCCESS;
    }
    CPRIM_TRY(compact->keeps_unmarked
                  ? cprim_call_output(call, name, &compact->output, input->count, CPRIM_WRITES_ALL)
                  : cprim_call_first_items(call, name, &compact->output, input->count));
    return cprim_check_same_type(input->type, input_name, selected.type, name);
}

cprim_status cprim_call_runs(cprim_call *call, cprim_compaction *self, cprim_view keys,
                             const cprim_view *values, cprim_out unique, cprim_out total) {
    self->mark.marks_runs = true;
    self->mark.tested = keys;
    CPRIM_TRY(cprim_call_counted_input(call, "keys", &self->mark.tested));
    CPRIM_TRY(cprim_check_comparable(&keys, "keys", &keys, "keys"));
    CPRIM_TRY(cprim_describe_comparison(&call->options, keys.type, &self->mark.how));
    if (values != NULL) {
        self->mark.partner = *values;
        CPRIM_TRY(cprim_call_counted_input(call, "values", &self->mark.partner));
        CPRIM_TRY(cprim_check_same_count(&keys, "keys", values, "values"));
    } else {
        self->mark.partner.count = keys.count;
    }
    CPRIM_TRY(take_selected(call, &self->compact, "unique", unique, &keys, "keys"));
    return take_total(call, &self->mark, total);
}

void cprim_carve_marks(cprim_carver *carver, cprim_compaction *self, uint32_t granule) {
    cprim_marks *const marks = &self->mark.marks;
    const size_t items = self->mark.tested.count;
    marks->granule = granule;
    marks->most_parts = cprim_most_parts(items, granule);
    marks->totals = cprim_carve(carver, sizeof *marks->totals);
    marks->before = cprim_carve(carver, (marks->most_parts + 1) * sizeof *marks->before);
    marks->bitmap = cprim_carve(carver, divide_up(items, 32) * sizeof *marks->bitmap);
}

static bool moves_items(const cprim_compact_job *compact) {
    return compact->output.count != 0 || compact->run_lengths.count != 0;
}

static void link_passes(cprim_call *call, cprim_compaction *self) {
    cprim_mark_job *const mark = &self->mark;
    mark->finished_blocks = call->zeroed;
    call->written = &mark->marks.totals->marked;
    self->compact.input = mark->marks_runs ? mark->tested : mark->partner;
    self->compact.marks = mark->marks;
}

cprim_status cprim_enqueue_compaction(cprim_call *call, cprim_compaction *self) {
    const cprim_mark_job *const mark = &self->mark;
    const cprim_compact_job *const compact = &self->compact;
    link_passes(call, self);
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_mark(mark, call->stream), "mark the items"));
    if (!moves_items(compact)) {
        return CPRIM_SUCCESS;
    }
    return cprim_call_launched(call, cprim_launch_compact(compact, call->stream),
                               "move the marked items");
}

/* ---- The calls */

typedef struct select_plan {
    cprim_compaction compaction;
    cprim_one_pass pass; /* with no tiles if the items do not suit it */
    bool keeps_tested;
} select_plan;

static size_t lay_out(const cprim_call *call, select_plan *plan) {
    const cprim_mark_job *const mark = &plan->compaction.mark;
    const size_t items = mark->tested.count;
    const size_t item_bytes =
        larger(cprim_type_size(plan->compaction.compact.output.type), mark->how.item_bytes);
    const size_t granule = smaller(round_up(GRANULE_BYTES / larger(item_bytes, 1), 32),
                                   items < FEW_ITEMS ? FEW_GRANULE_ITEMS : GRANULE_ITEMS);
    cprim_carver carver = {call->scratch, 0};
    cprim_carve_marks(&carver, &plan->compaction, (uint32_t)granule);
    if (mark->how.fields == 1 && mark->how.item_bytes >= 4) {
        plan->pass.most_tiles = divide_up(items * mark->how.item_bytes, CPRIM_TILE_BYTES);
        plan->pass.look_back = cprim_carve(&carver, cprim_look_back_bytes(plan->pass.most_tiles));
    }
    return carver.used;
}

/* Few items save some of the steps. */
static cprim_status enqueue_two_passes(cprim_call *call, cprim_compaction *self) {
    cprim_mark_job *const mark = &self->mark;
    const bool are_scalars =
        mark->how.fields == 1 && (mark->marks_runs || mark->partner.type <= CPRIM_F64);
    if (are_scalars && mark->tested.count <= CPRIM_ONE_BLOCK_ITEMS) {
        link_passes(call, self);
        return cprim_call_launched(call, cprim_launch_one_block(mark, &self->compact, call->stream),
                                   "mark and move the items");
    }
    mark->marks.is_unscanned =
        mark->marks.most_parts <= CPRIM_TILE_THREADS && moves_items(&self->compact);
    return cprim_enqueue_compaction(call, self);
}

static cprim_status enqueue(cprim_call *call, void *argument) {
    select_plan *const plan = argument;
    const cprim_mark_job *const mark = &plan->compaction.mark;
    cprim_one_pass *const pass = &plan->pass;
    lay_out(call, plan);
    pass->output = plan->compaction.compact.output;
    if (!plan->keeps_tested || pass->most_tiles == 0 || pass->output.count == 0) {
        return enqueue_two_passes(call, &plan->compaction);
    }
    CPRIM_TRY(cprim_clear_look_back(call, pass->look_back, pass->most_tiles));
    call->written = &mark->marks.totals->marked;
    const uint32_t blocks =
        call->traits->compute_units *
        cprim_resident_blocks(call->traits, CPRIM_TILE_BLOCKS, CPRIM_TILE_BYTES);
    return cprim_call_launched(call, cprim_launch_one_pass(mark, pass, blocks, call->stream),
                               "keep the items");
}

static cprim_status run(cprim_call *call, select_plan *plan) {
    call->scratch_bytes = lay_out(call, plan);
    call->wants_zeroed = true;
    return cprim_call_run(call, enqueue, plan);
}

static bool have_same_items(const cprim_view *a, const cprim_view *b) {
    return a->data == b->data && a->type == b->type && a->stride == b->stride &&
           a->indices == NULL && b->indices == NULL;
}

static cprim_status select_into(const char *function, cprim_queue *queue, cprim_view input,
                                cprim_view tested, cprim_view value, cprim_out output,
                                bool keeps_unmarked, cprim_out total,
                                const cprim_options *options) {
    cprim_call call;
    select_plan plan = {.compaction = {.mark = {.tested = tested, .value = value, .partner = input},
                                       .compact = {.keeps_unmarked = keeps_unmarked}},
                        .keeps_tested = !keeps_unmarked && have_same_items(&input, &tested)};
    cprim_mark_job *const mark = &plan.compaction.mark;
    CPRIM_TRY(cprim_call_init(&call, function, queue, options, CPRIM_TAKES_COMPARISON));
    CPRIM_TRY(cprim_call_counted_input(&call, "input", &mark->partner));
    CPRIM_TRY(cprim_call_counted_input(&call, "tested", &mark->tested));
    CPRIM_TRY(cprim_call_counted_input(&call, "value", &mark->value));
    CPRIM_TRY(cprim_check_same_count(&input, "input", &tested, "tested"));
    CPRIM_TRY(cprim_check_comparable(&tested, "tested", &value, "value"));
    CPRIM_TRY(cprim_describe_comparison(&call.options, tested.type, &mark->how));
    if (value.count != 1) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "value.count is %zu; pass one item",
                          value.count);
    }
    CPRIM_TRY(take_selected(&call, &plan.compaction.compact, keeps_unmarked ? "output" : "selected",
                            output, &input, "input"));
    CPRIM_TRY(take_total(&call, mark, total));
    return run(&call, &plan);
}

cprim_status cprim_select(cprim_queue *queue, cprim_view input, cprim_view tested, cprim_view value,
                          cprim_out selected, cprim_out total, const cprim_options *options) {
    return select_into(__func__, queue, input, tested, value, selected, false, total, options);
}

cprim_status cprim_partition(cprim_queue *queue, cprim_view input, cprim_view tested,
                             cprim_view value, cprim_out output, cprim_out total,
                             const cprim_options *options) {
    return select_into(__func__, queue, input, tested, value, output, true, total, options);
}

cprim_status cprim_unique(cprim_queue *queue, cprim_view keys, cprim_out unique, cprim_out counts,
                          cprim_out total, const cprim_options *options) {
    cprim_call call;
    select_plan plan = {.compaction.compact.run_lengths = counts,
                        .keeps_tested = !cprim_is_wanted(&counts)};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, 0));
    CPRIM_TRY(cprim_call_runs(&call, &plan.compaction, keys, NULL, unique, total));
    if (cprim_is_wanted(&counts)) {
        CPRIM_TRY(cprim_check_position_type(&counts, "counts", keys.count));
        CPRIM_TRY(cprim_call_first_items(&call, "counts", &plan.compaction.compact.run_lengths,
                                         keys.count));
    }
    return run(&call, &plan);
}
