#pragma once
#include "search/sink/sink.h"
#ifdef __cplusplus
extern "C" {
#endif
enum { CPRIM_BATCH_ROWS = (1 << CPRIM_ROW_BITS) - 1 };
cprim_greedy cprim_carve_legs(cprim_carver *carver, uint64_t segments, uint64_t gap);
#ifdef __cplusplus
}
#endif
