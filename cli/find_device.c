/* The device's side of `cprim find`: its buffers, and one search of them. */
#include "find.h"

static bool check(find_device *device, cprim_status status) {
    device->failed = device->failed || !succeeded(status);
    return !device->failed;
}

static bool allocate(find_device *device, cprim_memory kind, size_t bytes, void *pointer) {
    return check(device, cprim_alloc(device->queue, kind, bytes, pointer));
}

static cprim_status enqueue_search(const find_device *device, cprim_view input,
                                   const cprim_options *options) {
    const cprim_out answer = CPRIM_OUT(device->answer, 1);
    switch (device->goal) {
    case FIND_LAST:
        return cprim_find_end(device->queue, input, device->key, answer, options);
    case FIND_COUNT:
        return cprim_count(device->queue, input, device->key, answer, options);
    case FIND_ALL:
        return cprim_find_all(device->queue, input, device->key,
                              CPRIM_OUT(device->positions, input.count - device->key.count + 1),
                              answer, options);
    default:
        return cprim_search(device->queue, input, device->key, answer, options);
    }
}

static find_goal goal_on_device(const find_request *request) {
    /* The next piece must know where the last match ended, and a count does not say. */
    return request->goal == FIND_COUNT && !request->overlapping ? FIND_ALL : request->goal;
}

bool open_device(find_device *device, const find_request *request, const find_key *key) {
    const size_t item_bytes = key->item_bytes;
    const size_t buffer_bytes = PIECE_BYTES + key->size;
    device->goal = goal_on_device(request);
    device->options = (cprim_options)CPRIM_OPTIONS_INIT;
    device->options.flags =
        (request->ignore_case ? CPRIM_IGNORE_CASE : 0U) | (request->hex ? CPRIM_BITWISE : 0U) |
        (device->goal == FIND_ALL && !request->overlapping ? CPRIM_NON_OVERLAPPING : 0U);
    void *key_items = NULL;
    if (!check(device, cprim_context_create(&request->device, 1, &device->context)) ||
        !check(device, cprim_queue_create(device->context, request->device, CPRIM_QUEUE_PROFILING,
                                          &device->queue)) ||
        !allocate(device, CPRIM_MEMORY_DEVICE, key->size, &key_items)) {
        return false;
    }
    device->key = CPRIM_VIEW_AS(key->type, key_items, key->size / item_bytes);
    const size_t most_matches = device->goal == FIND_ALL ? PIECE_BYTES / item_bytes + 1 : 0;
    return allocate(device, CPRIM_MEMORY_PINNED, buffer_bytes, &device->buffer) &&
           allocate(device, CPRIM_MEMORY_PINNED, sizeof *device->answer, &device->answer) &&
           allocate(device, CPRIM_MEMORY_DEVICE, buffer_bytes, &device->items) &&
           allocate(device, CPRIM_MEMORY_DEVICE, most_matches * sizeof *device->positions,
                    &device->positions) &&
           check(device, cprim_memcpy(device->queue, key_items, key->bytes, key->size, NULL)) &&
           /* A kernel's first launch loads it, which is no part of its speed. */
           (!request->stats ||
            check(device, enqueue_search(device, device->key, &device->options)));
}

void close_device(find_device *device) {
    void *const buffers[] = {(void *)device->key.data, device->buffer, device->answer,
                             device->items, device->positions};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) {
        if (buffers[i] != NULL) {
            (void)cprim_free(device->queue, buffers[i]);
        }
    }
    (void)cprim_queue_destroy(device->queue);
    (void)cprim_context_destroy(device->context);
}

bool search_buffer(find_device *device, size_t first, size_t count, size_t *answer) {
    const cprim_view input = CPRIM_VIEW_AS(device->key.type, device->items, count);
    const size_t item_bytes = cprim_type_size(input.type);
    cprim_event *done = NULL;
    cprim_options options = device->options;
    options.done = &done;
    uint64_t ns = 0;
    const bool ok = check(device, cprim_memcpy(device->queue, device->items,
                                               device->buffer + first * item_bytes,
                                               count * item_bytes, NULL)) &&
                    check(device, enqueue_search(device, input, &options)) &&
                    check(device, cprim_event_duration(done, &ns));
    (void)cprim_event_destroy(done);
    if (ok) {
        *answer = *device->answer;
        device->search_ns += ns;
    }
    return ok;
}

bool fetch_positions(find_device *device, size_t first, size_t count, uint32_t *positions) {
    return check(device, cprim_memcpy(device->queue, positions, device->positions + first,
                                      count * sizeof *positions, NULL));
}
