/* Brings a view in ordinary memory to the device, packed, one piece at a time.
 *
 * One thread cannot copy as fast as the bus can, so several fill a dock's slots with parcels, ahead
 * of need. The calling thread sends those on, and is the only one that talks to the device. */
#ifndef CPRIM_RUNTIME_FEEDER_H
#define CPRIM_RUNTIME_FEEDER_H

#include "runtime/call.h"
#include "runtime/dock.h"
#include "runtime/pieces.h"

enum {
    CPRIM_FEEDER_WORKERS = 8,
    /* Enough to keep the bus busy while the calling thread launches a piece's kernels. */
    CPRIM_FEEDER_PARCELS_IN_FLIGHT = 4
};

typedef struct cprim_piece {
    size_t origin;    /* its first item's number in the view */
    cprim_view items; /* on the device */
} cprim_piece;

typedef struct cprim_feeder {
    size_t pieces;
    uint64_t *mailbox; /* the dock's, for the caller's use */

    /* The rest is the feeder's own. Parcels are numbered through all the pieces. */
    const cprim_call *call;
    cprim_view view;
    cprim_cut cut;
    size_t item_bytes, parcel_items, piece_parcels, parcels;
    cprim_dock *dock;
    cprim_scratch *buffers;
    size_t sent;
    unsigned worker_count;
    pthread_t workers[CPRIM_FEEDER_WORKERS];

    pthread_mutex_t mutex; /* guards what follows */
    pthread_cond_t slot_freed, slot_filled;
    size_t claimed; /* parcels that some thread has begun */
    size_t arrived; /* parcels whose slots are free again */
    bool is_filled[CPRIM_DOCK_SLOTS];
    bool stopping;
} cprim_feeder;

/* Waits for the work on the call's stream, which may be writing the view, and starts the workers.
 * Call cprim_feeder_end afterwards, even if this fails. */
cprim_status cprim_feeder_begin(cprim_feeder *self, const cprim_call *call, const cprim_view *view,
                                const cprim_cut *cut);
/* Sends the next piece. It takes the place of the piece before last, so all work on that one must
 * be over. */
cprim_status cprim_feeder_send(cprim_feeder *self, cprim_piece *piece);
/* Makes the later work on the call's stream wait until the latest piece is there. */
cprim_status cprim_feeder_await(const cprim_feeder *self);
/* Stops the workers, and waits for the copies and the stream. Returns `status`, or else its own
 * failure. */
cprim_status cprim_feeder_end(cprim_feeder *self, cprim_status status);

#endif
