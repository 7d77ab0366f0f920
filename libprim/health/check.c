/* Any call into a sick driver can block for good, so the steps run on a thread of their own while
 * the caller waits with a deadline. A caller that gives up leaves the check to that thread. */
#include "health/check.h"

#include "runtime/clock.h"
#include "runtime/sized.h"
#include "runtime/sizes.h"

#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NS_PER_S = 1000000000 };

_Static_assert(offsetof(cprim_check_report, device) + sizeof(cprim_device_info) ==
                   sizeof(cprim_check_report),
               "a field after `device` would move when cprim_device_info grows");

typedef struct watched_check {
    cprim_check check;          /* first, so that one pointer serves for both */
    cprim_check_report *report; /* the waiting thread's, or NULL once abandoned */
    void *callers_report;       /* as much of it as the caller has room for */
    bool has_ended;
    struct watched_check *next_abandoned;
} watched_check;

/* One lock guards every report, `has_ended` and the list. It is never held across a HIP call. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t a_check_ended;
static watched_check *abandoned;

static void use_monotonic_clock(void) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&a_check_ended, &attributes);
    pthread_condattr_destroy(&attributes);
}

/* Returns false once the deadline has passed. */
static bool wait_until(uint64_t deadline_ns) {
    const struct timespec deadline = {(time_t)(deadline_ns / NS_PER_S),
                                      (long)(deadline_ns % NS_PER_S)};
    return pthread_cond_timedwait(&a_check_ended, &lock, &deadline) == 0;
}

static void set_verdict(cprim_check_report *report, cprim_status status) {
    switch (status) {
    case CPRIM_SUCCESS:
        report->verdict = CPRIM_VERDICT_PASS;
        break;
    case CPRIM_ERROR_TIMEOUT:
        report->verdict = CPRIM_VERDICT_TIMEOUT;
        break;
    case CPRIM_ERROR_DEVICE_FAULT:
        report->verdict = CPRIM_VERDICT_FAIL;
        break;
    default:
        report->verdict = CPRIM_VERDICT_SKIPPED;
    }
    report->status = status;
    if (status == CPRIM_SUCCESS) {
        report->step[0] = '\0';
    } else {
        /* The step says more than the name of the function that starts the sentence. */
        const char *const sentence = cprim_last_error();
        (void)snprintf(report->cause, sizeof report->cause, "%s",
                       sentence + strcspn(sentence, " ") + 1);
    }
}

cprim_status cprim_check_publish(cprim_check *check) {
    pthread_mutex_lock(&lock);
    const watched_check *const watched = (watched_check *)check;
    cprim_check_report *const report = watched->report;
    if (report != NULL) {
        *report = check->findings;
        cprim_sized_write(watched->callers_report, report, sizeof *report);
    }
    pthread_mutex_unlock(&lock);
    return report != NULL ? CPRIM_SUCCESS : cprim_fail(CPRIM_ERROR_TIMEOUT, "nobody waits");
}

void cprim_check_conclude(cprim_check *check, cprim_status status) {
    set_verdict(&check->findings, status);
    (void)cprim_check_publish(check);
}

static void *work(void *argument) {
    watched_check *const watched = argument;
    cprim_check_run_steps(&watched->check);
    pthread_mutex_lock(&lock);
    watched->has_ended = true;
    if (watched->report == NULL) {
        watched_check **link = &abandoned;
        while (*link != watched) {
            link = &(*link)->next_abandoned;
        }
        *link = watched->next_abandoned;
        free(watched);
    }
    pthread_cond_broadcast(&a_check_ended);
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* The application's signals stay with its own threads. */
static bool start_thread(watched_check *watched, pthread_t *thread) {
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const int error = pthread_create(thread, NULL, work, watched);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error == 0;
}

static bool is_stuck(int device) {
    for (const watched_check *other = abandoned; other != NULL; other = other->next_abandoned) {
        if (other->check.device == device) {
            return true;
        }
    }
    return false;
}

/* An agent that polls a hung device must not pile up threads and memory. */
static cprim_status await_earlier_check(int device, uint64_t deadline_ns) {
    pthread_mutex_lock(&lock);
    while (is_stuck(device) && wait_until(deadline_ns)) {
    }
    const bool stuck = is_stuck(device);
    pthread_mutex_unlock(&lock);
    return stuck ? cprim_fail(CPRIM_ERROR_TIMEOUT, "an earlier check timed out and still waits")
                 : CPRIM_SUCCESS;
}

/* On success the report has its verdict. */
static cprim_status watch(const cprim_check *check, cprim_check_report *report,
                          void *callers_report, uint64_t deadline_ns) {
    CPRIM_TRY(await_earlier_check(check->device, deadline_ns));
    watched_check *const watched = malloc(sizeof *watched);
    CPRIM_TRY(cprim_need_memory(watched, "a check"));
    *watched = (watched_check){.check = *check, .report = report, .callers_report = callers_report};
    pthread_t thread;
    if (!start_thread(watched, &thread)) {
        free(watched);
        return cprim_fail(CPRIM_ERROR_OUT_OF_MEMORY, "the host has no room for another thread");
    }

    pthread_mutex_lock(&lock);
    while (!watched->has_ended && wait_until(deadline_ns)) {
    }
    const bool has_ended = watched->has_ended;
    if (!has_ended) {
        watched->report = NULL;
        watched->next_abandoned = abandoned;
        abandoned = watched;
    }
    pthread_mutex_unlock(&lock);

    if (has_ended) {
        pthread_join(thread, NULL);
        free(watched);
        return CPRIM_SUCCESS;
    }
    pthread_detach(thread);
    /* A failure stands, even if the clean-up after it hangs. */
    return report->verdict != CPRIM_VERDICT_NONE
               ? CPRIM_SUCCESS
               : cprim_fail(CPRIM_ERROR_TIMEOUT, "no answer within %g s",
                            (double)check->options.timeout_ns / 1e9);
}

static cprim_status read_options(const cprim_check_options *given, cprim_check_options *options) {
    CPRIM_TRY(cprim_sized_read(options, sizeof *options, given, "CPRIM_CHECK_OPTIONS_INIT"));
    if (options->items > CPRIM_CHECK_MAX_ITEMS) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE,
                          "options->items is %" PRIu64 "; use at most %" PRIu64, options->items,
                          CPRIM_CHECK_MAX_ITEMS);
    }
    if (options->iterations == 0 || options->timeout_ns == 0) {
        return cprim_fail(CPRIM_ERROR_INVALID_VALUE, "options->%s is 0; use at least 1",
                          options->iterations == 0 ? "iterations" : "timeout_ns");
    }
    return CPRIM_SUCCESS;
}

cprim_status cprim_check_device(int device, const cprim_check_options *options,
                                cprim_check_report *report) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    cprim_enter(__func__);
    CPRIM_TRY(cprim_sized_check(report, sizeof *report, "report", "cprim_check_report"));
    cprim_check check = {device, CPRIM_CHECK_OPTIONS_INIT, {.step = "start"}};
    if (options != NULL) {
        CPRIM_TRY(read_options(options, &check.options));
    }
    cprim_check_report whole = check.findings;
    cprim_sized_write(report, &whole, sizeof whole);
    pthread_once(&once, use_monotonic_clock);

    const uint64_t began = cprim_now_ns();
    const cprim_status status =
        watch(&check, &whole, report, began + smaller(check.options.timeout_ns, INT64_MAX / 2));
    if (status != CPRIM_SUCCESS) {
        set_verdict(&whole, status);
    }
    whole.elapsed_ns = cprim_now_ns() - began;
    cprim_sized_write(report, &whole, sizeof whole);
    return whole.status == CPRIM_SUCCESS
               ? CPRIM_SUCCESS
               : cprim_fail(whole.status, "device %d, at the step \"%s\": %s", device, whole.step,
                            whole.cause);
}
