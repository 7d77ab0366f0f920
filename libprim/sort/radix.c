/* Plans and launches the radix sort. */
#include "sort/radix.h"
#include "runtime/sizes.h"
#include "sort/sort.h"
#include "transform/job.h"

enum {
    /* From here on, an empty level costs nothing to speak of. It lets a bucket count twice. */
    SPARE_LEVEL_KEYS = 1 << 24,
    /* What NVIDIA keeps of a unit's shared memory for each block. */
    RESERVED_BYTES = 1024,
    /* A block that would get less takes all the unit's. */
    LEAST_BLOCK_BYTES = 48 * 1024,
    PLAN_BLOCKS = 8
};

typedef struct radix_plan {
    cprim_radix_job job;
    size_t most_buckets, most_tiles, most_ranges;
    uint32_t partition_blocks, finish_blocks; /* on a compute unit */
    unsigned char *spare_keys, *stand_in_keys, *spare_values;
} radix_plan;

static uint32_t unit_blocks(const cprim_device_traits *traits, uint32_t wanted) {
    return cprim_resident_blocks(traits, wanted, LEAST_BLOCK_BYTES);
}

/* The shared memory that each block has for its items. */
static uint32_t item_memory(const cprim_device_traits *traits, uint32_t blocks, uint32_t threads) {
    return traits->shared_bytes / blocks - RESERVED_BYTES - CPRIM_RANKING_BYTES(threads);
}

uint32_t cprim_most_range_keys(const cprim_device_traits *traits, uint32_t item_bytes) {
    const uint32_t blocks = unit_blocks(traits, CPRIM_FINISH_BLOCKS(item_bytes));
    const uint32_t fitting = item_memory(traits, blocks, CPRIM_FINISH_THREADS) / (item_bytes + 4);
    return (uint32_t)smaller(fitting / 16 * 16, CPRIM_FINISH_THREADS * CPRIM_FINISH_THREAD_KEYS);
}

static void size_blocks(const cprim_device_traits *traits, radix_plan *plan) {
    cprim_radix_job *const job = &plan->job;
    const size_t keys = job->rows.items.count;

    const uint32_t step = CPRIM_PARTITION_THREADS * CPRIM_SORT_BATCH;
    plan->partition_blocks = unit_blocks(traits, CPRIM_PARTITION_BLOCKS);
    job->most_tile_bytes = item_memory(traits, plan->partition_blocks, CPRIM_PARTITION_THREADS) -
                           CPRIM_DIGITS * (uint32_t)sizeof(uint64_t);
    /* With values, each slot also notes where its key came from. */
    const uint32_t slot_bytes = job->item_bytes + (job->values.bytes != 0 ? 2 : 0);
    const size_t in_registers =
        (size_t)CPRIM_PARTITION_THREADS *
        CPRIM_PARTITION_THREAD_KEYS(job->keys.bytes, job->values.bytes != 0);
    const size_t most_tile_keys =
        smaller(job->most_tile_bytes / larger(slot_bytes, 1), in_registers);
    /* Few keys are spread over all the units. */
    job->tile_keys = (uint32_t)smaller(most_tile_keys / step * step,
                                       round_up(keys / traits->compute_units + 1, step));
    job->tile_bytes = job->tile_keys * slot_bytes;

    plan->finish_blocks = unit_blocks(traits, CPRIM_FINISH_BLOCKS(job->item_bytes));
    job->range_keys = cprim_most_range_keys(traits, job->item_bytes);
    job->most_range_bytes = (uint32_t)smaller(item_memory(traits, 1, CPRIM_FINISH_THREADS),
                                              12 * CPRIM_FINISH_THREADS * CPRIM_FINISH_THREAD_KEYS);
}

static void size_lists(const cprim_device_traits *traits, radix_plan *plan) {
    cprim_radix_job *const job = &plan->job;
    const size_t keys = job->rows.items.count;
    const size_t rows = job->has_rows ? job->rows.begins.count : 1;
    if (!job->has_rows && keys <= CPRIM_MOST_MERGED_KEYS) {
        plan->most_ranges = divide_up(keys, job->range_keys);
        return;
    }
    const size_t large = keys / (job->range_keys + 1);
    const bool has_spare_level = keys >= SPARE_LEVEL_KEYS && job->order.bytes > 1;
    job->levels = large == 0 ? 0 : job->order.bytes + (has_spare_level ? 1 : 0);
    plan->most_buckets = job->levels > 1 ? large : smaller(large, rows);
    /* A bucket has the most tiles for its keys with one key more than a range, or than a tile. */
    plan->most_tiles = smaller(keys / job->tile_keys + plan->most_buckets,
                               keys / smaller(job->range_keys, job->tile_keys / 2));
    /* A level halves a bucket's digits once for each bit, and only what is too large is halved. */
    plan->most_ranges = ((CPRIM_DIGIT_BITS + 1) * job->levels + 2) * large +
                        smaller(rows, keys / CPRIM_SHORT_ROW_KEYS + 1);
    job->parts =
        (uint32_t)smaller(plan->most_tiles, (size_t)traits->compute_units * CPRIM_COUNT_BLOCKS);
}

static radix_plan plan_sort(const cprim_call *call, const cprim_sort_task *task) {
    const cprim_type value_type = task->order.type != 0 ? task->order.type : task->values.type;
    const uint32_t value_bytes = value_type != 0 ? (uint32_t)cprim_type_size(value_type) : 0;
    radix_plan plan = {.job = {.rows = task->keys,
                               .value_count = task->values.actual_count,
                               .has_rows = cprim_has_bounds(&task->keys),
                               .order = cprim_key_order_of(task->keys.items.type,
                                                           task->is_descending, value_bytes != 0),
                               .keys.bytes = (uint32_t)cprim_type_size(task->keys.items.type),
                               .values.bytes = value_bytes,
                               .limit = task->limit != 0 ? task->limit : UINT64_MAX}};
    /* Whatever the values' alignment turns out to be. */
    const uint32_t widest_unit = (uint32_t)smaller(value_bytes & (0 - value_bytes), 8);
    plan.job.values.unit = widest_unit;
    plan.job.item_bytes = (uint32_t)larger(plan.job.keys.bytes, widest_unit);
    size_blocks(call->traits, &plan);
    size_lists(call->traits, &plan);
    return plan;
}

static size_t lay_out(radix_plan *plan, const cprim_sort_task *task, void *scratch) {
    cprim_radix_job *const job = &plan->job;
    const size_t keys = job->rows.items.count;
    cprim_carver carver = {scratch, 0};
    plan->spare_keys = cprim_carve(&carver, keys * job->keys.bytes);
    plan->spare_values = cprim_carve(&carver, keys * job->values.bytes);
    if (task->sorted_keys.type == 0 && job->levels > 0) {
        plan->stand_in_keys = cprim_carve(&carver, keys * job->keys.bytes);
    }
    if (job->levels > 0 || job->has_rows) {
        job->state = cprim_carve(&carver, sizeof *job->state);
        job->even_buckets = cprim_carve(&carver, plan->most_buckets * sizeof(cprim_bucket));
        job->odd_buckets = cprim_carve(&carver, plan->most_buckets * sizeof(cprim_bucket));
        job->ranges = cprim_carve(&carver, plan->most_ranges * sizeof(cprim_range));
        job->tile_buckets = cprim_carve(&carver, plan->most_tiles * sizeof(uint32_t));
        job->tile_counts = cprim_carve(&carver, plan->most_tiles * CPRIM_DIGITS * sizeof(uint32_t));
        job->part_counts = cprim_carve(&carver, job->parts * CPRIM_DIGITS * sizeof(uint64_t));
    }
    return carver.used;
}

size_t cprim_radix_sort_bytes(const cprim_call *call, const cprim_sort_task *task) {
    radix_plan plan = plan_sort(call, task);
    return lay_out(&plan, task, NULL);
}

/* Packs an input that needs it into `spare`, and chooses the sides. `output` may be a stand-in. */
static cprim_status place_array(const cprim_call *call, const cprim_radix_job *job,
                                const cprim_view *input, unsigned char *spare,
                                unsigned char *output, cprim_sort_array *array) {
    array->input = input->data;
    if (input->type != 0 && !cprim_view_is_packed(input)) {
        const cprim_gather_job pack = {.input = *input,
                                       .output = CPRIM_OUT_AS(input->type, spare, input->count)};
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_gather(&pack, call->stream), "pack"));
        array->input = spare;
    }
    /* Bytes move once, and most other keys twice. The last move had best be to the output. */
    const bool starts_with_output =
        array->input == spare || (job->order.bytes == 1 && array->input != output);
    array->first = starts_with_output ? output : spare;
    array->second = starts_with_output ? spare : output;
    return CPRIM_SUCCESS;
}

static cprim_status place_arrays(const cprim_call *call, const cprim_sort_task *task,
                                 radix_plan *plan) {
    cprim_radix_job *const job = &plan->job;
    job->keys.output = task->sorted_keys.data;
    CPRIM_TRY(place_array(call, job, &task->keys.items, plan->spare_keys,
                          job->keys.output != NULL ? job->keys.output : plan->stand_in_keys,
                          &job->keys));
    job->rows.items =
        cprim_first(CPRIM_VIEW_AS(task->keys.items.type, job->keys.input, task->keys.items.count),
                    task->keys.items.actual_count);
    if (job->values.bytes == 0) {
        return CPRIM_SUCCESS;
    }
    job->values.output = task->order.type != 0 ? task->order.data : task->sorted_values.data;
    CPRIM_TRY(place_array(call, job, &task->values, plan->spare_values, job->values.output,
                          &job->values));
    const uintptr_t addresses =
        (uintptr_t)job->values.input | (uintptr_t)job->values.output | job->values.unit;
    job->values.unit = (uint32_t)(addresses & (0 - addresses));
    return CPRIM_SUCCESS;
}

static uint32_t grid_of(const cprim_call *call, size_t most_tasks, uint32_t on_each_unit) {
    return (uint32_t)smaller(most_tasks, (size_t)call->traits->compute_units * on_each_unit);
}

static cprim_status enqueue_levels(const cprim_call *call, radix_plan *plan) {
    cprim_radix_job *const job = &plan->job;
    const uint32_t planning = grid_of(call, plan->most_buckets, PLAN_BLOCKS);
    const uint32_t moving = grid_of(call, plan->most_tiles, plan->partition_blocks);
    CPRIM_TRY(
        cprim_call_launched(call, cprim_launch_first_buckets(job, call->stream), "list the rows"));
    for (uint32_t level = 0; level < job->levels; level++) {
        CPRIM_TRY(cprim_call_launched(call, cprim_launch_digit_count(job, level, call->stream),
                                      "count the digits"));
        CPRIM_TRY(cprim_call_launched(call,
                                      cprim_launch_bucket_plan(job, level, planning, call->stream),
                                      "list the buckets"));
        CPRIM_TRY(cprim_call_launched(
            call, cprim_launch_partition(job, level, moving, call->stream), "partition the keys"));
    }
    return CPRIM_SUCCESS;
}

static cprim_status sort_and_merge_ranges(const cprim_call *call, const radix_plan *plan) {
    cprim_radix_job sort = plan->job;
    cprim_radix_job merge = plan->job;
    merge.keys.input = sort.keys.output = plan->spare_keys;
    merge.values.input = sort.values.output = plan->spare_values;
    CPRIM_TRY(cprim_call_launched(
        call, cprim_launch_finish(&sort, (uint32_t)plan->most_ranges, call->stream),
        "sort the ranges"));
    return cprim_call_launched(call, cprim_launch_range_merge(&merge, call->stream),
                               "merge the ranges");
}

cprim_status cprim_enqueue_radix_sort(const cprim_call *call, const cprim_sort_task *task,
                                      void *scratch) {
    radix_plan plan = plan_sort(call, task);
    const cprim_radix_job *const job = &plan.job;
    lay_out(&plan, task, scratch);
    CPRIM_TRY(place_arrays(call, task, &plan));
    if (job->has_rows) {
        const cprim_short_row_job short_rows = {
            .rows = job->rows,
            .order = job->order,
            .sorted = job->keys.output,
            .positions = task->order.type != 0 ? task->order : task->sorted_values,
            .carried = job->values.input};
        CPRIM_TRY(cprim_call_launched(
            call,
            cprim_launch_short_sort(short_rows, job->values.bytes != 0, call->traits, call->stream),
            "sort the short rows"));
        if (job->rows.items.count <= CPRIM_SHORT_ROW_KEYS) {
            return CPRIM_SUCCESS;
        }
    }
    if (job->state != NULL) {
        CPRIM_TRY(enqueue_levels(call, &plan));
    }
    if (job->state == NULL && plan.most_ranges > 1) {
        return sort_and_merge_ranges(call, &plan);
    }
    const uint32_t finishing = grid_of(call, plan.most_ranges, plan.finish_blocks);
    return cprim_call_launched(call, cprim_launch_finish(job, finishing, call->stream),
                               "finish the sort");
}
