/* A libFuzzer target for the calls for many keys; scripts/fuzz runs it. The bytes are the choices
 * of the property test's recipe, and then edits to the input. */
#include "choices.h"
#include "keys/recipe.h"

static size_t choose(void *state, size_t bound) {
    return take(state, bound);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    recipe self = {data, data + size};
    const cprim_type type = CPRIM_U8 + (cprim_type)(take(&self, 2) * take(&self, CPRIM_I64));
    key_problem problem = make_up_problem(type, 12, 5, choose, &self);
    const size_t item_bytes = cprim_type_size(type);
    const size_t input_bytes = problem.n * item_bytes;
    while (self.next < self.end && input_bytes > 0) {
        const uint64_t *const bounds = problem.keys.bounds + take(&self, problem.keys.count);
        const size_t bytes = (bounds[1] - bounds[0]) * item_bytes;
        const size_t at = take(&self, 1 << 16) % input_bytes;
        const size_t left = input_bytes - at;
        memcpy(problem.input + at, problem.keys.items + bounds[0] * item_bytes,
               bytes < left ? bytes : left);
    }
    test_describe("type %u, n %zu, %zu keys", type, problem.n, problem.keys.count);
    check_problem(&problem);
    return 0;
}
