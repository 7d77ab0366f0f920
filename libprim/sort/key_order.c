#include "sort/key_order.h"

cprim_key_order cprim_key_order_of(cprim_type type, bool is_descending, bool has_ties) {
    const cprim_number_format format = cprim_number_format_of(cprim_scalar_of(type));
    const uint32_t bytes = (uint32_t)cprim_scalar_size(type);
    const uint64_t mask = bytes == 8 ? UINT64_MAX : (UINT64_C(1) << 8 * bytes) - 1;
    const bool is_float = format.infinity != 0;
    /* +0 has the key of -0, or the next. */
    const uint64_t positive_base = format.infinity + (has_ties ? 0 : 1);
    return (cprim_key_order){.bytes = bytes,
                             .fields = cprim_fields_of(type),
                             .is_float = is_float,
                             .flip = (is_descending ? mask : 0) ^ (is_float ? 0 : format.sign),
                             .sign = format.sign,
                             .mask = mask,
                             .negative_base = format.sign | format.infinity,
                             .positive_base = positive_base,
                             .highest = has_ties ? positive_base + format.infinity + 1 : mask};
}
