// The library's generic kernels, made for a user's predicate.
#pragma once

#include <cprim/detail/launch.hpp>
#include <cprim/detail/predicate.h>
#include <cprim/detail/search/generic.hpp>
#include <cprim/detail/sorted.hpp>
#include <type_traits>

// A constant that points to host functions must stay out of device code, where clang would put it.
// The kernels must still be instantiated there.
#ifdef __HIP_DEVICE_COMPILE__
#define CPRIM_DEFINE_ON_HOST(name, ...)                                                            \
    inline void cprim_instantiate_##name() {                                                       \
        (void)__VA_ARGS__;                                                                         \
    }                                                                                              \
    extern "C" const cprim_predicate name
#else
#define CPRIM_DEFINE_ON_HOST(name, ...) extern "C" const cprim_predicate name = __VA_ARGS__
#endif

namespace cprim::detail {

// predicate_data, as whichever pointer the function asks for.
struct AnyData {
    const void *pointer;

    template <class T>
    CPRIM_DEVICE operator const T *() const {
        return static_cast<const T *>(pointer);
    }
};

// The user's function, on the addresses of two items.
template <class Input, class Key, class Function>
struct BoundPredicate {
    static constexpr uint32_t item_bytes = sizeof(Input);

    AnyData data;

    CPRIM_DEVICE bool operator()(const unsigned char *item, const unsigned char *key) const {
        return call<Function>(*reinterpret_cast<const Input *>(item),
                              *reinterpret_cast<const Key *>(key), 0);
    }

private:
    template <class F>
    CPRIM_DEVICE auto call(const Input &item, const Key &key, int /*preferred*/) const
        -> decltype(static_cast<bool>(F::call(item, key, data))) {
        return static_cast<bool>(F::call(item, key, data));
    }

    template <class F>
    CPRIM_DEVICE bool call(const Input &item, const Key &key, long /*otherwise*/) const {
        return static_cast<bool>(F::call(item, key));
    }
};

// A comparator, as search/generic.hpp has it. It leaves the loads to the function, which knows what
// it needs of an item.
template <class Predicate>
struct PredicateComparator {
    using Item = const unsigned char *;
    using Condition = Item;
    static constexpr uint32_t packed_stride = Predicate::item_bytes;

    Predicate predicate;

    static CPRIM_DEVICE Condition condition(const unsigned char *key_item) { return key_item; }
    static CPRIM_DEVICE Item read(const unsigned char *address) { return address; }
    CPRIM_DEVICE bool may_hold(Condition key, Item item) const { return predicate(item, key); }
    CPRIM_DEVICE bool holds(Condition key, Item item) const { return predicate(item, key); }
    static CPRIM_DEVICE bool is_exact() { return true; }
    static CPRIM_DEVICE bool is_order() { return false; }
    static CPRIM_DEVICE uint64_t accepted_values(Condition /*any*/) { return 0; }
};

template <class Predicate>
__global__ void CPRIM_LAUNCH_BOUNDS(CPRIM_SWEEP_THREADS, CPRIM_SWEEP_BLOCKS_PER_UNIT)
    predicate_search(const CPRIM_GRID_CONSTANT cprim_sweep sweep, Predicate predicate) {
    using namespace search;
    Sink sink(sweep, sweep.goal);
    GenericEngine<PredicateComparator<Predicate>> engine(sweep, {predicate}, sink, false);
    engine.set_key({0, sweep.key.count});
    Range starts{};
    for (uint64_t i = wave_number(); sink.open_segment(i, starts); i += wave_count()) {
        engine.search(starts);
    }
    sink.finish();
}

template <class Predicate>
int launch_predicate_search(const cprim_sweep *sweep, const void *data, void *stream) {
    return static_cast<int>(launch_kernel(predicate_search<Predicate>, sweep->blocks,
                                          sweep->threads, 0, stream, *sweep, Predicate{{data}}));
}

template <class Predicate>
struct PredicateOrder {
    Predicate predicate;
    bool descending;

    CPRIM_DEVICE bool operator()(const unsigned char *a, const unsigned char *b) const {
        return predicate(descending ? b : a, descending ? a : b);
    }
};

template <class Predicate>
int launch_predicate_sorted(const cprim_sorted_query *query, uint32_t blocks, uint32_t nary_threads,
                            bool descending, const void *data, void *stream) {
    using Order = PredicateOrder<Predicate>;
    const Order order{{{data}}, descending};
    const cprim_pivots no_copies{
        nullptr, 0, 0, static_cast<uint32_t>(64 - __builtin_clzll(query->sorted.count | 1))};
    return static_cast<int>(
        nary_threads != 0
            ? launch_kernel(nary_search<Order>, blocks, nary_threads, 0, stream, *query, order)
            : launch_kernel(binary_search<Order>, blocks, CPRIM_BINARY_THREADS, 0, stream, *query,
                            order, no_copies));
}

template <class T>
constexpr cprim_predicate_item describe_item() {
    static_assert(std::is_trivially_copyable_v<T>,
                  "a predicate's items must be trivially copyable");
    static_assert(sizeof(T) <= 2048 && alignof(T) <= 256,
                  "an item has at most 2048 bytes, aligned to at most 256");
    return {sizeof(T), alignof(T)};
}

template <class Input, class Key, class Function>
constexpr cprim_predicate make_predicate() {
    using Predicate = BoundPredicate<Input, Key, Function>;
    cprim_predicate made{CPRIM_PREDICATE_VERSION,
                         CPRIM_COMPILED_PLATFORM,
                         describe_item<Input>(),
                         describe_item<Key>(),
                         launch_predicate_search<Predicate>,
                         nullptr};
    if constexpr (std::is_same_v<Input, Key>) {
        made.sorted = launch_predicate_sorted<Predicate>;
    }
    return made;
}

} // namespace cprim::detail
