/* Shifts and rotations within tiles. <cprim.h> has the rules. */
#ifndef CPRIM_SHUFFLE_H
#define CPRIM_SHUFFLE_H

#include <cprim/core.h>

CPRIM_BEGIN_API

/* ---- Block shuffle ---------------------------------------------------------------------------
 * The input is cut into tiles, one for each block of 1 to 1024 threads; the last may be short.
 * Within a tile of t items, out[i] = in[j]. Where j falls outside the tile, out[i] is left as it
 * was. Input and output have the same type, which may be any. `output` may be a packed `input`
 * itself. For your own kernels, see <cprim/device.hpp>.
 *
 * An item left as it was makes memory merge the bytes around it with the old ones. So offset, up
 * and down are slower than a copy where tiles are only a cache line or two long; rotate is not.
 *
 * The examples have the input {1, 2, 3, 4, 5, 6, 7}, and _ is an item left as it was. */

/* j = i + distance
 *
 *     block_size 4, distance 2                  {3, 4, _, _,  7, _, _} */
cprim_status cprim_block_offset(cprim_queue *queue, cprim_view input, cprim_out output,
                                uint32_t block_size, int32_t distance,
                                const cprim_options *options);
/* j = (i + distance) mod t, for any distance. A short last tile turns within itself.
 *
 *     block_size 4, distance -1                 {4, 1, 2, 3,  7, 5, 6} */
cprim_status cprim_block_rotate(cprim_queue *queue, cprim_view input, cprim_out output,
                                uint32_t block_size, int32_t distance,
                                const cprim_options *options);
/* t = block_size * items_per_thread, which must not be 0. Up has j = i - 1, and down j = i + 1.
 *
 *     block_size 2, items_per_thread 2, up      {_, 1, 2, 3,  _, 5, 6}
 *     block_size 2, items_per_thread 2, down    {2, 3, 4, _,  6, 7, _} */
cprim_status cprim_block_up(cprim_queue *queue, cprim_view input, cprim_out output,
                            uint32_t block_size, uint32_t items_per_thread,
                            const cprim_options *options);
cprim_status cprim_block_down(cprim_queue *queue, cprim_view input, cprim_out output,
                              uint32_t block_size, uint32_t items_per_thread,
                              const cprim_options *options);

CPRIM_END_API

#endif
