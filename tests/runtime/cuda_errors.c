/* CUDA's own errors for a card that is healthy, but cannot be used. These tests need no GPU. */
#include "runtime/error.h"
#include "support/support.h"

Test(cuda_errors, are_no_faults) {
    const struct {
        int error;
        cprim_status status;
    } pairs[] = {{34, CPRIM_ERROR_NO_DEVICE},   /* a stub driver */
                 {46, CPRIM_ERROR_NO_DEVICE},   /* busy, in exclusive mode */
                 {803, CPRIM_ERROR_NO_DEVICE},  /* drivers that do not match */
                 {222, CPRIM_ERROR_NO_KERNEL},  /* PTX that is too new */
                 {223, CPRIM_ERROR_NO_KERNEL}}; /* compiling it is turned off */
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const hipError_t error = (hipError_t)pairs[i].error;
        ASSERT_REFUSED(cprim_from_hip(error, "test"), pairs[i].status, hipGetErrorString(error));
    }
}
