// Every field of an input is a function of its place, so threads need not agree on anything.
#include "inputs.h"

#include "device/launch.hpp"
#include "runtime/view.h"

#include <cprim/predicate.hpp>

namespace {

__device__ bool is_equal(int32_t item, int32_t key) {
    return item == key;
}

__device__ bool is_at_least(float item, float key) {
    return item >= key;
}

CPRIM_DEVICE uint64_t mix(uint64_t bits) {
    bits = (bits + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

template <class Word>
struct Maker {
    search_case search;
    input_recipe recipe;
    cprim_number_format format;
    uint32_t fields;

    // A field of the random item of that number. A float loses its exponent's highest bit.
    CPRIM_DEVICE Word draw(uint64_t number, uint32_t field) const {
        const uint64_t bits = mix(number * fields + field);
        return static_cast<Word>(format.infinity != 0 ? bits & ~(format.sign >> 1) : bits);
    }

    static CPRIM_DEVICE Word changed(Word value, bool change) {
        return static_cast<Word>(change ? value ^ 0x55 : value);
    }

    static CPRIM_DEVICE Word parity(uint64_t i) { return cprim::detail::count_bits(i) % 2; }

    // The families in which input and key are drawn alike.
    CPRIM_DEVICE Word letter(uint64_t number, uint32_t field) const {
        if (recipe.family == FAMILY_DNA) {
            return static_cast<Word>("ACGT"[mix(number) % 4]);
        }
        return draw(recipe.family == FAMILY_BINARY ? mix(number) % 2 : number, field);
    }

    CPRIM_DEVICE Word key(uint64_t i, uint32_t field) const {
        if (recipe.family == FAMILY_PERIODIC) {
            return changed(draw(i % recipe.period, field), i == recipe.broken);
        }
        if (recipe.family == FAMILY_SPARSE) {
            return i - search.m / 3 < 2 ? 1 : 0;
        }
        if (recipe.family == FAMILY_THUE_MORSE) {
            return i + 1 - search.m / 2 < 3 ? 1 : parity(i);
        }
        return letter(recipe.family == FAMILY_RUNS ? 0 : i, field);
    }

    CPRIM_DEVICE bool ends_a_match(uint64_t i) const {
        bool all = i + 1 >= search.m;
        for (uint64_t j = 0; all && j < search.m; ++j) {
            all = draw(i + 1 + j, 0) == key(j, 0);
        }
        return all;
    }

    CPRIM_DEVICE Word input(uint64_t i, uint32_t field) const {
        const uint64_t m = search.m;
        const uint64_t match = search.n - m;
        if (recipe.family == FAMILY_ABSENT) {
            return changed(draw(m + i, field), ends_a_match(i));
        }
        if (i >= match) {
            const Word value = key(i - match, field);
            const bool falls = format.infinity != 0 && (value & format.sign) != 0;
            return search.compare != CPRIM_GT ? value
                                              : static_cast<Word>(falls ? value - 1 : value + 1);
        }
        // Repeats are in step with the match.
        const uint64_t back = match - 1 - i;
        switch (recipe.family) {
        case FAMILY_NEAR_MISS:
        case FAMILY_RUNS:
            return changed(key(m - 1 - back % m, field), back % m == 0);
        case FAMILY_ROVING:
            return changed(key(m - 1 - back % m, field), back % m == mix(~(back / m)) % m);
        case FAMILY_PERIODIC:
            return draw(recipe.period - 1 - back % recipe.period, field);
        case FAMILY_SPARSE:
            return back % m == m / 4 + mix(back / m) % (m / 2) ? 1 : 0;
        case FAMILY_THUE_MORSE:
            return parity(i);
        default:
            return letter(m + i, field);
        }
    }
};

constexpr unsigned threads = 256;

CPRIM_DEVICE uint64_t first_place() {
    return uint64_t{blockIdx.x} * threads + threadIdx.x;
}

template <class Word>
__global__ void make_input(Maker<Word> maker) {
    const auto place = [&](uint64_t i, uint64_t count) {
        return (maker.search.call == CALL_FIND_END ? count - 1 - i : i) * maker.fields;
    };
    for (uint64_t i = first_place(); i < maker.search.n; i += gridDim.x * threads) {
        for (uint32_t field = 0; field < maker.fields; ++field) {
            static_cast<Word *>(maker.search.input)[place(i, maker.search.n) + field] =
                maker.input(i, field);
            if (i < maker.search.m) {
                static_cast<Word *>(maker.search.key)[place(i, maker.search.m) + field] =
                    maker.key(i, field);
            }
        }
    }
}

__global__ void plain_search(search_case search, unsigned long long *position) {
    const auto *const input = static_cast<const unsigned char *>(search.input);
    const auto *const key = static_cast<const unsigned char *>(search.key);
    for (uint64_t start = first_place(); start + search.m <= search.n;
         start += gridDim.x * threads) {
        uint64_t j = 0;
        while (j < search.m && input[start + j] == key[j]) {
            ++j;
        }
        if (j == search.m) {
            atomicMin(position, static_cast<unsigned long long>(start));
            return;
        }
    }
}

template <class Item, class Holds>
__global__ void plain_count(search_case search, unsigned long long *count) {
    const auto *const input = static_cast<const Item *>(search.input);
    const auto *const key = static_cast<const Item *>(search.key);
    const auto m = static_cast<uint32_t>(search.m);
    unsigned long long matches = 0;
    for (uint64_t start = first_place(); start + m <= search.n; start += gridDim.x * threads) {
        uint32_t j = 0;
        while (j < m && Holds::of(input[start + j], key[j])) {
            ++j;
        }
        matches += j == m ? 1 : 0;
    }
    if (matches = cprim::detail::wave_sum(matches); cprim::detail::lane_number() == 0) {
        atomicAdd(count, matches);
    }
}

struct Differs {
    static CPRIM_DEVICE bool of(uint8_t item, uint8_t key) { return item != key; }
};
struct AtLeast {
    static CPRIM_DEVICE bool of(float item, float key) { return item >= key; }
};

cprim::LaunchShape full_grid() {
    return {bench.info.compute_units * 8, threads, bench.stream};
}

} // namespace

CPRIM_PREDICATE(equal_i32, int32_t, int32_t, is_equal);
CPRIM_PREDICATE(at_least_f32, float, float, is_at_least);

hipError_t launch_make_input(const search_case *search, const input_recipe *recipe) {
    return cprim::with_word(cprim_scalar_size(search->type), [&](auto word) {
        using Word = decltype(word);
        return cprim::launch(make_input<Word>, full_grid(),
                             Maker<Word>{*search, *recipe, cprim_number_format_of(search->type),
                                         cprim_fields_of(search->type)});
    });
}

hipError_t launch_plain_search(const search_case *search, unsigned long long *position) {
    return cprim::launch(plain_search, full_grid(), *search, position);
}

hipError_t launch_plain_count(const search_case *search, unsigned long long *count) {
    return cprim::launch(search->compare == CPRIM_NE ? plain_count<uint8_t, Differs>
                                                     : plain_count<float, AtLeast>,
                         full_grid(), *search, count);
}
