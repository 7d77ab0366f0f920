#pragma once

#include <cprim/detail/wave.hpp>

namespace cprim::detail {

// __byte_perm, which on AMD goes through scratch memory unless the selector is a constant.
CPRIM_DEVICE uint32_t select_bytes(uint32_t low, uint32_t high, uint32_t selector) {
#ifdef __HIP_DEVICE_COMPILE__
    const uint32_t pairs = (selector & 0x77) | (selector & 0x7700) << 8;
    return __builtin_amdgcn_perm(high, low, (pairs | pairs << 4) & 0x07070707);
#else
    return __byte_perm(low, high, selector);
#endif
}

} // namespace cprim::detail
