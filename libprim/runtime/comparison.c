#include "runtime/comparison.h"

cprim_status cprim_describe_comparison(const cprim_options *options, cprim_type type,
                                       cprim_comparison *comparison) {
    static const uint32_t accepted[] = {
        [CPRIM_EQ] = CPRIM_EQUAL,   [CPRIM_NE] = CPRIM_LESS | CPRIM_GREATER | CPRIM_UNORDERED,
        [CPRIM_LT] = CPRIM_LESS,    [CPRIM_LE] = CPRIM_LESS | CPRIM_EQUAL,
        [CPRIM_GT] = CPRIM_GREATER, [CPRIM_GE] = CPRIM_GREATER | CPRIM_EQUAL};
    const uint32_t flags = options->flags;
    const bool is_order = options->compare != CPRIM_EQ && options->compare != CPRIM_NE;
    if ((flags & (CPRIM_BITWISE | CPRIM_IGNORE_CASE)) != 0 && is_order) {
        return cprim_fail(
            CPRIM_ERROR_INVALID_VALUE,
            "options has %s with an ordering; it goes with CPRIM_EQ and CPRIM_NE only",
            (flags & CPRIM_BITWISE) != 0 ? "CPRIM_BITWISE" : "CPRIM_IGNORE_CASE");
    }
    if ((flags & CPRIM_IGNORE_CASE) != 0 && cprim_scalar_of(type) != CPRIM_U8) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options has CPRIM_IGNORE_CASE but input.type is %s; use U8",
                          cprim_name_type(type).text);
    }
    *comparison = (cprim_comparison){.item_bytes = (uint32_t)cprim_type_size(type),
                                     .scalar_bytes = (uint32_t)cprim_scalar_size(type),
                                     .fields = cprim_fields_of(type),
                                     .accepted = accepted[options->compare],
                                     .is_order = is_order,
                                     .fold_case = (flags & CPRIM_IGNORE_CASE) != 0};
    if ((flags & CPRIM_BITWISE) == 0) {
        comparison->format = cprim_number_format_of(type);
    }
    for (uint32_t at = 0; comparison->format.infinity != 0 && at < 8;
         at += comparison->scalar_bytes) {
        comparison->each.sign |= comparison->format.sign << 8 * at;
        comparison->each.infinity |= comparison->format.infinity << 8 * at;
    }
    return CPRIM_SUCCESS;
}
