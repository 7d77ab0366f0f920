#include "search/motif/operands.h"

cprim_status cprim_call_motif_input(cprim_call *call, cprim_pattern_search *search) {
    cprim_view *const input = &search->input;
    CPRIM_TRY(cprim_check_view(input, "input"));
    if (input->type != CPRIM_U8) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "input.type is %s; pass its bytes as U8",
                          cprim_name_type(input->type).text);
    }
    CPRIM_TRY(cprim_check_packed(input, "input"));
    return cprim_call_streamable_input(call, search);
}

cprim_status cprim_check_mismatches(const cprim_out *mismatches, size_t room, uint32_t largest) {
    CPRIM_TRY(cprim_check_out(mismatches, "mismatches", room));
    CPRIM_TRY(cprim_check_integer_type(mismatches->type, "mismatches"));
    if ((mismatches->type == CPRIM_U8 && largest > UINT8_MAX) ||
        (mismatches->type == CPRIM_I8 && largest > INT8_MAX)) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "mismatches.type is %s, which cannot hold %zu; use U16",
                          cprim_name_type(mismatches->type).text, (size_t)largest);
    }
    return CPRIM_SUCCESS;
}
