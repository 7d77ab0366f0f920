/* Arithmetic on sizes, for the C files. Kernels have their own, in <cprim/detail/wave.hpp>. */
#ifndef CPRIM_RUNTIME_SIZES_H
#define CPRIM_RUNTIME_SIZES_H

#include <stddef.h>

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b) {
    return a < b ? b : a;
}

static inline size_t divide_up(size_t amount, size_t part) {
    return amount / part + (amount % part != 0 ? 1 : 0);
}

static inline size_t round_up(size_t amount, size_t part) {
    return divide_up(amount, part) * part;
}

#endif
