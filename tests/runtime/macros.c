#include "macros.h"
#include "support/support.h"

int check_macros_in_cpp(void);

Test(macros, in_c_and_in_cpp) {
    ASSERT_EQUAL(check_macros(), 0);
    ASSERT_EQUAL(check_macros_in_cpp(), 0);
}
