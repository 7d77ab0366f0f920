/* <cprim.h> alone, as C and as C++. Its constants are ABI too, but leave no trace in the library
 * for abidiff to see. */
#include <cprim.h>

#include <assert.h>

static_assert(CPRIM_U8 == 1 && CPRIM_I8 == 2 && CPRIM_U16 == 3 && CPRIM_I16 == 4 &&
                  CPRIM_U32 == 5 && CPRIM_I32 == 6 && CPRIM_U64 == 7 && CPRIM_I64 == 8 &&
                  CPRIM_F16 == 9 && CPRIM_BF16 == 10 && CPRIM_F32 == 11 && CPRIM_F64 == 12,
              "scalars");
static_assert(CPRIM_TUPLE(CPRIM_F32, 3) == 0x20b && CPRIM_OPAQUE(17) == 0x10ff, "items");
static_assert(CPRIM_SYNCHRONOUS == 1 && CPRIM_BITWISE == 2 && CPRIM_IGNORE_CASE == 4 &&
                  CPRIM_NON_OVERLAPPING == 8 && CPRIM_DESCENDING == 16,
              "options");
static_assert(CPRIM_QUEUE_OUT_OF_ORDER == 0x1 && CPRIM_QUEUE_PROFILING == 0x2 &&
                  CPRIM_QUEUE_ON_DEVICE == 0x4 && CPRIM_QUEUE_ON_DEVICE_DEFAULT == 0x8 &&
                  CPRIM_QUEUE_DISCARD_EVENTS == 0x10 && CPRIM_QUEUE_PRIORITY_LOW == 0x20 &&
                  CPRIM_QUEUE_PRIORITY_HIGH == 0x40 && CPRIM_QUEUE_SUBMISSION_BATCHED == 0x80 &&
                  CPRIM_QUEUE_SUBMISSION_IMMEDIATE == 0x100 &&
                  CPRIM_QUEUE_USE_DEFAULT_STREAM == 0x200 &&
                  CPRIM_QUEUE_SYNC_WITH_DEFAULT_STREAM == 0x400 &&
                  CPRIM_QUEUE_LOW_POWER_EVENTS == 0x800,
              "queue flags");

#ifndef ITEM
#define ITEM long
#endif

cprim_status search_for_itself(cprim_queue *queue, const ITEM *items, size_t *at) {
    const cprim_options options = CPRIM_OPTIONS_INIT;
    return cprim_search(queue, CPRIM_VIEW(items, 1), CPRIM_VIEW(items, 1), CPRIM_OUT(at, 1),
                        &options);
}
