/* Turns a square matrix from coordinates in any order into compressed sparse rows (CSR), as one
 * graph. Each row's columns ascend, and entries at the same place keep their order. */
#include "pipeline.h"

#include <stdbool.h>

typedef struct matrix {
    uint32_t *rows; /* for each entry; in CSR, the offset of each row and of the end */
    uint32_t *columns;
    float *values;
} matrix;

/* `side` is a power of two. */
static double compress(pipeline *gpu, uint32_t side, size_t n, matrix in, matrix csr) {
    cprim_queue *const queue = gpu->queue;
    uint64_t *const cells = device_memory(gpu, n * sizeof *cells);
    uint64_t *const row_starts = device_memory(gpu, (side + 1) * sizeof *row_starts);
    const cprim_view keys = CPRIM_VIEW(cells, n);

    begin_graph(gpu);
    /* Number the cells row by row. The output's type is the arithmetic's, so nothing overflows. */
    CHECK(cprim_transform(queue, CPRIM_VIEW(in.rows, n), CPRIM_MULTIPLY, CPRIM_VIEW(&side, 1),
                          CPRIM_OUT(cells, n), NULL));
    CHECK(cprim_transform(queue, keys, CPRIM_ADD, CPRIM_VIEW(in.columns, n), CPRIM_OUT(cells, n),
                          NULL));
    CHECK(cprim_sort_pairs(queue, keys, CPRIM_VIEW(in.values, n), CPRIM_OUT(cells, n),
                           CPRIM_OUT(csr.values, n), NULL));
    CHECK(cprim_iota(queue, 0, side, CPRIM_OUT(row_starts, side + 1), NULL));
    CHECK(cprim_lower_bound(queue, keys, CPRIM_VIEW(row_starts, side + 1),
                            CPRIM_OUT(csr.rows, side + 1), NULL));
    CHECK(cprim_convert(queue, keys, CPRIM_OUT(csr.columns, n), NULL));
    CHECK(cprim_transform(queue, CPRIM_VIEW(csr.columns, n), CPRIM_AND,
                          CPRIM_VIEW(&(uint32_t){side - 1}, 1), CPRIM_OUT(csr.columns, n), NULL));
    return run_graph(gpu);
}

/* On the CPU: count the rows, and insert each entry into its row. */
static matrix compress_plainly(pipeline *gpu, uint32_t side, size_t n, matrix in) {
    matrix csr = {.rows = host_zeros(gpu, (side + 1) * sizeof *csr.rows)};
    csr.columns = host_zeros(gpu, n * sizeof *csr.columns);
    csr.values = host_zeros(gpu, n * sizeof *csr.values);
    uint32_t *const filled = host_zeros(gpu, side * sizeof *filled);
    for (size_t i = 0; i < n; i++) {
        csr.rows[in.rows[i] + 1]++;
    }
    for (size_t row = 0; row < side; row++) {
        csr.rows[row + 1] += csr.rows[row];
    }
    for (size_t i = 0; i < n; i++) {
        const uint32_t begin = csr.rows[in.rows[i]];
        uint32_t at = begin + filled[in.rows[i]]++;
        for (; at > begin && csr.columns[at - 1] > in.columns[i]; at--) {
            csr.columns[at] = csr.columns[at - 1];
            csr.values[at] = csr.values[at - 1];
        }
        csr.columns[at] = in.columns[i];
        csr.values[at] = in.values[i];
    }
    return csr;
}

static bool is_same(pipeline *gpu, const void *on_device, const void *wanted, size_t bytes) {
    return memcmp(download(gpu, on_device, bytes), wanted, bytes) == 0;
}

int main(int argc, char **argv) {
    const uint32_t side = (uint32_t)((1 << 22) / divisor_from(argc, argv));
    const size_t n = 16 * (size_t)side;
    const size_t bytes = n * sizeof(uint32_t);
    const size_t offset_bytes = (side + 1) * sizeof(uint32_t);
    pipeline gpu = pipeline_open();
    const matrix made = {host_zeros(&gpu, bytes), host_zeros(&gpu, bytes), host_zeros(&gpu, bytes)};
    for (size_t i = 0; i < n; i++) {
        const uint64_t bits = scramble(i);
        made.rows[i] = (uint32_t)(bits % side);
        made.columns[i] = (uint32_t)(bits >> 32) % side;
        made.values[i] = (float)(i % 1000003);
    }

    const matrix in = {upload(&gpu, made.rows, bytes), upload(&gpu, made.columns, bytes),
                       upload(&gpu, made.values, bytes)};
    const matrix csr = {device_memory(&gpu, offset_bytes), device_memory(&gpu, bytes),
                        device_memory(&gpu, bytes)};
    const double ms = compress(&gpu, side, n, in, csr);

    const matrix wanted = compress_plainly(&gpu, side, n, made);
    require(is_same(&gpu, csr.rows, wanted.rows, offset_bytes) &&
                is_same(&gpu, csr.columns, wanted.columns, bytes) &&
                is_same(&gpu, csr.values, wanted.values, bytes),
            "the CPU has another matrix");
    printf("%zu entries in %u rows: %.2f ms\n", n, side, ms);
    pipeline_close(&gpu);
    return 0;
}
