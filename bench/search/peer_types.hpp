// Turns a case's type and comparison into template arguments. The file that includes this defines
// peer::run.
#pragma once

#include "peer.h"

namespace peer {

template <class Field>
struct Pair {
    Field first, second;
    __host__ __device__ bool operator==(const Pair &other) const {
        return first == other.first && second == other.second;
    }
};

template <cprim_compare Op>
struct Compare {
    template <class Item>
    __device__ bool operator()(const Item &a, const Item &b) const {
        if constexpr (Op == CPRIM_EQ) {
            return a == b;
        } else {
            return Op == CPRIM_GE ? a >= b : a > b;
        }
    }
};

template <class Item, unsigned ItemsPerThread, class Predicate>
hipError_t run(const search_case &problem, Predicate predicate, size_t *position);

template <class Item, cprim_compare Op = CPRIM_EQ>
hipError_t run_configured(const search_case &search, bool wide, size_t *position) {
    // 256 x 16 items of 16 bytes do not fit in shared memory.
    constexpr unsigned many = sizeof(Item) < 16 ? 16 : 8;
    return wide ? run<Item, many>(search, Compare<Op>{}, position)
                : run<Item, 4>(search, Compare<Op>{}, position);
}

template <class Item>
hipError_t run_ordered(const search_case &search, bool wide, size_t *position) {
    return search.compare == CPRIM_EQ   ? run_configured<Item>(search, wide, position)
           : search.compare == CPRIM_GE ? run_configured<Item, CPRIM_GE>(search, wide, position)
                                        : run_configured<Item, CPRIM_GT>(search, wide, position);
}

template <class Half>
hipError_t dispatch(const search_case &search, bool wide, size_t *position) {
    switch (search.type) {
    case CPRIM_U8:
        return run_configured<uint8_t>(search, wide, position);
    case CPRIM_I16:
        return run_configured<int16_t>(search, wide, position);
    case CPRIM_I32:
        return run_ordered<int32_t>(search, wide, position);
    case CPRIM_I64:
        return run_configured<int64_t>(search, wide, position);
    case CPRIM_F16:
        return run_configured<Half>(search, wide, position);
    case CPRIM_F32:
        return run_ordered<float>(search, wide, position);
    case CPRIM_F64:
        return run_configured<double>(search, wide, position);
    case CPRIM_TUPLE(CPRIM_I32, 2):
        return run_configured<Pair<int32_t>>(search, wide, position);
    case CPRIM_TUPLE(CPRIM_F32, 2):
        return run_configured<Pair<float>>(search, wide, position);
    case CPRIM_TUPLE(CPRIM_F64, 2):
        return run_configured<Pair<double>>(search, wide, position);
    default:
        return hipErrorNotSupported;
    }
}

} // namespace peer
