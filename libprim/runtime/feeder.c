#include "runtime/feeder.h"
#include "runtime/sizes.h"

#include <signal.h>
#include <unistd.h>

/* Within its piece. */
static cprim_span parcel_span(const cprim_feeder *self, size_t parcel) {
    const size_t piece_items = cprim_piece_span(&self->cut, parcel / self->piece_parcels).count;
    const size_t first = parcel % self->piece_parcels * self->parcel_items;
    return (cprim_span){first, smaller(self->parcel_items, piece_items - first)};
}

static char *slot_of(const cprim_feeder *self, size_t parcel) {
    return self->dock->slots + parcel % CPRIM_DOCK_SLOTS * CPRIM_DOCK_SLOT_BYTES;
}

static size_t buffer_bytes(const cprim_feeder *self) {
    return cprim_align_scratch(self->cut.piece_items * self->item_bytes);
}

/* Takes the next parcel, and lets go of the mutex while it copies. */
static void fill_next_slot(cprim_feeder *self) {
    const size_t parcel = self->claimed++;
    pthread_mutex_unlock(&self->mutex);
    const size_t origin = cprim_piece_span(&self->cut, parcel / self->piece_parcels).first;
    const cprim_span items = parcel_span(self, parcel);
    const cprim_view part = cprim_view_part(&self->view, origin + items.first, items.count);
    cprim_view_gather(&part, slot_of(self, parcel));
    pthread_mutex_lock(&self->mutex);
    self->is_filled[parcel % CPRIM_DOCK_SLOTS] = true;
    pthread_cond_signal(&self->slot_filled);
}

static void *work(void *feeder) {
    cprim_feeder *const self = feeder;
    pthread_mutex_lock(&self->mutex);
    while (!self->stopping && self->claimed < self->parcels) {
        if (self->claimed < self->arrived + CPRIM_DOCK_SLOTS) {
            fill_next_slot(self);
        } else {
            pthread_cond_wait(&self->slot_freed, &self->mutex);
        }
    }
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

/* Having fewer than wanted, or none, only costs time. */
static void start_workers(cprim_feeder *self) {
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
    const size_t wanted = smaller(smaller(CPRIM_FEEDER_WORKERS, self->parcels / 2),
                                  processors > 1 ? (size_t)processors - 1 : 0);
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

cprim_status cprim_feeder_begin(cprim_feeder *self, const cprim_call *call, const cprim_view *view,
                                const cprim_cut *cut) {
    *self = (cprim_feeder){
        .call = call, .view = *view, .cut = *cut, .item_bytes = cprim_type_size(view->type)};
    pthread_mutex_init(&self->mutex, NULL);
    pthread_cond_init(&self->slot_freed, NULL);
    pthread_cond_init(&self->slot_filled, NULL);
    self->pieces = cprim_piece_count(cut);
    self->parcel_items = CPRIM_DOCK_SLOT_BYTES / self->item_bytes;
    self->piece_parcels = divide_up(cut->piece_items, self->parcel_items);
    self->parcels = (self->pieces - 1) * self->piece_parcels +
                    divide_up(cprim_piece_span(cut, self->pieces - 1).count, self->parcel_items);

    cprim_pool *const pool = &cprim_queue_member(call->queue)->pool;
    CPRIM_TRY(cprim_dock_borrow(pool, cprim_queue_has(call->queue, CPRIM_QUEUE_LOW_POWER_EVENTS),
                                &self->dock));
    self->mailbox = self->dock->mailbox;
    CPRIM_TRY(cprim_pool_borrow(pool, call->stream, smaller(self->pieces, 2) * buffer_bytes(self),
                                &self->buffers));
    CPRIM_TRY_HIP(cprim_queue_wait_stream(call->queue, call->stream), "finish the queue's work");
    start_workers(self);
    return CPRIM_SUCCESS;
}

static void take_filled_slot(cprim_feeder *self, size_t parcel) {
    pthread_mutex_lock(&self->mutex);
    if (self->claimed == parcel) {
        fill_next_slot(self);
    }
    while (!self->is_filled[parcel % CPRIM_DOCK_SLOTS]) {
        pthread_cond_wait(&self->slot_filled, &self->mutex);
    }
    self->is_filled[parcel % CPRIM_DOCK_SLOTS] = false;
    pthread_mutex_unlock(&self->mutex);
}

static cprim_status free_slot(cprim_feeder *self, size_t parcel) {
    CPRIM_TRY_HIP(hipEventSynchronize(self->dock->sent[parcel % CPRIM_DOCK_SLOTS]),
                  "copy ordinary memory to the device");
    pthread_mutex_lock(&self->mutex);
    self->arrived++;
    pthread_mutex_unlock(&self->mutex);
    pthread_cond_signal(&self->slot_freed);
    return CPRIM_SUCCESS;
}

static cprim_status send_parcel(cprim_feeder *self, char *buffer) {
    const size_t parcel = self->sent++;
    const cprim_span items = parcel_span(self, parcel);
    cprim_dock *const dock = self->dock;
    take_filled_slot(self, parcel);
    CPRIM_TRY_HIP(hipMemcpyAsync(buffer + items.first * self->item_bytes, slot_of(self, parcel),
                                 items.count * self->item_bytes, hipMemcpyDefault, dock->stream),
                  "copy ordinary memory to the device");
    CPRIM_TRY_HIP(hipEventRecord(dock->sent[parcel % CPRIM_DOCK_SLOTS], dock->stream),
                  "record an event");
    return parcel < CPRIM_FEEDER_PARCELS_IN_FLIGHT
               ? CPRIM_SUCCESS
               : free_slot(self, parcel - CPRIM_FEEDER_PARCELS_IN_FLIGHT);
}

cprim_status cprim_feeder_send(cprim_feeder *self, cprim_piece *piece) {
    const size_t number = self->sent / self->piece_parcels;
    const cprim_span items = cprim_piece_span(&self->cut, number);
    char *const buffer = (char *)self->buffers->memory + number % 2 * buffer_bytes(self);
    while (self->sent < smaller((number + 1) * self->piece_parcels, self->parcels)) {
        CPRIM_TRY(send_parcel(self, buffer));
    }
    *piece = (cprim_piece){items.first, CPRIM_VIEW_AS(self->view.type, buffer, items.count)};
    return CPRIM_SUCCESS;
}

cprim_status cprim_feeder_await(const cprim_feeder *self) {
    return cprim_from_hip(hipStreamWaitEvent(self->call->stream,
                                             self->dock->sent[(self->sent - 1) % CPRIM_DOCK_SLOTS],
                                             0),
                          "order the stream after a copy");
}

cprim_status cprim_feeder_end(cprim_feeder *self, cprim_status status) {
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
    for (int i = 0; self->dock != NULL && i < 2; i++) {
        hipStream_t stream = i == 0 ? self->dock->stream : call->stream;
        const hipError_t error = cprim_queue_wait_stream(call->queue, stream);
        if (error != hipSuccess) {
            status =
                status != CPRIM_SUCCESS ? status : cprim_from_hip(error, "finish the queue's work");
            cprim_ignore_hip(error);
            /* The buffers must be idle before they are lent again. */
            cprim_ignore_hip(hipStreamSynchronize(stream));
        }
    }
    cprim_pool *const pool = &cprim_queue_member(call->queue)->pool;
    cprim_pool_give_back(pool, self->buffers);
    cprim_dock_give_back(pool, self->dock);
    return status;
}
