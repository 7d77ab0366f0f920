#include "search/keys/shared.h"
#include "runtime/device.h"
#include "runtime/sizes.h"
cprim_greedy cprim_carve_legs(cprim_carver *carver, uint64_t segments, uint64_t gap) {
    size_t nodes = 0;
    for (uint64_t level = segments - 1; level > 0; level /= CPRIM_GREEDY_FAN_OUT) {
        nodes += level;
    }
    return (cprim_greedy){gap, segments,
                          cprim_carve(carver, nodes * (gap + 1) * sizeof(cprim_leg))};
}
