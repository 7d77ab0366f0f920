#include "search/keys/shared.h"
#include "runtime/device.h"
#include "runtime/sizes.h"
hipError_t cprim_free_on_device(int device, void *memory) {
    if (memory == NULL) {
        return hipSuccess;
    }
    cprim_device_guard guard;
    const bool is_selected = cprim_guard_begin(&guard, device) == CPRIM_SUCCESS;
    const hipError_t error = hipFree(memory);
    if (is_selected) {
        (void)cprim_guard_end(&guard, CPRIM_SUCCESS);
    }
    return error;
}
cprim_greedy cprim_carve_legs(cprim_carver *carver, uint64_t segments, uint64_t gap) {
    size_t nodes = 0;
    for (uint64_t level = segments - 1; level > 0; level /= CPRIM_GREEDY_FAN_OUT) {
        nodes += level;
    }
    return (cprim_greedy){gap, segments,
                          cprim_carve(carver, nodes * (gap + 1) * sizeof(cprim_leg))};
}
