/* Makes up a search for many keys, for the property test and the fuzzer. */
#ifndef CPRIM_TESTS_KEYS_RECIPE_H
#define CPRIM_TESTS_KEYS_RECIPE_H

#include "problem.h"

/* Gives a number below `bound`. */
typedef size_t chooser(void *state, size_t bound);

/* The input has up to about 2^input_bits items, and there are up to about 2^key_bits keys. */
key_problem make_up_problem(cprim_type type, size_t input_bits, size_t key_bits, chooser *choose,
                            void *state);

#endif
