/* Random calls on out-of-order queues, ordered only where they touch the same buffer, give what
 * they give in order. The buffers are pinned, so that every device can reach them. */
#include "fixture.h"

enum { BUFFERS = 6, WORDS = 256, BYTES = WORDS * 4, STEPS = 60, QUEUES = 3 };

typedef struct step {
    size_t to, from, amount, queue;
    enum { COPY, MOVE, FILL, ROTATE, SEARCH, KINDS } kind;
    bool barrier_first;
} step;

static void run_step(const step *self, cprim_queue *queue, uint32_t (*buffers)[WORDS],
                     const cprim_options *options) {
    uint32_t *const to = buffers[self->to];
    const uint32_t *const from = buffers[self->from];
    const size_t amount = self->amount;
    switch (self->kind) {
    case COPY:
        ASSERT_OK(cprim_memcpy(queue, to + amount, from, BYTES / 2, options));
        break;
    case MOVE:
        ASSERT_OK(cprim_memmove(queue, to + amount, to, BYTES / 2, options));
        break;
    case FILL:
        ASSERT_OK(cprim_fill(queue, to + amount, from + amount, 12, 9, options));
        break;
    case ROTATE:
        ASSERT_OK(cprim_block_rotate(queue, CPRIM_VIEW(from, WORDS), CPRIM_OUT(to, WORDS), 64,
                                     (int32_t)amount, options));
        break;
    default:
        ASSERT_OK(cprim_search(queue, CPRIM_VIEW(from, WORDS), CPRIM_VIEW(from + amount, 2),
                               CPRIM_OUT(to + amount, 1), options));
    }
}

static bool conflict(const step *a, const step *b) {
    return a->to == b->to || a->to == b->from || a->from == b->to;
}

/* A gate holds everything back until all is enqueued, so a missing order has every chance to show.
 */
static void run_out_of_order(const step steps[STEPS], cprim_queue *const queues[QUEUES],
                             uint32_t (*buffers)[WORDS]) {
    cprim_event *opened = NULL;
    cprim_event *done[STEPS];
    size_t latest_barrier[QUEUES] = {0};
    const gate closed = gate_close(test_stream());
    ASSERT_OK(cprim_event_record(test_queue(), &opened));
    for (size_t i = 0; i < STEPS; i++) {
        const size_t queue = steps[i].queue;
        if (steps[i].barrier_first) {
            ASSERT_OK(cprim_queue_barrier(queues[queue]));
            latest_barrier[queue] = i;
        }
        cprim_event *after[STEPS + 1] = {opened};
        cprim_options options = CPRIM_OPTIONS_INIT;
        options.after = after;
        options.after_count = 1;
        options.done = &done[i];
        for (size_t j = 0; j < i; j++) {
            if (conflict(&steps[i], &steps[j]) &&
                (steps[j].queue != queue || j >= latest_barrier[queue])) {
                after[options.after_count++] = done[j];
            }
        }
        run_step(&steps[i], queues[queue], buffers, &options);
    }
    gate_open(closed);
    for (size_t i = 0; i < STEPS; i++) {
        wait_and_destroy(done[i]);
    }
    wait_and_destroy(opened);
}

Test(dependencies, random_graphs_agree_with_running_in_order) {
    cprim_queue *const queues[QUEUES] = {new_queue(test_device(), CPRIM_QUEUE_OUT_OF_ORDER),
                                         new_queue(test_device(), CPRIM_QUEUE_OUT_OF_ORDER),
                                         new_queue(other_device(), CPRIM_QUEUE_OUT_OF_ORDER)};
    uint32_t(*const wanted)[WORDS] =
        lasting_memory(test_queue(), CPRIM_MEMORY_PINNED, 2 * BUFFERS * BYTES);
    uint32_t(*const got)[WORDS] = wanted + BUFFERS;
    for (size_t round = 0; round < test_by_effort(5, 30, 30); round++) {
        test_describe("seed %zu, round %zu", (size_t)test_seeds().at[0], round);
        uint64_t random = test_seeds().at[0] + round;
        test_random_bytes(&random, wanted, BUFFERS * BYTES);
        memcpy(got, wanted, BUFFERS * BYTES);
        step steps[STEPS];
        for (step *self = steps; self < steps + STEPS; self++) {
            self->kind = (unsigned)test_random_below(&random, KINDS);
            self->to = test_random_below(&random, BUFFERS);
            self->from = (self->to + 1 + test_random_below(&random, BUFFERS - 1)) % BUFFERS;
            self->amount = 1 + test_random_below(&random, WORDS / 2);
            self->queue = test_random_below(&random, QUEUES);
            self->barrier_first = test_random_below(&random, 8) == 0;
            run_step(self, test_queue(), wanted, NULL);
        }
        ASSERT_OK(cprim_queue_finish(test_queue()));
        if (round == 0) {
            /* Loads the kernels on the other device too. */
            for (size_t i = 0; i < STEPS; i++) {
                run_step(&steps[i], queues[2], got, NULL);
                ASSERT_OK(cprim_queue_finish(queues[2]));
            }
        } else {
            run_out_of_order(steps, queues, got);
        }
        ASSERT_EQUAL(memcmp(got, wanted, BUFFERS * BYTES), 0);
    }
    for (size_t i = 0; i < QUEUES; i++) {
        ASSERT_OK(cprim_queue_destroy(queues[i]));
    }
}
