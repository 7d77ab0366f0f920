#include "measure.h"

#include "peer.h"

typedef struct timed {
    search_case search;
    bool wide; /* the peer's configuration */
} timed;

static size_t *device_position(void) {
    static size_t *position;
    if (position == NULL) {
        position = bench_device_alloc(2 * sizeof *position);
    }
    return position;
}

static void check_answer(const char *who, size_t expected) {
    size_t answer = 0;
    bench_copy(&answer, device_position(), sizeof answer);
    bench_expect(answer == expected, "%s gave %zu, not %zu", who, answer, expected);
    bench_hip(hipMemsetAsync(device_position(), 0xff, sizeof answer, bench.stream));
}

const char *const call_names[CALLS] = {"search", "find_end", "count"};

static void run_ours(void *argument) {
    static cprim_status (*const calls[CALLS])(cprim_queue *, cprim_view, cprim_view, cprim_out,
                                              const cprim_options *) = {
        cprim_search, cprim_find_end, cprim_count};
    const search_case *const search = &((const timed *)argument)->search;
    cprim_options options = CPRIM_OPTIONS_INIT;
    options.compare = search->predicate != NULL ? CPRIM_EQ : search->compare;
    options.flags = search->flags;
    options.predicate = search->predicate;
    bench_ok(calls[search->call](bench.queue, CPRIM_VIEW_AS(search->type, search->input, search->n),
                                 CPRIM_VIEW_AS(search->type, search->key, search->m),
                                 CPRIM_OUT(device_position(), 1), &options));
}

static void run_peer(void *argument) {
    const timed *const what = argument;
    bench_hip(launch_peer_search(&what->search, what->wide, device_position()));
}

double time_call(const search_case *search, size_t answer) {
    const double us = bench_time(run_ours, &(timed){*search, false});
    check_answer("cprim", answer);
    return us;
}

double time_search(const search_case *search, size_t expected) {
    const bool found = expected < search->n;
    return time_call(search, search->call == CALL_COUNT ? (found ? 1 : 0)
                             : search->call == CALL_FIND_END && found
                                 ? search->n - search->m - expected
                                 : expected);
}

double read_time_of(const search_case *search) {
    /* R depends on the size alone. */
    static size_t read_bytes;
    static double read_us;
    const size_t bytes = search->n * cprim_type_size(search->type);
    if (bytes != read_bytes) {
        read_bytes = bytes;
        read_us = bench_read_time((char *)search->input - (uintptr_t)search->input % 16, bytes);
    }
    return read_us;
}

static void run_plain_count(void *search) {
    bench_hip(hipMemsetAsync(device_position(), 0, sizeof(size_t), bench.stream));
    bench_hip(launch_plain_count(search, (unsigned long long *)device_position()));
}

void measure_against_plain(search_case *search) {
    const double plain_us = bench_time(run_plain_count, search);
    size_t count = 0;
    bench_copy(&count, device_position(), sizeof count);
    bench_hip(hipMemsetAsync(device_position(), 0xff, sizeof count, bench.stream));
    const bench_figure figures[] = {{"cprim", time_call(search, count), false},
                                    {"R", read_time_of(search), false},
                                    {"plain", plain_us, false}};
    bench_record(search->n * cprim_type_size(search->type), figures, COUNT_OF(figures));
}

/* Times both configurations once, and keeps the better. */
static double choose_configuration(timed *peer) {
    double us[2];
    for (int wide = 0; wide < 2; wide++) {
        timed warm_up = {peer->search, wide != 0};
        warm_up.search.n = warm_up.search.m;
        run_peer(&warm_up);
        peer->wide = wide != 0;
        us[wide] = bench_time_once(run_peer, peer);
    }
    peer->wide = us[1] < us[0];
    return us[peer->wide];
}

/* The peer searched a prefix of the input, or all of it. Its offsets have 32 bits. */
static void check_peer(const search_case *prefix, size_t expected) {
    if (prefix->n <= UINT32_MAX) {
        check_answer("rocPRIM", expected + prefix->m <= prefix->n ? expected : prefix->n);
    }
}

static bench_figure time_peer(const search_case *search, size_t expected, peer_timing timing) {
    /* Enough starts to fill the device, so that the time scales. */
    const size_t prefix_starts = (size_t)4 << 20;
    const double too_slow_us = 20e3;
    const size_t starts = search->n - search->m + 1;
    timed peer = {*search, false};
    if (timing == PEER_LOWER_BOUND) {
        peer.search.n = search->m + 16;
        const double us = bench_time_once(run_peer, &peer);
        check_peer(&peer.search, expected);
        return (bench_figure){"rocPRIM's first 17 starts", us, false};
    }
    if (timing == PEER_MAY_SCALE && starts > prefix_starts) {
        peer.search.n = prefix_starts + search->m - 1;
        const double scaled_us =
            choose_configuration(&peer) * (double)starts / (double)prefix_starts;
        check_peer(&peer.search, expected);
        if (scaled_us > 10 * too_slow_us) {
            return (bench_figure){"rocPRIM", scaled_us, true};
        }
        peer.search.n = search->n;
    }
    double us = choose_configuration(&peer);
    if (timing == PEER_IN_FULL || us < too_slow_us / 10) {
        us = bench_time(run_peer, &peer);
    }
    check_peer(search, expected);
    return (bench_figure){"rocPRIM", us, false};
}

void measure_search(const search_case *search, size_t expected, peer_timing timing,
                    double aligned_us) {
    const size_t bytes = search->n * cprim_type_size(search->type);
    bench_figure figures[] = {{"cprim", time_search(search, expected), false},
                              {"R", read_time_of(search), false},
                              {"aligned", aligned_us, false},
                              {"rocPRIM", 0, false}};
    if (bench.peers && timing != PEER_NONE && search->call == CALL_SEARCH &&
        peer_search_description != NULL) {
        figures[3] = time_peer(search, expected, timing);
    }
    bench_record(bytes, figures, COUNT_OF(figures));
}
