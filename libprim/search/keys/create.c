/* Makes and destroys a set of keys. A first kernel measures the keys, which tells how much memory
 * the set needs, and the others build it there. */
#include "runtime/device.h"
#include "runtime/sizes.h"
#include "search/common/operands.h"
#include "search/keys/set.h"

#include <stdlib.h>

enum {
    SMALL_TABLE_SLOTS = 256 * 1024, /* up to this, hash tables are kept sparse */
    CROWDED_WORD_GRAMS = 24         /* a word of a filter with this many passes five in six */
};

static cprim_status check_summary(const cprim_key_summary *summary) {
    if (summary->first_empty_complement != 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "key %u is empty, and would match everywhere; leave it out",
                          ~summary->first_empty_complement);
    }
    if (summary->first_too_long_complement != 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "key %u has more than %d bytes; look for it with cprim_find_all",
                          ~summary->first_too_long_complement, CPRIM_LONGEST_KEY_BYTES);
    }
    if (summary->bytes > (uint64_t)CPRIM_MOST_KEY_MIB << 20) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "the keys have %llu bytes, more than %d MiB; make several sets",
                          summary->bytes, CPRIM_MOST_KEY_MIB);
    }
    return CPRIM_SUCCESS;
}

/* Each class gets the longest gram that its shortest key has at every distance. Returns how many
 * grams enter the filter. */
static size_t choose_grams(cprim_keys *set, const cprim_key_summary *summary) {
    const uint32_t step = (uint32_t)smaller(set->item_bytes, sizeof(uint32_t));
    size_t grams = 0;
    for (unsigned i = 0; i < CPRIM_KEY_CLASSES; i++) {
        if (summary->counts[i] != 0) {
            const uint32_t shortest = ~summary->shortest_complements[i];
            /* A stride of 8 halves the lookups, where it costs neither entries nor bytes of gram.
             */
            const bool is_wide = step > 1 && shortest + step >= CPRIM_LONGEST_GRAM + 8;
            const uint32_t stride = i != CPRIM_LONG_KEY_CLASS ? step : is_wide ? 8 : 4;
            const size_t own_grams = (size_t)summary->counts[i] * (stride / step);
            set->classes[set->class_count++] = (cprim_key_class){
                shortest, (uint32_t)smaller(shortest - (stride - step), CPRIM_LONGEST_GRAM), stride,
                own_grams > CROWDED_WORD_GRAMS * CPRIM_SHARED_FILTER_WORDS};
            grams += own_grams;
        }
    }
    return grams;
}

static uint32_t table_size(size_t least) {
    return (uint32_t)(larger(least, smaller(4 * least, SMALL_TABLE_SLOTS)) + 1);
}

/* Returns the bytes. */
static size_t lay_out(cprim_keys *set, size_t nodes, void *memory) {
    cprim_carver carver = {memory, 0};
    set->nodes = cprim_carve(&carver, nodes * sizeof *set->nodes);
    set->longest_key = cprim_carve(&carver, nodes * sizeof *set->longest_key);
    set->edges = cprim_carve(&carver, set->edge_slots * sizeof *set->edges);
    set->keys = cprim_carve(&carver, set->count * sizeof *set->keys);
    set->shared_filter = cprim_carve(&carver, CPRIM_SHARED_FILTER_BYTES);
    set->global_filter = cprim_carve(&carver, set->global_filter_words * sizeof(uint32_t));
    return carver.used;
}

/* Returns the bytes. */
static size_t lay_out_scratch(const cprim_call *call, cprim_key_build *build) {
    cprim_carver carver = {call->scratch, 0};
    build->summary = cprim_carve(&carver, sizeof *build->summary);
    build->first_nodes = cprim_carve(&carver, build->set.count * sizeof(uint32_t));
    build->order = cprim_carve(&carver, build->set.count * sizeof(uint32_t));
    return carver.used;
}

static cprim_status read_summary(const cprim_call *call, cprim_key_build *build) {
    /* A copy to pageable memory would spin until then. */
    CPRIM_TRY_HIP(cprim_queue_wait_stream(call->queue, call->stream), "finish the queue's work");
    CPRIM_TRY_HIP(hipMemcpyAsync(&build->read, build->summary, sizeof build->read, hipMemcpyDefault,
                                 call->stream),
                  "read the keys' sizes");
    return cprim_from_hip(cprim_queue_wait_stream(call->queue, call->stream),
                          "read the keys' sizes");
}

static cprim_status build_set(cprim_call *call, void *argument) {
    cprim_key_build *const build = argument;
    cprim_keys *const set = &build->set;
    const cprim_key_summary *const summary = &build->read;
    lay_out_scratch(call, build);
    CPRIM_TRY_HIP(hipMemsetAsync(build->summary, 0, sizeof *summary, call->stream),
                  "clear the scratch");
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_key_summary(build, call->stream),
                                  "measure the keys"));
    CPRIM_TRY(read_summary(call, build));
    CPRIM_TRY(check_summary(summary));

    set->longest_bytes = (uint32_t)larger(summary->longest_bytes, set->item_bytes);
    set->edge_slots = table_size(2 * (size_t)set->count);
    set->global_filter_words = table_size(choose_grams(set, summary));
    const size_t nodes = summary->bytes + 1;
    const size_t bytes = lay_out(set, nodes, NULL);
    CPRIM_TRY(
        cprim_pool_allocate(&cprim_queue_device_state(call->queue)->pool, bytes, &set->allocation));
    void *const memory = cprim_allocation_memory(set->allocation);
    lay_out(set, nodes, memory);
    CPRIM_TRY_HIP(hipMemsetAsync(memory, 0, bytes, call->stream), "clear the set of keys");
    CPRIM_TRY(cprim_call_launched(call, cprim_launch_key_build(build, call->stream),
                                  "build the set of keys"));
    CPRIM_TRY(read_summary(call, build));
    set->most_matches = (uint32_t)larger(summary->most_matches, 1);
    return CPRIM_SUCCESS;
}

static cprim_status check_keys(cprim_call *call, cprim_rows *rows) {
    CPRIM_TRY(cprim_call_rows(call, rows, CPRIM_ROW_NAMES("rows")));
    const cprim_type type = rows->items.type;
    CPRIM_TRY(cprim_check_integer_type(type, "rows.items"));
    if ((call->options.flags & CPRIM_IGNORE_CASE) != 0 && type != CPRIM_U8) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options has CPRIM_IGNORE_CASE but rows.items.type is %s; use U8",
                          cprim_name_type(type).text);
    }
    if (rows->begins.count > CPRIM_MOST_KEYS) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "rows has %zu keys, more than %d; make several sets", rows->begins.count,
                          CPRIM_MOST_KEYS);
    }
    return CPRIM_SUCCESS;
}

static hipError_t release(cprim_keys *set) {
    const hipError_t error = cprim_allocation_release_on(set->device, set->allocation);
    free(set);
    return error;
}

cprim_status cprim_keys_create(cprim_queue *queue, cprim_rows rows, cprim_keys **keys,
                               const cprim_options *options) {
    cprim_enter(__func__);
    CPRIM_TRY(cprim_need_result(keys, "keys"));
    *keys = NULL;
    cprim_call call;
    cprim_key_build build = {.rows = rows};
    CPRIM_TRY(cprim_call_init(&call, __func__, queue, options, CPRIM_IGNORE_CASE));
    CPRIM_TRY(check_keys(&call, &build.rows));
    build.set = (cprim_keys){.device = call.device,
                             .type = rows.items.type,
                             .fold_case = (call.options.flags & CPRIM_IGNORE_CASE) != 0,
                             .item_bytes = (uint32_t)cprim_type_size(rows.items.type),
                             .count = (uint32_t)rows.begins.count};
    call.scratch_bytes = lay_out_scratch(&call, &build);
    call.awaited = "the set of keys";
    if (call.options.scratch_needed != NULL) {
        return cprim_call_run(&call, build_set, &build);
    }
    CPRIM_TRY(cprim_call_refuse_capture(&call, "making a set of keys"));

    cprim_keys *const set = malloc(sizeof *set);
    CPRIM_TRY(cprim_need_memory(set, "a set of keys"));
    const cprim_status status = cprim_call_run(&call, build_set, &build);
    *set = build.set;
    if (status == CPRIM_SUCCESS) {
        *keys = set;
    } else {
        cprim_ignore_hip(release(set));
    }
    return status;
}

cprim_status cprim_keys_destroy(cprim_keys *keys) {
    cprim_enter(__func__);
    return keys == NULL ? CPRIM_SUCCESS : cprim_from_hip(release(keys), "free the set of keys");
}
