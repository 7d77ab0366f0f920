#include "macros.h"

#include <type_traits>

namespace {

template <class T, class = void>
constexpr bool has_a_type = false;
template <class T>
constexpr bool has_a_type<T, std::void_t<decltype(cprim_type_of(static_cast<T *>(nullptr)))>> =
    true;

static_assert(has_a_type<const int> && !has_a_type<void> && !has_a_type<int *>);
static_assert(CPRIM_TYPE_OF(u"a") == CPRIM_U16 && CPRIM_TYPE_OF(U"a") == CPRIM_U32);

} // namespace

extern "C" int check_macros_in_cpp() {
    return check_macros();
}
