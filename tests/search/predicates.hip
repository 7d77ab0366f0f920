#include "predicates.h"

#include <cprim/predicate.hpp>

namespace {

__device__ bool is_equal(int32_t item, int32_t key) {
    return item == key;
}

__device__ bool is_same(const tagged &item, const tagged &key) {
    return item.tag == key.tag && item.value == key.value;
}

__device__ bool is_tagged(const tagged &item, char tag) {
    return item.tag == tag;
}

__device__ bool is_close(float item, float key, const float *tolerance) {
    return item - key <= *tolerance && key - item <= *tolerance;
}

__device__ bool is_base(char item, char key) {
    return key == 'N' || item == key;
}

__device__ bool has_last_word(const page &item, uint32_t key) {
    return item.words[511] == key;
}

__device__ bool is_before(const tagged &a, const tagged &b) {
    return a.value != b.value ? a.value < b.value : a.tag < b.tag;
}

} // namespace

CPRIM_PREDICATE(equal_i32, int32_t, int32_t, is_equal);
CPRIM_PREDICATE(same_tagged, tagged, tagged, is_same);
CPRIM_PREDICATE(has_tag, tagged, char, is_tagged);
CPRIM_PREDICATE(close_floats, float, float, is_close);
CPRIM_PREDICATE(same_base, char, char, is_base);
CPRIM_PREDICATE(ends_with, page, uint32_t, has_last_word);
CPRIM_PREDICATE(tagged_before, tagged, tagged, is_before);
