#include "search/operands.h"

#include "runtime/sizes.h"

cprim_status cprim_call_rows(cprim_call *call, cprim_rows *rows, cprim_row_names names) {
    CPRIM_TRY(cprim_call_input(call, names.items, &rows->items));
    CPRIM_TRY(cprim_call_input(call, names.begins, &rows->begins));
    CPRIM_TRY(cprim_call_input(call, names.ends, &rows->ends));
    CPRIM_TRY(cprim_check_count_type(rows->begins.type, names.begins));
    CPRIM_TRY(cprim_check_count_type(rows->ends.type, names.ends));
    if (rows->begins.count != rows->ends.count) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "%s.count is %zu but %s.count is %zu; pass one of each for every row",
                          names.begins, rows->begins.count, names.ends, rows->ends.count);
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_call_match_positions(cprim_call *call, cprim_out *positions, size_t items,
                                        size_t most) {
    CPRIM_TRY(cprim_check_position_type(positions, "positions", items));
    CPRIM_TRY(cprim_check_out(positions, "positions", positions->count));
    positions->count = smaller(positions->count, most);
    return cprim_call_output(call, "positions", positions, positions->count, CPRIM_WRITES_FIRST);
}
