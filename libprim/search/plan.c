/* Lays out a search's stages. It sees sizes only, never items. */
#include "search/plan.h"

#include "runtime/device.h"
#include "runtime/sizes.h"

typedef struct planner {
    const cprim_sweep *sweep;
    const cprim_options *options;
    const cprim_device_traits *traits;
    uint64_t shortest_key, starts;
    uint64_t key_cells; /* at most */
    cprim_search_plan plan;
} planner;

static bool is_equality(const planner *self) {
    return self->options->predicate == NULL && self->options->compare == CPRIM_EQ;
}

/* `preferred`, unless the caller hints otherwise: then that, in whole waves. */
static uint32_t hinted_threads(const planner *self, uint32_t preferred) {
    const uint32_t wave = self->traits->wave_width;
    const uint64_t hint = smaller(self->options->block_size, CPRIM_LARGE_TEAM);
    return hint != 0 ? (uint32_t)divide_up(hint, wave) * wave : preferred;
}

static uint32_t team_threads(const planner *self) {
    const uint64_t cells = self->key_cells / (is_equality(self) ? 1 : CPRIM_RARE_BODY_DISCOUNT);
    if (cells > CPRIM_LARGE_TEAM_KEY_CELLS && !self->sweep->job.key_is_row) {
        return hinted_threads(self, CPRIM_LARGE_TEAM);
    }
    return hinted_threads(self, cells > CPRIM_MEDIUM_TEAM_KEY_CELLS ? CPRIM_MEDIUM_TEAM
                                                                    : self->traits->wave_width);
}

/* The grid fills the device once, unless there is too little to do. `thread_starts` is how
 * many starts a thread tries in one round. */
static cprim_search_stage *add_stage(planner *self, cprim_search_method method, uint32_t threads,
                                     uint64_t thread_starts) {
    if (self->options->items_per_thread > thread_starts) {
        thread_starts = self->options->items_per_thread;
    }
    uint64_t teams = (uint64_t)self->traits->compute_units * (CPRIM_RESIDENT_THREADS / threads);
    teams = smaller(teams, divide_up(self->starts, threads * thread_starts));
    teams = smaller(teams, self->sweep->job.input.count / self->shortest_key * CPRIM_TEAMS_PER_KEY);
    const bool share_a_block = threads == self->traits->wave_width && method != CPRIM_SEARCH_SKIP;
    const uint64_t block_teams = share_a_block ? smaller(teams, CPRIM_BLOCK_TEAMS) : 1;

    cprim_search_plan *const plan = &self->plan;
    cprim_search_stage *const stage = &plan->stages[plan->stage_count++];
    *stage = (cprim_search_stage){.method = method,
                                  .is_first = stage == plan->stages,
                                  .blocks = (uint32_t)divide_up(teams, block_teams),
                                  .block_teams = (uint32_t)block_teams,
                                  .threads = threads};
    return stage;
}

static void consider_skip(planner *self) {
    const cprim_comparison *const how = &self->sweep->comparison;
    const uint32_t hint = self->options->shared_key_bytes;
    const uint64_t worthwhile = (uint64_t)self->traits->compute_units * CPRIM_SKIP_BYTES_PER_UNIT;
    uint64_t stride = smaller(self->shortest_key * how->item_bytes - 15,
                              (uint64_t)CPRIM_SKIP_GRAMS * how->scalar_bytes);
    stride = (hint != 0 ? smaller(stride, hint) : stride) / 16 * 16;
    if (stride == 0 || (hint == 0 && self->starts * how->item_bytes < worthwhile)) {
        return;
    }
    const bool splits =
        stride >= CPRIM_SKIP_SPLIT_STRIDE && stride / how->scalar_bytes <= CPRIM_SKIP_SPLIT_GRAMS;
    const uint32_t threads = hinted_threads(self, splits ? CPRIM_MEDIUM_TEAM : CPRIM_SKIP_THREADS);
    cprim_search_stage *const stage =
        add_stage(self, CPRIM_SEARCH_SKIP, threads, divide_up(stride, how->item_bytes));
    stage->probe_stride = (uint32_t)stride;
    if (splits) {
        const uint64_t unit_blocks = divide_up(CPRIM_SKIP_SPLIT_PROBES, threads);
        stage->blocks = (uint32_t)smaller(stage->blocks, self->traits->compute_units * unit_blocks);
    }
}

static void add_two_way(planner *self, uint32_t threads) {
    cprim_search_stage *const stage =
        add_stage(self, CPRIM_SEARCH_TWO_WAY, threads, CPRIM_TILE_ITEMS);
    const uint64_t slices = divide_up(self->sweep->job.key.count, CPRIM_FACTOR_BLOCK_ITEMS);
    stage->factor_slices = (uint32_t)smaller(slices, smaller(threads, CPRIM_FACTOR_SLICES));
    stage->blocks = stage->blocks > stage->factor_slices ? stage->blocks : stage->factor_slices;
}

/* A hint asks for the kernels that take hints. */
static bool suits_plain(const planner *self) {
    const cprim_sweep *const sweep = self->sweep;
    return sweep->packed && sweep->job.goal == CPRIM_GOAL_FIRST && !sweep->comparison.fold_case &&
           sweep->job.input.count <= CPRIM_PLAIN_ITEMS &&
           sweep->job.key.count * sweep->comparison.fields <= CPRIM_PLAIN_KEY_SCALARS &&
           self->options->block_size == 0 && self->options->items_per_thread == 0;
}

cprim_search_plan cprim_plan_search(const cprim_sweep *sweep, const cprim_call *call) {
    const cprim_search_job *const job = &sweep->job;
    const uint32_t item_bytes = sweep->comparison.item_bytes;
    const uint64_t shortest_key = job->key_is_row ? 1 : job->key.count;
    planner self = {.sweep = sweep,
                    .options = &call->options,
                    .traits = call->traits,
                    .shortest_key = shortest_key,
                    .starts = job->input.count - shortest_key + 1,
                    .key_cells = sweep->packed
                                     ? divide_up(job->key.count * item_bytes, CPRIM_CELL_BYTES)
                                     : job->key.count};
    if (suits_plain(&self)) {
        const uint64_t blocks = divide_up(self.starts, CPRIM_PLAIN_THREADS * CPRIM_PLAIN_STARTS);
        return (cprim_search_plan){1,
                                   {{.method = CPRIM_SEARCH_PLAIN,
                                     .is_first = true,
                                     .blocks = (uint32_t)blocks,
                                     .block_teams = 1,
                                     .threads = CPRIM_PLAIN_THREADS}}};
    }
    if (sweep->packed && !job->key_is_row && shortest_key * item_bytes > CPRIM_SKIP_KEY_BYTES) {
        consider_skip(&self);
    }
    /* A scan's tile is a chunk short of what it reads, which is less than a byte a thread. */
    const uint64_t thread_starts =
        sweep->packed ? divide_up(CPRIM_SCAN_CHUNKS * 16 - 1, item_bytes) : CPRIM_TILE_ITEMS;
    const uint32_t threads = team_threads(&self);
    add_stage(&self, sweep->packed ? CPRIM_SEARCH_SCAN : CPRIM_SEARCH_GENERAL, threads,
              thread_starts);
    /* With the shortest keys a stage never gives up. */
    if (is_equality(&self) && self.key_cells > CPRIM_UNMETERED_KEY_CELLS) {
        add_two_way(&self, threads);
    }
    return self.plan;
}
