/* The ten most frequent addresses among the failed requests of a web server's log. From the text to
 * the answer it is one graph: no step waits to learn how many items the one before it kept. */
#include "pipeline.h"

enum { TOP = 10, ADDRESS_BYTES = 16, LONGEST_LINE = 96 };
#define ADDRESS CPRIM_TUPLE(CPRIM_U8, ADDRESS_BYTES)
typedef char address[ADDRESS_BYTES]; /* padded with zeros */

typedef struct answer {
    address addresses[TOP];
    uint32_t failures[TOP];
} answer;

/* The first place of `key` in each row, or -1. */
static void search_rows(cprim_queue *queue, cprim_rows rows, const char *key, cprim_out places) {
    const uint32_t bounds[] = {0, (uint32_t)strlen(key)};
    const cprim_rows keys = {CPRIM_VIEW(key, bounds[1]), CPRIM_VIEW(bounds, 1),
                             CPRIM_VIEW(bounds + 1, 1)};
    const cprim_options options = {sizeof options, .flags = CPRIM_MINUS_ONE};
    CHECK(cprim_search_rows(queue, rows, keys, places, &options));
}

/* There is room for `n` lines. */
static double find_top(pipeline *gpu, cprim_view text, size_t n, answer *top) {
    cprim_queue *const queue = gpu->queue;
    uint32_t *const offsets = device_memory(gpu, (n + 1) * sizeof *offsets);
    uint32_t *const places = device_memory(gpu, n * sizeof *places);
    uint32_t *const begins = device_memory(gpu, n * sizeof *begins);
    uint32_t *const ends = device_memory(gpu, n * sizeof *ends);
    uint32_t *const failures = device_memory(gpu, n * sizeof *failures);
    address *const addresses = device_memory(gpu, n * sizeof *addresses);
    address *const distinct = device_memory(gpu, n * sizeof *distinct);
    uint64_t *const line_count = device_memory(gpu, sizeof *line_count);
    uint64_t *const failed_count = device_memory(gpu, sizeof *failed_count);
    uint64_t *const distinct_count = device_memory(gpu, sizeof *distinct_count);
    const cprim_options differs = {sizeof differs, .compare = CPRIM_NE};
    const cprim_options descending = {sizeof descending, .flags = CPRIM_DESCENDING};

    begin_graph(gpu);
    /* A line begins behind each newline. */
    const cprim_rows lines = {text, cprim_first(CPRIM_VIEW(offsets, n), line_count),
                              cprim_first(CPRIM_VIEW(offsets + 1, n), line_count)};
    CHECK(cprim_memset(queue, offsets, 0, sizeof *offsets, NULL));
    CHECK(cprim_find_all(queue, text, CPRIM_VIEW("\n", 1), CPRIM_OUT(offsets + 1, n),
                         CPRIM_OUT(line_count, 1), NULL));
    CHECK(cprim_transform(queue, lines.ends, CPRIM_ADD, CPRIM_VIEW(&(uint32_t){1}, 1),
                          CPRIM_OUT(offsets + 1, n), NULL));

    /* Keep those with a status of 500 or more. */
    const cprim_view none = CPRIM_VIEW(&(uint32_t){UINT32_MAX}, 1);
    const cprim_rows failed = {text, cprim_first(CPRIM_VIEW(begins, n), failed_count),
                               CPRIM_VIEW(ends, n)};
    search_rows(queue, lines, "\" 5", CPRIM_OUT(places, n));
    CHECK(cprim_select(queue, lines.begins, CPRIM_VIEW(places, n), none, CPRIM_OUT(begins, n),
                       CPRIM_OUT(failed_count, 1), &differs));
    CHECK(cprim_select(queue, lines.ends, CPRIM_VIEW(places, n), none, CPRIM_OUT(ends, n),
                       CPRIM_NO_OUT, &differs));

    /* Cut each at its first space, and pad it to a tuple. */
    search_rows(queue, failed, " ", CPRIM_OUT(places, n));
    CHECK(cprim_transform(queue, failed.begins, CPRIM_ADD, CPRIM_VIEW(places, n),
                          CPRIM_OUT(ends, n), NULL));
    CHECK(cprim_pack_rows(queue, failed, CPRIM_OUT(*addresses, n * ADDRESS_BYTES), CPRIM_NO_OUT,
                          NULL));

    /* Count each address, and take the largest counts. */
    const cprim_view keys = cprim_first(CPRIM_VIEW_AS(ADDRESS, addresses, n), failed_count);
    CHECK(cprim_sort(queue, keys, CPRIM_OUT_AS(ADDRESS, addresses, n), CPRIM_NO_OUT, NULL));
    CHECK(cprim_unique(queue, keys, CPRIM_OUT_AS(ADDRESS, distinct, n), CPRIM_OUT(failures, n),
                       CPRIM_OUT(distinct_count, 1), NULL));
    CHECK(cprim_top_k(queue, cprim_first(CPRIM_VIEW(failures, n), distinct_count), TOP,
                      CPRIM_OUT(top->failures, TOP), CPRIM_OUT(places, TOP), &descending));
    CHECK(cprim_gather(queue, CPRIM_VIEW_AS(ADDRESS, distinct, n), CPRIM_VIEW(places, TOP),
                       CPRIM_OUT_AS(ADDRESS, top->addresses, TOP), NULL));
    return run_graph(gpu);
}

/* ---- A made-up log, and the answer on the CPU */

typedef struct client {
    address name;
    uint32_t failures;
} client;

/* Some clients call far more often than others, and a fifth of the requests fail. */
static size_t write_log(char *text, size_t lines, client *clients, size_t client_count) {
    for (size_t i = 0; i < client_count; i++) {
        const uint32_t bits = (uint32_t)i * 2654435761U;
        (void)snprintf(clients[i].name, ADDRESS_BYTES, "%u.%u.%u.%u", bits >> 24, bits >> 16 & 255,
                       bits >> 8 & 255, bits & 255);
    }
    size_t bytes = 0;
    for (size_t line = 0; line < lines; line++) {
        const uint64_t bits = scramble(line);
        client *const from = &clients[bits % (1 + (bits >> 32) % client_count)];
        const int status = scramble(bits) % 5 == 0 ? 503 : 200;
        from->failures += status == 503 ? 1 : 0;
        bytes +=
            (size_t)snprintf(text + bytes, LONGEST_LINE,
                             "%s - - [01/Mar/2026:12:00:00] \"GET /item/%u HTTP/1.1\" %d %u\n",
                             from->name, (unsigned)(bits % 99991), status, (unsigned)(bits % 9973));
    }
    return bytes;
}

static int by_failures(const void *left, const void *right) {
    const client *const a = left;
    const client *const b = right;
    return a->failures != b->failures ? (a->failures > b->failures ? -1 : 1)
                                      : strcmp(a->name, b->name);
}

int main(int argc, char **argv) {
    const size_t divisor = divisor_from(argc, argv);
    const size_t lines = 10000000 / divisor;
    const size_t client_count = 200000 / divisor;
    pipeline gpu = pipeline_open();
    client *const clients = host_zeros(&gpu, client_count * sizeof *clients);
    char *const text = host_zeros(&gpu, lines * LONGEST_LINE);
    const size_t bytes = write_log(text, lines, clients, client_count);

    answer *const on_device = device_memory(&gpu, sizeof *on_device);
    const char *const device_text = upload(&gpu, text, bytes);
    const double ms = find_top(&gpu, CPRIM_VIEW(device_text, bytes), lines, on_device);

    const answer *const top = download(&gpu, on_device, sizeof *top);
    qsort(clients, client_count, sizeof *clients, by_failures);
    for (size_t i = 0; i < TOP; i++) {
        printf("%8u %.*s\n", top->failures[i], ADDRESS_BYTES, top->addresses[i]);
        require(top->failures[i] == clients[i].failures &&
                    memcmp(top->addresses[i], clients[i].name, ADDRESS_BYTES) == 0,
                "the CPU has another answer");
    }
    printf("%zu lines, %zu bytes: %.2f ms\n", lines, bytes, ms);
    pipeline_close(&gpu);
    return 0;
}
