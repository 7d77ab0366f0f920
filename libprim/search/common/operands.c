#include "search/common/operands.h"

cprim_status cprim_call_match_positions(cprim_call *call, cprim_out *positions, size_t items,
                                        size_t most) {
    CPRIM_TRY(cprim_check_position_type(positions, "positions", items));
    return cprim_call_first_items(call, "positions", positions, most);
}

cprim_status cprim_check_set_device(const cprim_call *call, const char *name, int device) {
    if (device != call->device) {
        return cprim_fail(
            CPRIM_ERROR_INVALID_DEVICE,
            "%s is on device %d but the queue is on device %d; make a set for each device", name,
            device, call->device);
    }
    return CPRIM_SUCCESS;
}
