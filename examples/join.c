/* Joins customers with orders by their keys, and adds up each customer's amounts, as one graph.
 * Neither table is sorted, and half of the orders are for no customer. */
#include "pipeline.h"

typedef struct tables {
    size_t customer_count, order_count;
    const uint64_t *customer_keys, *order_keys;
    const uint32_t *amounts;
} tables;

/* Once both are sorted, each customer's orders are a row of the amounts. */
static double join(pipeline *gpu, tables in, uint64_t *sums) {
    cprim_queue *const queue = gpu->queue;
    const size_t m = in.customer_count;
    const size_t n = in.order_count;
    uint64_t *const customer_keys = device_memory(gpu, m * sizeof *customer_keys);
    uint32_t *const customers = device_memory(gpu, m * sizeof *customers);
    uint32_t *const begins = device_memory(gpu, m * sizeof *begins);
    uint32_t *const ends = device_memory(gpu, m * sizeof *ends);
    uint64_t *const sorted_sums = device_memory(gpu, m * sizeof *sorted_sums);
    uint64_t *const order_keys = device_memory(gpu, n * sizeof *order_keys);
    uint32_t *const amounts = device_memory(gpu, n * sizeof *amounts);

    begin_graph(gpu);
    CHECK(cprim_sort(queue, CPRIM_VIEW(in.customer_keys, m), CPRIM_OUT(customer_keys, m),
                     CPRIM_OUT(customers, m), NULL));
    CHECK(cprim_sort_pairs(queue, CPRIM_VIEW(in.order_keys, n), CPRIM_VIEW(in.amounts, n),
                           CPRIM_OUT(order_keys, n), CPRIM_OUT(amounts, n), NULL));
    CHECK(cprim_equal_range(queue, CPRIM_VIEW(order_keys, n), CPRIM_VIEW(customer_keys, m),
                            CPRIM_OUT(begins, m), CPRIM_OUT(ends, m), NULL));
    const cprim_rows rows = {CPRIM_VIEW(amounts, n), CPRIM_VIEW(begins, m), CPRIM_VIEW(ends, m)};
    CHECK(cprim_reduce_rows(queue, rows, CPRIM_ADD, CPRIM_OUT(sorted_sums, m), NULL));
    /* Back into the customers' own order. */
    CHECK(cprim_scatter(queue, CPRIM_VIEW(sorted_sums, m), CPRIM_VIEW(customers, m), CPRIM_ASSIGN,
                        CPRIM_OUT(sums, m), NULL));
    return run_graph(gpu);
}

int main(int argc, char **argv) {
    const size_t m = ((size_t)1 << 24) / divisor_from(argc, argv);
    const size_t n = 4 * m;
    pipeline gpu = pipeline_open();
    uint64_t *const customer_keys = host_zeros(&gpu, m * sizeof *customer_keys);
    uint64_t *const order_keys = host_zeros(&gpu, n * sizeof *order_keys);
    uint32_t *const amounts = host_zeros(&gpu, n * sizeof *amounts);
    uint64_t *const wanted = host_zeros(&gpu, m * sizeof *wanted);
    for (size_t customer = 0; customer < m; customer++) {
        customer_keys[customer] = scramble(customer);
    }
    for (size_t order = 0; order < n; order++) {
        const uint64_t bits = scramble(~order);
        const size_t customer = bits % (2 * m);
        order_keys[order] = scramble(customer);
        amounts[order] = (uint32_t)(bits >> 32);
        if (customer < m) {
            wanted[customer] += amounts[order];
        }
    }

    tables in = {.customer_count = m, .order_count = n};
    in.customer_keys = upload(&gpu, customer_keys, m * sizeof *customer_keys);
    in.order_keys = upload(&gpu, order_keys, n * sizeof *order_keys);
    in.amounts = upload(&gpu, amounts, n * sizeof *amounts);
    uint64_t *const sums = device_memory(&gpu, m * sizeof *sums);
    const double ms = join(&gpu, in, sums);

    require(memcmp(download(&gpu, sums, m * sizeof *sums), wanted, m * sizeof *sums) == 0,
            "the CPU has other sums");
    printf("%zu customers, %zu orders: %.2f ms\n", m, n, ms);
    pipeline_close(&gpu);
    return 0;
}
