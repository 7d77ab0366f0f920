/* Brings a view in pageable memory to the device, packed, one piece at a time.
 *
 * One thread cannot copy as fast as the bus can, so several fill a staging ring's slots with
 * chunks, ahead of need. The calling thread sends those on, and is the only one that talks to the
 * device. */
#ifndef CPRIM_RUNTIME_UPLOADER_H
#define CPRIM_RUNTIME_UPLOADER_H

#include "runtime/call.h"
#include "runtime/pieces.h"
#include "runtime/staging_ring.h"

enum {
    CPRIM_UPLOADER_WORKERS = 8,
    /* Enough to keep the bus busy while the calling thread launches a piece's kernels. */
    CPRIM_UPLOADER_CHUNKS_IN_FLIGHT = 4
};

typedef struct cprim_piece {
    size_t origin;    /* its first item's number in the view */
    cprim_view items; /* on the device */
} cprim_piece;

typedef struct cprim_uploader {
    size_t pieces;
    uint64_t *results; /* the staging ring's, for the caller's use */

    /* The rest is the uploader's own. Chunks are numbered through all the pieces. */
    const cprim_call *call;
    cprim_view view;
    cprim_cut cut;
    size_t item_bytes, chunk_items, piece_chunks, chunks;
    cprim_staging_ring *ring;
    cprim_scratch *buffers;
    char *destination; /* the buffers' memory, or the caller's */
    size_t sent;
    unsigned worker_count;
    pthread_t workers[CPRIM_UPLOADER_WORKERS];

    pthread_mutex_t mutex; /* guards what follows */
    pthread_cond_t slot_freed, slot_filled;
    size_t claimed; /* chunks that some thread has begun */
    size_t arrived; /* chunks whose slots are free again */
    bool is_filled[CPRIM_RING_SLOTS];
    bool stopping;
} cprim_uploader;

/* Waits for the work on the call's stream, which may be writing the view, and starts the workers.
 * Call cprim_uploader_end afterwards, even if this fails. */
cprim_status cprim_uploader_begin(cprim_uploader *self, const cprim_call *call,
                                  const cprim_view *view, const cprim_cut *cut);
/* Sends the next piece. It takes the place of the piece before last, so all work on that one must
 * be over. */
cprim_status cprim_uploader_send(cprim_uploader *self, cprim_piece *piece);
/* Makes the later work on the call's stream wait until the latest piece is there. */
cprim_status cprim_uploader_await(const cprim_uploader *self);
/* Stops the workers, and waits for the copies and the stream. Returns `status`, or else its own
 * failure. */
cprim_status cprim_uploader_end(cprim_uploader *self, cprim_status status);

/* Sends a whole view to `destination`, and waits for that and for the call's stream. */
cprim_status cprim_upload(const cprim_call *call, const cprim_view *view, void *destination);

#endif
