/* Each step can fail. The linker sends the check's calls here, where one of them does nothing, or
 * blocks as a sick driver would. */
#include "support/support.h"

#include <semaphore.h>
#include <stdatomic.h>

#ifdef CPRIM_HIP_ON_HOST
#include <cprim_host.h>
#endif

static const char *idle_call = "";
static atomic_int honest_turns; /* that it takes first */
static atomic_bool blocks;
static sem_t released;

static bool is_idle(const char *call) {
    if (atomic_exchange(&blocks, false)) {
        sem_wait(&released);
    }
    return strcmp(call, idle_call) == 0 && honest_turns-- <= 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters and arguments */
#define INTERCEPT(call, parameters, arguments)                                                     \
    cprim_status __real_cprim_##call parameters;                                                   \
    cprim_status __wrap_cprim_##call parameters {                                                  \
        return is_idle(#call) ? CPRIM_SUCCESS : __real_cprim_##call arguments;                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
INTERCEPT(equal_range,
          (cprim_queue * q, cprim_view a, cprim_view b, cprim_out c, cprim_out d,
           const cprim_options *o),
          (q, a, b, c, d, o))
INTERCEPT(lower_bound,
          (cprim_queue * q, cprim_view a, cprim_view b, cprim_out c, const cprim_options *o),
          (q, a, b, c, o))
INTERCEPT(search,
          (cprim_queue * q, cprim_view a, cprim_view b, cprim_out c, const cprim_options *o),
          (q, a, b, c, o))
INTERCEPT(block_rotate,
          (cprim_queue * q, cprim_view a, cprim_out b, uint32_t c, int32_t d,
           const cprim_options *o),
          (q, a, b, c, d, o))
INTERCEPT(fill,
          (cprim_queue * q, void *a, const void *b, size_t c, size_t d, const cprim_options *o),
          (q, a, b, c, d, o))

Test(sabotage, a_call_that_does_nothing_fails_its_step) {
    const struct {
        const char *call, *step;
        int honest_turns;
    } cases[] = {{"equal_range", "n-ary search", 0}, {"equal_range", "n-ary search", 9},
                 {"lower_bound", "tree search", 0},  {"search", "key search", 0},
                 {"block_rotate", "shuffle", 0},     {"fill", "copy", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cprim_check_report report = {.size = sizeof report};
        idle_call = cases[i].call;
        honest_turns = cases[i].honest_turns;
        test_describe("%s does nothing", idle_call);
        ASSERT_REFUSED(cprim_check_device(test_device(), NULL, &report), CPRIM_ERROR_DEVICE_FAULT,
                       "should be");
        ASSERT_EQUAL(report.verdict, CPRIM_VERDICT_FAIL);
        cr_assert_str_eq(report.step, cases[i].step);
    }
}

Test(sabotage, a_check_that_timed_out_ends_when_the_device_answers) {
    cprim_check_options options = CPRIM_CHECK_OPTIONS_INIT;
    cprim_check_report first = {.size = sizeof first};
    cprim_check_report later = {.size = sizeof later};
    sem_init(&released, 0, 0);
    blocks = true;
    /* Until one gets as far as the call that blocks, however slow the machine. */
    for (options.timeout_ns = 50000000; blocks; options.timeout_ns *= 2) {
        ASSERT_REFUSED(cprim_check_device(test_device(), &options, &first), CPRIM_ERROR_TIMEOUT,
                       "at the step");
    }
    ASSERT_EQUAL(first.verdict, CPRIM_VERDICT_TIMEOUT);

    options.timeout_ns = 1000000;
    ASSERT_REFUSED(cprim_check_device(test_device(), &options, &later), CPRIM_ERROR_TIMEOUT,
                   "an earlier check");
    first.iterations = 77;
    sem_post(&released);
    ASSERT_OK(cprim_check_device(test_device(), NULL, &later));
    ASSERT_EQUAL(first.iterations, 77);
#ifdef CPRIM_HIP_ON_HOST
    ASSERT_EQUAL(cprim_host_count().live_objects, 0);
#endif
}
