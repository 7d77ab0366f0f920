// Your own comparison, for cprim's searches. In a .hip or .cu file:
//
//     #include <cprim/predicate.hpp>
//
//     __device__ bool is_close(float item, float key_item, const float *tolerance) {
//         return fabsf(item - key_item) <= *tolerance;
//     }
//     CPRIM_PREDICATE(close_floats, float, float, is_close);
//
// and in C:
//
//     extern const cprim_predicate close_floats;
//     options.predicate = &close_floats;
//     options.predicate_data = tolerance_on_device;
//
// The function takes an input item and a key item, by value or by const reference. A third
// parameter, a pointer to const of any type, receives predicate_data. It may be called on any pair
// of items, any number of times, and must give the same answer each time.
//
// The two types may differ, and may be any trivially copyable ones of up to 2048 bytes. The views'
// items must have their sizes and alignments; CPRIM_OPAQUE(sizeof(T)) describes a struct.
//
// Where they are the same, the predicate can also be the order of a sorted search: it then says
// whether its first argument comes before its second, as for std::lower_bound. Such a search builds
// no tree and takes no index.
#pragma once

#include <cprim/detail/predicate_kernels.hpp>

// Defines `name`, with C linkage. Use it outside any function or unnamed namespace.
#define CPRIM_PREDICATE(name, Input, Key, function)                                                \
    struct cprim_function_##name {                                                                 \
        template <class... Arguments>                                                              \
        static __device__ auto call(const Arguments &...arguments)                                 \
            -> decltype(function(arguments...)) {                                                  \
            return function(arguments...);                                                         \
        }                                                                                          \
    };                                                                                             \
    CPRIM_DEFINE_ON_HOST(name, cprim::detail::make_predicate<Input, Key, cprim_function_##name>())
