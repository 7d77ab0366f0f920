#include "trial.h"

#include <math.h>
#include <stdlib.h>

static size_t any_bins(trial *self) {
    return PICK(self, 0, 1, 7, 256, 301, 4096, 6145, 12288, 12289, 30000, 70000);
}

static column zeros(trial *self, size_t bins, cprim_out *out) {
    const column counts = new_column(self, any_count_type(self), bins);
    *out = out_of(self, counts);
    memset(counts.bytes, 0, bins * size_of(counts.type));
    return counts;
}

static void try_bincount(trial *self, cprim_type type) {
    size_t n = size_near(self, 4096);
    cprim_out out;
    const column counts = zeros(self, any_bins(self), &out);
    const column input = odd_items(self, type, n);
    const size_t run = PICK(self, 1, 5, 5000);
    for (size_t i = 0, value = 0; i < n; i++) {
        value = one_in(self, run) ? below(self, counts.count + 2) : value;
        set_bits(input, i, one_in(self, 10) ? get_bits(input, i) : value);
    }
    ASSERT_OK(cprim_bincount(test_queue(), counted(self, view_of(self, input), &n), out, NULL));
    for (size_t i = 0; i < n; i++) {
        if (get(input, i) >= 0 && get(input, i) < (number)counts.count) {
            set_bits(counts, get_bits(input, i), get_bits(counts, get_bits(input, i)) + 1);
        }
    }
}

TYPED_TEST(bincount) {
    repeat_trial(is_float(*type) ? *type - CPRIM_U64 : *type, 4, try_bincount);
}

static void plain_histogram(column input, size_t n, column edges, column counts) {
    const size_t bins = edges.count - 1;
    for (size_t i = 0; i < n && bins != 0; i++) {
        const number item = get(input, i);
        size_t low = 0;
        for (size_t high = bins; high - low > 1;) {
            const size_t middle = (low + high) / 2;
            *(get(edges, middle) <= item ? &low : &high) = middle;
        }
        if (item >= get(edges, 0) && item <= get(edges, bins)) {
            set_bits(counts, low, get_bits(counts, low) + 1);
        }
    }
}

static number within(cprim_type type, number value) {
    return is_float(type) ? value : fminl(fmaxl(floorl(value), lowest(type)), highest(type));
}

/* Even, or ever wider. They may reach past the type's limits. */
static column make_edges(trial *self, cprim_type input, size_t bins) {
    const column edges = new_column(self, one_in(self, 2) ? input : CPRIM_F64, bins + 1);
    const number top = is_float(input) ? 1e4 : highest(input);
    const number ranges[][2] = {
        {0, 12},         {-100.5, 100.25},   {0, top + 1},         {-top - 1, top},
        {top - 50, top}, {top / 2, 3 * top}, {-3 * top, -top / 2}, {1e-7, 1e-3}};
    const number *const range = ranges[below(self, COUNT_OF(ranges))];
    const bool is_even = !one_in(self, 3);
    for (size_t i = 0; i <= bins; i++) {
        const number share = bins != 0 ? (number)i / (number)bins : 0;
        set(edges, i,
            within(edges.type,
                   range[0] + (range[1] - range[0]) * (is_even ? share : share * share)));
    }
    if (one_in(self, 6)) {
        set(edges, 0, lowest(edges.type));
        set(edges, bins, highest(edges.type));
    }
    return edges;
}

static void try_histogram(trial *self, cprim_type type) {
    size_t n = size_near(self, 4096);
    column edges = make_edges(self, type, any_bins(self));
    const column input = odd_items(self, type, n);
    const column counts = new_column(self, any_count_type(self), edges.count - 1);
    for (size_t i = 0; i < n; i++) {
        if (!one_in(self, 4)) { /* at an edge, or the next value to either side */
            set(input, i, within(type, get(edges, below(self, edges.count))));
            set_bits(input, i, get_bits(input, i) + below(self, 3) - 1);
        }
    }
    const cprim_view input_view = counted(self, view_of(self, input), &n);
    const cprim_view edge_view = counted(self, view_of(self, edges), &edges.count);
    ASSERT_OK(cprim_histogram(test_queue(), input_view, edge_view, out_of(self, counts), NULL));
    if (edges.count != 0) {
        memset(counts.bytes, 0, (edges.count - 1) * size_of(counts.type));
        plain_histogram(input, n, edges, counts);
    }
}

TYPED_TEST(histogram) {
    repeat_trial(*type, 6, try_histogram);
}

static void check_every_value(cprim_type type, size_t bins, number low, number high) {
    trial self = trial_new(1, "type %u in %zu bins", type, bins);
    self.is_plain = true;
    cprim_out out;
    const column counts = zeros(&self, bins, &out);
    const column input = new_column(&self, type, 1 << 16);
    const column edges = new_column(&self, CPRIM_F64, bins + 1);
    for (size_t i = 0; i < input.count; i++) {
        set_bits(input, i, i);
    }
    for (size_t i = 0; i <= bins; i++) {
        set(edges, i, low + (high - low) * (number)i / (number)bins);
    }
    ASSERT_OK(
        cprim_histogram(test_queue(), view_of(&self, input), view_of(&self, edges), out, NULL));
    plain_histogram(input, input.count, edges, counts);
    trial_end(&self);
}

Test(histogram, every_i16_in_100_bins) {
    check_every_value(CPRIM_I16, 100, INT16_MIN, INT16_MAX);
}

Test(histogram, every_bf16_in_300_bins) {
    check_every_value(CPRIM_BF16, 300, 0, 300);
}

Test(histogram, seven_bins_of_integers_from_0_to_12) {
    const int items[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    double edges[8];
    uint32_t counts[7];
    for (int i = 0; i < 8; i++) {
        edges[i] = 12.0 * i / 7;
    }
    ASSERT_OK(cprim_histogram(test_queue(), CPRIM_VIEW(items, 13), CPRIM_VIEW(edges, 8),
                              CPRIM_OUT(counts, 7), NULL));
    ASSERT_EQUAL(memcmp(counts, (uint32_t[]){2, 2, 2, 1, 2, 2, 2}, sizeof counts), 0);
}

/* The buffers' guards are the check. */
Test(histogram, wild_edges_on_the_device_write_nothing_outside) {
    for (cprim_type type = CPRIM_U8; type <= CPRIM_F64; type++) {
        trial self = trial_new(type, "wild edges");
        self.is_plain = true;
        const size_t bins = type % 2 != 0 ? 9 : 20000;
        const cprim_view counts = view_of(&self, new_column(&self, CPRIM_U32, bins));
        const cprim_view input = view_of(&self, odd_items(&self, type, 3000));
        const column edges = odd_items(&self, CPRIM_F64, bins + 1);
        set(edges, 0, -1e30);
        set(edges, bins, 1e30);
        ASSERT_OK(cprim_histogram(test_queue(), input, view_of(&self, edges),
                                  CPRIM_OUT((uint32_t *)counts.data, bins), NULL));
        trial_end(&self);
    }
}
