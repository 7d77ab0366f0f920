#ifndef CPRIM_BENCH_LOCATE_PARITY_H
#define CPRIM_BENCH_LOCATE_PARITY_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An even item equals no odd one, so parity keeps matches out of random input. */
typedef enum parity { PARITY_EVEN = 0, PARITY_ALTERNATING = 1, PARITY_ODD = 3 } parity;

/* Sets the lowest bit of each of these packed items. */
hipError_t launch_set_parity(void *items, size_t count, size_t item_bytes, parity wanted);

#ifdef __cplusplus
}
#endif

#endif
