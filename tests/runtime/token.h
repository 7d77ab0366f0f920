/* A call of the tests' own, which takes any amount of scratch and next to no time. It writes a
 * token at both ends of its scratch and reads them back, so calls that share any mix theirs up. */
#ifndef CPRIM_TESTS_RUNTIME_TOKEN_H
#define CPRIM_TESTS_RUNTIME_TOKEN_H

#include <cprim.h>

/* `result` is pinned, and gets token_result(token). `scratch_bytes` is at least 8. */
cprim_status token_call(cprim_queue *queue, size_t scratch_bytes, uint8_t token, uint64_t *result,
                        const cprim_options *options);

static inline uint64_t token_result(uint8_t token) {
    return token * UINT64_C(0x0101010101010101);
}

#endif
