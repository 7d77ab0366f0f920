/* Lets tests on `host` see which engines a search has reached. On a GPU this compiles to nothing.
 */
#ifndef CPRIM_SEARCH_KEY_ENGINES_H
#define CPRIM_SEARCH_KEY_ENGINES_H

typedef enum cprim_engine {
    CPRIM_ENGINE_DIRECT = 0x01,
    CPRIM_ENGINE_GENERIC = 0x02,
    CPRIM_ENGINE_SKIP = 0x04,
    CPRIM_ENGINE_FILTER = 0x08,
    CPRIM_ENGINE_PERIODIC = 0x10,
    CPRIM_ENGINE_FINGERPRINT = 0x20,
    CPRIM_ENGINE_TWO_WAY = 0x40,
    CPRIM_ENGINE_LONG_KEY = 0x80,
    CPRIM_ENGINE_SHORT_KEY = 0x100,
    CPRIM_ENGINE_REPEAT = 0x200,
    CPRIM_ENGINES_END = 0x400
} cprim_engine;

#ifdef __cplusplus
#include <cprim/detail/wave.hpp>

namespace cprim::search {

CPRIM_DEVICE void note_engine([[maybe_unused]] cprim_engine engine) {
#ifdef CPRIM_HIP_ON_HOST
    cprim_host_thread.marks |= engine;
#endif
}

} // namespace cprim::search
#endif

#endif
