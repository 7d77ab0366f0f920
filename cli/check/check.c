#include "check/check.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_FAILED = 1, EXIT_UNCHECKED = 3, MOST_DEVICES = 1024, LONGEST_TIMEOUT_S = 86400 };

static const char usage[] =
    "Usage: cprim check [OPTION...]\n"
    "\n"
    "Checks that each GPU still computes. It searches the sorted array 0, 2, 4... for a value,\n"
    "runs a larger round of search, shuffle and copy, and verifies every result.\n"
    "\n"
    "  --device N      check this device; may be repeated (all)\n"
    "  --size N        the items in the array (512)\n"
    "  --value N       the value to search for, which may be absent (108)\n"
    "  --iterations N  how often to search for it (10)\n"
    "  --timeout S     the seconds that a device may take, such as 2.5 (30)\n"
    "  --json          print JSON\n"
    "\n"
    "Exits 0 if all pass, 1 if any fails or times out, 2 on wrong usage, and 3 if none failed\n"
    "but one was skipped or there is none.\n";

typedef struct request {
    cprim_check_options options;
    bool named[MOST_DEVICES];
    int named_end; /* one past the highest named device, or 0 */
    bool json, help;
} request;

static bool parse_timeout(const char *text, uint64_t *ns) {
    char *end = NULL;
    const double seconds = strtod(text, &end);
    if (text[strspn(text, "0123456789.")] != '\0' || *end != '\0' || seconds < 0.001 ||
        seconds > (double)LONGEST_TIMEOUT_S) {
        complain("--timeout is \"%s\"; use seconds from 0.001 to %d", text, LONGEST_TIMEOUT_S);
        return false;
    }
    *ns = (uint64_t)(seconds * 1e9);
    return true;
}

static bool parse_u32(const char *option, uint32_t largest, uint32_t *number) {
    uint64_t wide = 0;
    const bool parsed = parse_number(option, optarg, largest, &wide);
    *number = (uint32_t)wide;
    return parsed;
}

static bool name_device(request *wanted) {
    uint32_t device = 0;
    if (!parse_u32("--device", MOST_DEVICES - 1, &device)) {
        return false;
    }
    wanted->named[device] = true;
    if ((int)device >= wanted->named_end) {
        wanted->named_end = (int)device + 1;
    }
    return true;
}

/* `word` is the option as it was typed. */
static bool take_option(request *wanted, int option, const char *word) {
    switch (option) {
    case 'd':
        return name_device(wanted);
    case 's':
        return parse_number("--size", optarg, CPRIM_CHECK_MAX_ITEMS, &wanted->options.items);
    case 'v':
        return parse_u32("--value", UINT32_MAX, &wanted->options.value);
    case 'i':
        return parse_u32("--iterations", UINT32_MAX, &wanted->options.iterations);
    case 't':
        return parse_timeout(optarg, &wanted->options.timeout_ns);
    case 'j':
        wanted->json = true;
        return true;
    case 'h':
        wanted->help = true;
        return true;
    case ':':
        complain("%s needs a value; try cprim check --help", word);
        return false;
    default:
        complain("check has no option \"%s\"; try cprim check --help", word);
        return false;
    }
}

static bool parse_arguments(int argc, char **argv, request *wanted) {
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'},  {"size", required_argument, NULL, 's'},
        {"value", required_argument, NULL, 'v'},   {"iterations", required_argument, NULL, 'i'},
        {"timeout", required_argument, NULL, 't'}, {"json", no_argument, NULL, 'j'},
        {"help", no_argument, NULL, 'h'},          {NULL, 0, NULL, 0}};
    for (int at = optind, option = 0;
         (option = getopt_long(argc, argv, "+:h", options, NULL)) != -1; at = optind) {
        if (!take_option(wanted, option, argv[at])) {
            return false;
        }
    }
    if (optind < argc) {
        complain("check takes only options, but got \"%s\"", argv[optind]);
        return false;
    }
    if (wanted->options.iterations == 0) {
        complain("--iterations is 0; use at least 1");
        return false;
    }
    return true;
}

typedef struct device_count {
    int count;
    cprim_check_report report;
} device_count;

static void count_devices(void *argument) {
    device_count *const found = argument;
    cprim_status status = cprim_device_count(&found->count);
    if (status == CPRIM_SUCCESS && found->count == 0) { /* this says why */
        status = cprim_device_describe(0, &(cprim_device_info){.size = sizeof(cprim_device_info)});
    }
    (void)snprintf(found->report.cause, sizeof found->report.cause, "%s", last_cause());
    found->report.verdict = status == CPRIM_SUCCESS              ? CPRIM_VERDICT_PASS
                            : status == CPRIM_ERROR_DEVICE_FAULT ? CPRIM_VERDICT_FAIL
                                                                 : CPRIM_VERDICT_SKIPPED;
}

static void check_device(void *argument) {
    device_check *const check = argument;
    (void)cprim_check_device(check->device, &check->options, &check->report);
}

static void print_checks(const request *wanted, const device_check *checks, size_t count,
                         const char *problem) {
    (wanted->json ? print_checks_as_json : print_checks_as_text)(checks, count, problem);
}

/* All at once, so that the devices' timeouts do not add up. */
static int check_devices(const request *wanted, int present) {
    device_check *const checks = share_memory((size_t)present * sizeof *checks);
    if (checks == NULL) {
        return EXIT_TROUBLE;
    }
    size_t count = 0;
    bool started = true;
    for (int device = 0; device < present && started; device++) {
        if (wanted->named_end == 0 || (device < wanted->named_end && wanted->named[device])) {
            device_check *const check = &checks[count];
            *check = (device_check){device, wanted->options,
                                    .report = {.size = sizeof check->report, .step = "start"}};
            started = start_process(&check->process, check_device, check);
            count += started;
        }
    }
    bool failed = false;
    bool skipped = false;
    for (size_t i = 0; i < count; i++) {
        finish_process(&checks[i].process, wanted->options.timeout_ns, &checks[i].report);
        const cprim_verdict verdict = checks[i].report.verdict;
        skipped |= verdict == CPRIM_VERDICT_SKIPPED;
        failed |= verdict != CPRIM_VERDICT_SKIPPED && verdict != CPRIM_VERDICT_PASS;
    }
    print_checks(wanted, checks, count, started ? NULL : "Not every device could be checked.");
    return failed ? EXIT_FAILED : !started ? EXIT_TROUBLE : skipped ? EXIT_UNCHECKED : 0;
}

int command_check(int argc, char **argv) {
    request wanted = {.options = CPRIM_CHECK_OPTIONS_INIT};
    if (!parse_arguments(argc, argv, &wanted)) {
        return EXIT_TROUBLE;
    }
    if (wanted.help) {
        (void)fputs(usage, stdout);
        return 0;
    }
    device_count *const found = share_memory(sizeof *found);
    check_process process;
    if (found == NULL || !start_process(&process, count_devices, found)) {
        return EXIT_TROUBLE;
    }
    finish_process(&process, wanted.options.timeout_ns, &found->report);
    if (found->report.verdict != CPRIM_VERDICT_PASS) {
        const bool is_fault = found->report.verdict != CPRIM_VERDICT_SKIPPED;
        char problem[sizeof found->report.cause + 64];
        (void)snprintf(problem, sizeof problem, "%s: %s",
                       is_fault ? "The devices could not be counted" : "No device found",
                       found->report.cause);
        print_checks(&wanted, NULL, 0, problem);
        return is_fault ? EXIT_FAILED : EXIT_UNCHECKED;
    }
    if (wanted.named_end > found->count) {
        return complain("--device is %d; choose one from 0 to %d", wanted.named_end - 1,
                        found->count - 1);
    }
    return check_devices(&wanted, found->count);
}
