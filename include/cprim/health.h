/* Whether a device still computes. */
#ifndef CPRIM_HEALTH_H
#define CPRIM_HEALTH_H

#include <cprim/core.h>

CPRIM_BEGIN_API

/* ---- Health check ----------------------------------------------------------------------------
 * What `cprim check` does to one device. It searches the sorted U32 array 0, 2, 4... for a value,
 * runs a larger round of search, shuffle and copy, and verifies every result on the CPU. */

typedef struct cprim_check_options {
    size_t size;         /* sizeof(cprim_check_options) */
    uint64_t items;      /* in the array: up to CPRIM_CHECK_MAX_ITEMS */
    uint32_t value;      /* to search for; it may be absent */
    uint32_t iterations; /* of that search: at least 1 */
    uint64_t timeout_ns; /* for the whole check: at least 1, or CPRIM_FOREVER */
} cprim_check_options;
#define CPRIM_CHECK_OPTIONS_INIT {sizeof(cprim_check_options), 512, 108, 10, UINT64_C(30000000000)}
#define CPRIM_CHECK_MAX_ITEMS (UINT64_C(1) << 31)

typedef enum cprim_verdict {
    CPRIM_VERDICT_NONE = 0, /* the check has not ended */
    CPRIM_VERDICT_PASS,
    CPRIM_VERDICT_FAIL, /* a wrong result, or a fault */
    CPRIM_VERDICT_TIMEOUT,
    CPRIM_VERDICT_SKIPPED /* nothing was learnt: no such device, busy, no code, or no memory */
} cprim_verdict;

typedef struct cprim_check_report {
    size_t size; /* set this to sizeof(cprim_check_report) first */
    cprim_verdict verdict;
    cprim_status status;   /* what the call returned */
    char step[32];         /* unless it passed: where the check ended, */
    char cause[512];       /* and why */
    uint64_t iterations;   /* how many searches for the value gave an answer, */
    uint64_t lower, upper; /* and the last one's bounds: the value is at `lower` if they differ */
    uint64_t bytes_per_second; /* read plus written by a copy; 0 if the check did not get there */
    uint64_t elapsed_ns;
    cprim_device_info device; /* zeros if the check did not get that far; last, so it can grow */
} cprim_check_report;

/* Returns SUCCESS only for a pass, and always by the timeout. NULL options are the defaults. Bad
 * options and a bad report.size leave the report untouched.
 *
 *     cprim_check_report report = {.size = sizeof report};
 *     if (cprim_check_device(0, NULL, &report) != CPRIM_SUCCESS) puts(cprim_last_error());
 *
 * It takes a thread, 3 MiB of host memory, a context, a queue, and about 260 MiB of device memory
 * beside the array. After a timeout they stay until the device answers, and then free themselves;
 * the report is never touched again. Meanwhile a new check of that device takes nothing: it waits
 * for the old one, and may time out at the step `start`.
 *
 * The report is kept current during the call. So in memory shared with another process, it names
 * the step at which this one died. */
cprim_status cprim_check_device(int device, const cprim_check_options *options,
                                cprim_check_report *report);

CPRIM_END_API

#endif
