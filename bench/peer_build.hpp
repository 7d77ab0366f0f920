#pragma once

// A build that only checks that everything compiles saves minutes with one type for each of a
// peer's calls.
#ifdef CPRIM_QUICK_PROGRAMS
constexpr bool has_every_type = false;
#else
constexpr bool has_every_type = true;
#endif
