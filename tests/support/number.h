/* The value of a scalar, by arithmetic, for the oracles. It shares no code with the library. */
#ifndef CPRIM_TESTS_SUPPORT_NUMBER_H
#define CPRIM_TESTS_SUPPORT_NUMBER_H

#include <cprim.h>
#include <math.h>
#include <string.h>

static inline double small_float(unsigned bits, int fraction_bits, int bias) {
    const int exponent = (int)(bits & 0x7fff) >> fraction_bits;
    const unsigned one = 1U << fraction_bits;
    const unsigned fraction = bits % one;
    double value = fraction != 0 ? NAN : INFINITY;
    if (exponent <= 2 * bias) {
        value =
            ldexp(exponent == 0 ? 2 * fraction : one + fraction, exponent - bias - fraction_bits);
    }
    return bits & 0x8000 ? -value : value;
}

/* A long double holds every 64-bit integer exactly. */
static inline long double test_number(cprim_type scalar, const unsigned char *bytes, size_t size) {
    union {
        uint64_t u64;
        int64_t i64;
        int32_t i32;
        int16_t i16;
        int8_t i8;
        float f32;
        double f64;
    } as = {0};
    memcpy(&as, bytes, size);
    switch (scalar) {
    case CPRIM_I8:
        return as.i8;
    case CPRIM_I16:
        return as.i16;
    case CPRIM_I32:
        return as.i32;
    case CPRIM_I64:
        return (long double)as.i64;
    case CPRIM_F16:
        return small_float((unsigned)as.u64, 10, 15);
    case CPRIM_BF16:
        return small_float((unsigned)as.u64, 7, 127);
    case CPRIM_F32:
        return as.f32;
    case CPRIM_F64:
        return as.f64;
    default:
        return (long double)as.u64;
    }
}

#endif
