#include "runtime/uploader.h"
#include "platform/cores.h"
#include "runtime/sizes.h"
#include "runtime/wait.h"

#include <signal.h>

/* Within its piece. */
static cprim_span chunk_span(const cprim_uploader *self, size_t chunk) {
    const size_t piece_items = cprim_piece_span(&self->cut, chunk / self->piece_chunks).count;
    const size_t first = chunk % self->piece_chunks * self->chunk_items;
    return (cprim_span){first, smaller(self->chunk_items, piece_items - first)};
}

static char *slot_of(const cprim_uploader *self, size_t chunk) {
    return self->ring->slots + chunk % CPRIM_RING_SLOTS * CPRIM_RING_SLOT_BYTES;
}

static size_t buffer_bytes(const cprim_uploader *self) {
    return cprim_align_scratch(self->cut.piece_items * self->item_bytes);
}

/* Takes the next chunk, and lets go of the mutex while it copies. */
static void fill_next_slot(cprim_uploader *self) {
    const size_t chunk = self->claimed++;
    pthread_mutex_unlock(&self->mutex);
    const size_t origin = cprim_piece_span(&self->cut, chunk / self->piece_chunks).first;
    const cprim_span items = chunk_span(self, chunk);
    const cprim_view part = cprim_view_part(&self->view, origin + items.first, items.count);
    cprim_view_gather(&part, slot_of(self, chunk));
    pthread_mutex_lock(&self->mutex);
    self->is_filled[chunk % CPRIM_RING_SLOTS] = true;
    pthread_cond_signal(&self->slot_filled);
}

static void *work(void *uploader) {
    cprim_uploader *const self = uploader;
    pthread_mutex_lock(&self->mutex);
    while (!self->stopping && self->claimed < self->chunks) {
        if (self->claimed < self->arrived + CPRIM_RING_SLOTS) {
            fill_next_slot(self);
        } else {
            pthread_cond_wait(&self->slot_freed, &self->mutex);
        }
    }
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

/* Having fewer than wanted, or none, only costs time. */
static void start_workers(cprim_uploader *self) {
    const size_t wanted =
        smaller(smaller(CPRIM_UPLOADER_WORKERS, self->chunks / 2), cprim_usable_cores() - 1);
    /* The application's signals stay with its own threads, but a fault in its memory is raised. */
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    while (self->worker_count < wanted &&
           pthread_create(&self->workers[self->worker_count], NULL, work, self) == 0) {
        self->worker_count++;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

/* With no destination, it borrows two buffers. */
static cprim_status begin(cprim_uploader *self, const cprim_call *call, const cprim_view *view,
                          const cprim_cut *cut, void *destination) {
    *self = (cprim_uploader){
        .call = call, .view = *view, .cut = *cut, .item_bytes = cprim_type_size(view->type)};
    pthread_mutex_init(&self->mutex, NULL);
    pthread_cond_init(&self->slot_freed, NULL);
    pthread_cond_init(&self->slot_filled, NULL);
    self->pieces = cprim_piece_count(cut);
    self->chunk_items = CPRIM_RING_SLOT_BYTES / self->item_bytes;
    self->piece_chunks = divide_up(cut->piece_items, self->chunk_items);
    self->chunks = (self->pieces - 1) * self->piece_chunks +
                   divide_up(cprim_piece_span(cut, self->pieces - 1).count, self->chunk_items);

    cprim_pool *const pool = &cprim_queue_device_state(call->queue)->pool;
    CPRIM_TRY(cprim_staging_ring_borrow(pool, &self->ring));
    self->results = self->ring->results;
    if (destination == NULL) {
        CPRIM_TRY(cprim_queue_borrow(call->queue, call->stream,
                                     smaller(self->pieces, 2) * buffer_bytes(self),
                                     &self->buffers));
        destination = self->buffers->memory;
    }
    self->destination = destination;
    CPRIM_TRY_HIP(cprim_queue_wait_stream(call->queue, call->stream), "finish the queue's work");
    start_workers(self);
    return CPRIM_SUCCESS;
}

cprim_status cprim_uploader_begin(cprim_uploader *self, const cprim_call *call,
                                  const cprim_view *view, const cprim_cut *cut) {
    return begin(self, call, view, cut, NULL);
}

static void take_filled_slot(cprim_uploader *self, size_t chunk) {
    pthread_mutex_lock(&self->mutex);
    if (self->claimed == chunk) {
        fill_next_slot(self);
    }
    while (!self->is_filled[chunk % CPRIM_RING_SLOTS]) {
        pthread_cond_wait(&self->slot_filled, &self->mutex);
    }
    self->is_filled[chunk % CPRIM_RING_SLOTS] = false;
    pthread_mutex_unlock(&self->mutex);
}

static cprim_status free_slot(cprim_uploader *self, size_t chunk) {
    CPRIM_TRY_HIP(
        cprim_wait_event(self->ring->sent[chunk % CPRIM_RING_SLOTS], CPRIM_FOREVER,
                         cprim_queue_has(self->call->queue, CPRIM_QUEUE_LOW_POWER_EVENTS)),
        "copy pageable memory to the device");
    pthread_mutex_lock(&self->mutex);
    self->arrived++;
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_signal(&self->slot_freed);
    return CPRIM_SUCCESS;
}

static cprim_status send_chunk(cprim_uploader *self, char *buffer) {
    const size_t chunk = self->sent++;
    const cprim_span items = chunk_span(self, chunk);
    cprim_staging_ring *const ring = self->ring;
    take_filled_slot(self, chunk);
    CPRIM_TRY_HIP(hipMemcpyAsync(buffer + items.first * self->item_bytes, slot_of(self, chunk),
                                 items.count * self->item_bytes, hipMemcpyDefault, ring->stream),
                  "copy pageable memory to the device");
    CPRIM_TRY_HIP(hipEventRecord(ring->sent[chunk % CPRIM_RING_SLOTS], ring->stream),
                  "record an event");
    return chunk < CPRIM_UPLOADER_CHUNKS_IN_FLIGHT
               ? CPRIM_SUCCESS
               : free_slot(self, chunk - CPRIM_UPLOADER_CHUNKS_IN_FLIGHT);
}

cprim_status cprim_uploader_send(cprim_uploader *self, cprim_piece *piece) {
    const size_t number = self->sent / self->piece_chunks;
    const cprim_span items = cprim_piece_span(&self->cut, number);
    char *const buffer = self->destination + number % 2 * buffer_bytes(self);
    while (self->sent < smaller((number + 1) * self->piece_chunks, self->chunks)) {
        CPRIM_TRY(send_chunk(self, buffer));
    }
    *piece = (cprim_piece){items.first, CPRIM_VIEW_AS(self->view.type, buffer, items.count)};
    return CPRIM_SUCCESS;
}

cprim_status cprim_uploader_await(const cprim_uploader *self) {
    return cprim_from_hip(hipStreamWaitEvent(self->call->stream,
                                             self->ring->sent[(self->sent - 1) % CPRIM_RING_SLOTS],
                                             0),
                          "order the stream after a copy");
}

cprim_status cprim_uploader_end(cprim_uploader *self, cprim_status status) {
    pthread_mutex_lock(&self->mutex);
    self->stopping = true;
    pthread_cond_broadcast(&self->slot_freed);
    pthread_mutex_unlock(&self->mutex);
    for (unsigned i = 0; i < self->worker_count; i++) {
        pthread_join(self->workers[i], NULL);
    }
    pthread_cond_destroy(&self->slot_filled);
    pthread_cond_destroy(&self->slot_freed);
    pthread_mutex_destroy(&self->mutex);

    const cprim_call *const call = self->call;
    for (int i = 0; self->ring != NULL && i < 2; i++) {
        hipStream_t stream = i == 0 ? self->ring->stream : call->stream;
        const hipError_t error = cprim_queue_wait_stream(call->queue, stream);
        if (error != hipSuccess) {
            status =
                status != CPRIM_SUCCESS ? status : cprim_from_hip(error, "finish the queue's work");
            cprim_ignore_hip(error);
            /* The buffers must be idle before they are lent again. */
            cprim_drain_stream(stream);
        }
    }
    cprim_pool *const pool = &cprim_queue_device_state(call->queue)->pool;
    cprim_pool_give_back(pool, self->buffers);
    cprim_staging_ring_give_back(pool, self->ring);
    return status;
}

cprim_status cprim_upload(const cprim_call *call, const cprim_view *view, void *destination) {
    const cprim_cut whole = {.items = view->count, .piece_items = view->count};
    cprim_uploader self;
    cprim_piece piece;
    const cprim_status status = begin(&self, call, view, &whole, destination);
    return cprim_uploader_end(&self, status != CPRIM_SUCCESS ? status
                                                             : cprim_uploader_send(&self, &piece));
}
