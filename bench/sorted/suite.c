/* lower_bound against the platform's peer. A case's name ends in the number of sorted items, or for
 * the sweep in the number of values. */
#include "sorted.h"

typedef struct memory {
    void *sorted, *values;
    uint32_t *positions, *wrong;
} memory;

static size_t most_items(void) {
    return bench.bytes / 8;
}

static size_t most_values(void) {
    return bench.bytes / 16;
}

static bench_bounds make_inputs(memory *room, cprim_type type, size_t items, size_t values,
                                bool values_in_order) {
    if (room->sorted == NULL) {
        *room = (memory){.sorted = bench_device_alloc(most_items() * sizeof(uint64_t)),
                         .values = bench_device_alloc(most_values() * sizeof(uint64_t)),
                         .positions = bench_device_alloc(most_values() * sizeof(uint32_t)),
                         .wrong = bench_device_alloc(sizeof(uint32_t))};
    }
    bench_sorted_fill(type, room->sorted, items, true, 1);
    bench_sorted_fill(type, room->values, values, values_in_order, 2);
    return (bench_bounds){CPRIM_VIEW_AS(type, room->sorted, items),
                          CPRIM_VIEW_AS(type, room->values, values), room->positions, NULL};
}

static void run_ours(void *bounds) {
    const bench_bounds *const work = bounds;
    bench_ok(cprim_lower_bound(bench.queue, work->sorted, work->values,
                               CPRIM_OUT(work->positions, work->values.count), work->options));
}

static bench_figure time_checked(const memory *room, const char *name, bench_work *run,
                                 bench_bounds *work) {
    uint32_t wrong = 0;
    bench_copy(room->wrong, &wrong, sizeof wrong);
    bench_hip(
        hipMemsetAsync(work->positions, 0xff, work->values.count * sizeof(uint32_t), bench.stream));
    const double us = bench_time(run, work);
    bench_sorted_verify(work, room->wrong);
    bench_copy(&wrong, room->wrong, sizeof wrong);
    bench_expect(wrong == 0, "%s gave %u wrong positions", name, wrong);
    return (bench_figure){name, us, false};
}

static void compare(const memory *room, bench_bounds work) {
    const bool has_peer = bench.peers && bench_sorted_peer_name != NULL;
    bench_figure figures[2] = {time_checked(room, "cprim", run_ours, &work)};
    if (has_peer) {
        figures[1] = time_checked(room, bench_sorted_peer_name, bench_sorted_peer, &work);
    }
    bench_record(work.values.count * cprim_type_size(work.values.type), figures, has_peer ? 2 : 1);
}

enum { SIZE_COUNT = 4 };

/* 2^9, 2^15, 2^21 and 2^27. With less memory the last shrinks, and any that reach it give 0. */
static size_t array_size(unsigned which) {
    const size_t items = (size_t)512 << 6 * which;
    return which == SIZE_COUNT - 1 ? most_items() : items < most_items() ? items : 0;
}

static void many_values(memory *room, cprim_type type, const char *type_name) {
    for (unsigned i = 0; i < 2 * SIZE_COUNT; i++) {
        const bool in_order = i >= SIZE_COUNT;
        const size_t items = array_size(i % SIZE_COUNT);
        if (items > 0 && bench_begin_case("sorted/%s/%s/%zu", in_order ? "ordered" : "random",
                                          type_name, items)) {
            compare(room, make_inputs(room, type, items, most_values(), in_order));
        }
    }
}

static void with_an_index(memory *room) {
    for (unsigned i = SIZE_COUNT - 2; i < SIZE_COUNT; i++) {
        const size_t items = array_size(i);
        const size_t values = most_values() / 64;
        if (items > 0 && bench_begin_case("sorted/indexed/U32/%zu", items)) {
            bench_bounds work = make_inputs(room, CPRIM_U32, items, values, false);
            cprim_index *index = NULL;
            bench_ok(cprim_index_create(bench.queue, work.sorted, &index, NULL));
            work.options = &(cprim_options){.size = sizeof(cprim_options), .index = index};
            compare(room, work);
            bench_ok(cprim_index_destroy(index));
        }
    }
}

static void sweep_values(memory *room) {
    for (size_t values = 1; values < most_values(); values *= 16) {
        if (bench_begin_case("sorted/values/U32/%zu", values)) {
            compare(room, make_inputs(room, CPRIM_U32, most_items(), values, false));
        }
    }
}

void bench_sorted(void) {
    memory room = {NULL, NULL, NULL, NULL};
    many_values(&room, CPRIM_U32, "U32");
    many_values(&room, CPRIM_U64, "U64");
    many_values(&room, CPRIM_F32, "F32");
    with_an_index(&room);
    sweep_values(&room);
    if (room.sorted != NULL && bench.peers && bench_sorted_peer_name == NULL) {
        bench_note("sorted: this build has neither Thrust nor rocPRIM to compare with");
    }
    bench_device_free(room.sorted);
    bench_device_free(room.values);
    bench_device_free(room.positions);
    bench_device_free(room.wrong);
}
