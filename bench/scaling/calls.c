/* Times every call at a job and at a tenth of it: a tenth of the input, the keys, the keys' length
 * or the rows. Cases are named scaling/CALL/WHAT. The other suites check these calls' answers. */
#include "keys/keys.h"
#include "motif/sets.h"
#include "search/measure.h"

#include <stdlib.h>
#include <string.h>

typedef enum dimension { INPUT, KEYS, LENGTH, ROWS, DIMENSIONS } dimension;
static const char *const dimension_names[DIMENSIONS] = {"input", "keys", "length", "rows"};

/* The items are U32, of random bases. The keys are cut from them. */
typedef struct job {
    size_t sizes[DIMENSIONS];
    contents block;
    uint32_t *in, *sorted, *out, *more, *offsets, *lengths;
    void **targets, **sources;
    key_list list;
    cprim_keys *keys;
    motif_library library;
    cprim_motif_set *motifs;
} job;

#define N self->sizes[INPUT]
#define K self->sizes[KEYS]
#define ROW_COUNT self->sizes[ROWS]
#define IN CPRIM_VIEW(self->in, N)
#define SORTED CPRIM_VIEW(self->sorted, N)
#define TEXT CPRIM_VIEW_AS(CPRIM_U8, self->in, 4 * N)
#define KEY CPRIM_VIEW(self->in + N / 2, self->sizes[LENGTH])
#define ITEM CPRIM_VIEW(self->in + N / 2, 1)
#define VALUES CPRIM_VIEW(self->in, K)
#define EDGES CPRIM_VIEW(self->sorted, K)
#define OUT CPRIM_OUT(self->out, N)
#define MORE CPRIM_OUT(self->more, N)
#define EACH_KEY CPRIM_OUT(self->out, K)
#define ONE CPRIM_OUT_AS(CPRIM_U64, self->more, 1)
#define NONE CPRIM_NO_OUT
#define BOUNDS(first) CPRIM_VIEW(self->offsets + (first), ROW_COUNT)
#define IN_ROWS ((cprim_rows){IN, BOUNDS(0), BOUNDS(1)})
#define KEY_ROW                                                                                    \
    ((cprim_rows){KEY, CPRIM_VIEW(self->offsets, 1), CPRIM_VIEW(self->offsets + ROW_COUNT, 1)})
#define LENGTHS CPRIM_VIEW(self->lengths, ROW_COUNT)

enum { I = 1 << INPUT, IK = I | 1 << KEYS, IL = I | 1 << LENGTH, IR = I | 1 << ROWS };

/* A call's name, the sizes that it has, and its arguments. longest_suffix has cases of its own. */
#define CALLS(X)                                                                                   \
    X(search, IL, IN, KEY, ONE)                                                                    \
    X(find_end, IL, IN, KEY, ONE)                                                                  \
    X(count, IL, IN, KEY, ONE)                                                                     \
    X(find_all, IL, IN, KEY, OUT, ONE)                                                             \
    X(search_rows, IL | IR, IN_ROWS, KEY_ROW, OUT)                                                 \
    X(search_n, IL, IN, ITEM, self->sizes[LENGTH], ONE)                                            \
    X(find_first_of, IK, SORTED, VALUES, ONE)                                                      \
    X(adjacent_find, I, CPRIM_VIEW_AS(CPRIM_TUPLE(CPRIM_U32, 8), self->in, N / 8), ONE)            \
    X(keys_find_all, IK | IL, IN, self->keys, OUT, NONE, ONE)                                      \
    X(keys_count, IK | IL, IN, self->keys, EACH_KEY)                                               \
    X(keys_search_rows, IK | IL | IR, IN_ROWS, self->keys, OUT, NONE, MORE)                        \
    X(motif_find_all, IL, TEXT, self->library.motifs[0], OUT, NONE, ONE)                           \
    X(motif_set_find_all, IK | IL, TEXT, self->motifs, EACH_KEY, NONE, NONE, ONE)                  \
    X(motif_set_count, IK | IL, TEXT, self->motifs, EACH_KEY)                                      \
    X(lower_bound, IK, SORTED, VALUES, OUT)                                                        \
    X(upper_bound, IK, SORTED, VALUES, OUT)                                                        \
    X(equal_range, IK, SORTED, VALUES, OUT, MORE)                                                  \
    X(binary_search, IK, SORTED, VALUES, CPRIM_OUT_AS(CPRIM_U8, self->out, K))                     \
    X(block_offset, I, IN, OUT, 64, 3)                                                             \
    X(block_rotate, I, IN, OUT, 64, 3)                                                             \
    X(block_up, I, IN, OUT, 64, 2)                                                                 \
    X(block_down, I, IN, OUT, 64, 2)                                                               \
    X(memcpy, I, self->out, self->in, 4 * N)                                                       \
    X(memmove, I, self->out + 9, self->out, 4 * (N - 9))                                           \
    X(memcpy_2d, IR, self->out, N / ROW_COUNT * 4, self->in, N / ROW_COUNT * 4, N / ROW_COUNT * 3, \
      ROW_COUNT)                                                                                   \
    X(memset, I, self->out, 1, 4 * N)                                                              \
    X(fill, IL, self->out, self->in, self->sizes[LENGTH], 4 * N / self->sizes[LENGTH])             \
    X(memcpy_batch, IR, self->targets, (const void *const *)self->sources, LENGTHS)                \
    X(memset_batch, IR, self->targets, 1, LENGTHS)                                                 \
    X(reduce, I, IN, CPRIM_ADD, ONE)                                                               \
    X(scan, I, IN, CPRIM_ADD, OUT, NONE)                                                           \
    X(reduce_rows, IR, IN_ROWS, CPRIM_MAX, OUT)                                                    \
    X(scan_rows, IR, IN_ROWS, CPRIM_ADD, OUT)                                                      \
    X(reduce_by_key, I, SORTED, IN, CPRIM_ADD, OUT, MORE, NONE)                                    \
    X(scan_by_key, I, SORTED, IN, CPRIM_ADD, OUT)                                                  \
    X(select, I, IN, IN, ITEM, OUT, ONE)                                                           \
    X(partition, I, IN, IN, ITEM, OUT, ONE)                                                        \
    X(unique, I, IN, OUT, MORE, NONE)                                                              \
    X(bincount, IK, CPRIM_VIEW_AS(CPRIM_U16, self->in, 2 * N), EACH_KEY)                           \
    X(histogram, IK, IN, EDGES, CPRIM_OUT(self->out, K - 1))                                       \
    X(transform, I, IN, CPRIM_MULTIPLY, IN, OUT)                                                   \
    X(iota, I, 5, 3, OUT)                                                                          \
    X(convert, I, IN, CPRIM_OUT_AS(CPRIM_F32, self->out, N))                                       \
    X(gather, I, IN, SORTED, OUT)                                                                  \
    X(scatter, I, IN, SORTED, CPRIM_ADD, OUT)                                                      \
    X(pack_rows, IR, IN_ROWS, OUT, MORE)                                                           \
    X(sort, I, IN, OUT, NONE)                                                                      \
    X(sort_pairs, I, IN, IN, OUT, MORE)                                                            \
    X(sort_rows, IR, IN_ROWS, OUT, NONE)                                                           \
    X(top_k, IK, IN, K, OUT, MORE)                                                                 \
    X(top_k_rows, IR, IN_ROWS, 2, OUT, MORE)                                                       \
    X(merge, I, CPRIM_VIEW(self->sorted, N / 2), CPRIM_VIEW(self->sorted + N / 4, N / 2), OUT, NONE)

#define DEFINE(name, dimensions, ...)                                                              \
    static void run_##name(void *argument) {                                                       \
        const job *const self = argument;                                                          \
        bench_ok(cprim_##name(bench.queue, __VA_ARGS__, NULL));                                    \
    }
CALLS(DEFINE)

static void run_keys_create(void *argument) {
    bench_ok(cprim_keys_destroy(make_set(&((const job *)argument)->list)));
}

static void run_motif_set_create(void *argument) {
    bench_ok(cprim_motif_set_destroy(make_motif_set(&((const job *)argument)->library)));
}

static void run_index_create(void *argument) {
    const job *const self = argument;
    cprim_index *index = NULL;
    bench_ok(cprim_index_create(bench.queue, SORTED, &index, NULL));
    bench_ok(cprim_index_destroy(index));
}

#define ROW(name, dimensions, ...) {#name, dimensions, run_##name},
static const struct call {
    const char *name;
    unsigned dimensions;
    bench_work *run;
} calls[] = {CALLS(ROW){"keys_create", (IK | IL) - I, run_keys_create},
             {"motif_set_create", (IK | IL) - I, run_motif_set_create},
             {"index_create", I, run_index_create}};

static void *upload(void *host, size_t bytes) {
    void *const device = bench_device_alloc(bytes);
    bench_copy(device, host, bytes);
    free(host);
    return device;
}

/* Rows of equal length, also as a batch of buffers. */
static void make_rows(job *self) {
    const size_t length = N / ROW_COUNT;
    uint32_t *const offsets = bench_malloc((ROW_COUNT + 1) * sizeof *offsets);
    uint32_t *const lengths = bench_malloc(ROW_COUNT * sizeof *lengths);
    void **const buffers = (void **)bench_malloc(2 * ROW_COUNT * sizeof *buffers);
    offsets[0] = 0;
    for (size_t row = 0; row < ROW_COUNT; row++) {
        offsets[row + 1] = (uint32_t)((row + 1) * length);
        lengths[row] = (uint32_t)(4 * length);
        buffers[row] = self->out + row * length;
        buffers[ROW_COUNT + row] = self->in + row * length;
    }
    self->offsets = upload(offsets, (ROW_COUNT + 1) * sizeof *offsets);
    self->lengths = upload(lengths, ROW_COUNT * sizeof *lengths);
    self->targets = (void **)upload((void *)buffers, 2 * ROW_COUNT * sizeof *buffers);
    self->sources = self->targets + ROW_COUNT;
}

static void make_patterns(job *self) {
    const size_t length = self->sizes[LENGTH];
    self->list = new_key_list(CPRIM_U32, K, K * length);
    for (uint64_t random = 1; self->list.count < K;) {
        memcpy(add_key(&self->list, length),
               self->block.bytes + 4 * (next_random(&random) % (self->block.size / 4 - length)),
               4 * length);
    }
    self->keys = make_set(&self->list);
    self->library = make_guides(&(guide_recipe){K / 2, length, length, "{NGG}", 2},
                                self->block.bytes, self->block.size, 1);
    self->motifs = make_motif_set(&self->library);
}

/* Its arrays of items are those of the whole job. */
static job part_of(job self, dimension smaller_one) {
    if (smaller_one != DIMENSIONS) {
        self.sizes[smaller_one] /= 10;
    }
    make_rows(&self);
    make_patterns(&self);
    return self;
}

static void free_part(job *self) {
    bench_device_free(self->offsets);
    bench_device_free(self->lengths);
    bench_device_free((void *)self->targets);
    bench_ok(cprim_keys_destroy(self->keys));
    bench_ok(cprim_motif_set_destroy(self->motifs));
    free_key_list(&self->list);
    free_library(&self->library);
}

/* The whole job is last. */
static void make_jobs(job jobs[DIMENSIONS + 1]) {
    const size_t n = bench.bytes / 4;
    job whole = {.sizes = {n, smaller(10000, n / 400), 200, n / 256},
                 .block = {bench_malloc(bench.bytes / 32), bench.bytes / 32}};
    for (uint64_t i = 0, random = 1; i < whole.block.size; i++) {
        whole.block.bytes[i] = "ACGTacgt"[next_random(&random) % 8];
    }
    whole.in = bench_device_alloc(4 * bench.bytes);
    whole.sorted = whole.in + n;
    whole.out = whole.sorted + n;
    whole.more = whole.out + n;
    fill_with(whole.in, &whole.block);
    bench_ok(cprim_iota(bench.queue, 0, 1, CPRIM_OUT(whole.sorted, n), NULL));
    for (dimension each = 0; each <= DIMENSIONS; each++) {
        jobs[each] = part_of(whole, each);
    }
}

void bench_scaling(void) {
    job jobs[DIMENSIONS + 1] = {{.in = NULL}};
    for (const struct call *call = calls; call < calls + COUNT_OF(calls); call++) {
        for (dimension each = 0; each < DIMENSIONS; each++) {
            if ((call->dimensions >> each & 1) == 0 ||
                !bench_begin_case("scaling/%s/%s", call->name, dimension_names[each])) {
                continue;
            }
            if (jobs->in == NULL) {
                make_jobs(jobs);
            }
            const bench_figure figures[] = {
                {"cprim", bench_time(call->run, &jobs[DIMENSIONS]), false},
                {"tenth", bench_time(call->run, &jobs[each]), false}};
            bench_record(bench.bytes, figures, COUNT_OF(figures));
        }
    }
    for (dimension each = 0; jobs->in != NULL && each <= DIMENSIONS; each++) {
        free_part(&jobs[each]);
    }
    bench_device_free(jobs->in);
    free(jobs->block.bytes);
}
