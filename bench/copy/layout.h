/* Checks on the device what a copy, fill or shuffle wrote. Every source holds noise, which is a
 * function of the position, so the right answer needs no second copy of the data. */
#ifndef CPRIM_BENCH_LAYOUT_H
#define CPRIM_BENCH_LAYOUT_H

#include "bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a destination holds before each contender runs. */
enum { BENCH_POISON = 0xc9 };
/* Room that noise and destinations have beyond their size, for misaligning them. */
enum { BENCH_SLACK = 256 };

typedef enum bench_edge { BENCH_UNTOUCHED, BENCH_WRAPS, BENCH_CLAMPS } bench_edge;

/* The destination is packed rows. Item i of row r is item i + shift of the row of noise that starts
 * at byte origin + r * pitch, and `edge` says what becomes of one outside that row. */
typedef struct bench_layout {
    size_t bytes, item_bytes, row_items;
    size_t origin, pitch;
    int64_t shift;
    bench_edge edge;
} bench_layout;

static inline bench_layout bench_rows(size_t bytes, size_t row_bytes, size_t origin, size_t pitch) {
    const bench_layout layout = {bytes, 1, row_bytes, origin, pitch, 0, BENCH_UNTOUCHED};
    return layout;
}

/* A source of noise and a destination, both of bench.bytes, which are made when first asked for. */
const unsigned char *bench_noise(void);
unsigned char *bench_destination(void);
void bench_release_buffers(void);
/* The first byte of the noise. */
int bench_first_noise(void);

/* Runs `work` once, and checks what it leaves at `to`. */
void bench_verify(const char *name, bench_work *work, void *argument, unsigned char *to,
                  bench_layout layout);
/* The same, and then times it. */
bench_figure bench_contend(const char *name, bench_work *work, void *argument, unsigned char *to,
                           bench_layout layout);
/* The figure of a peer that is missing, or left out. */
#define BENCH_NO_PEER ((bench_figure){"", 0, false})
/* C, measured once for each size in a row. */
bench_figure bench_copy_limit(size_t bytes);

hipError_t bench_launch_noise(unsigned char *to, size_t bytes);
/* Adds the number of wrong bytes to `*wrong`. */
hipError_t bench_launch_check(const unsigned char *written, const bench_layout *layout,
                              unsigned long long *wrong);

#ifdef __cplusplus
}
#endif

#endif
