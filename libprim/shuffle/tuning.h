/* The numbers that set the speed of the block shuffles, and never their results. */
#ifndef CPRIM_SHUFFLE_TUNING_H
#define CPRIM_SHUFFLE_TUNING_H

enum {
    CPRIM_SHUFFLE_THREADS = 256,
    /* Four 16-byte loads for each thread, and room for a full compute unit's blocks. */
    CPRIM_SHUFFLE_STAGE_BYTES = 16 << 10
};

#endif
