/* Three simulated devices, of which the middle one is ill. */
#include "command.h"

#include <cprim_host.h>
#include <stdio.h>
#include <stdlib.h>

static void simulate(const char *devices, const char *faults) {
    setenv("CPRIM_HOST_DEVICES", devices, 1);
    setenv("CPRIM_HOST_FAULTS", faults, 1);
}

static void check_line(const char *output, int device, const char *fragment) {
    char start[64];
    char line[1024];
    (void)snprintf(start, sizeof start, "\n%d: Simulated device %d", device, device);
    const char *const found = strstr(output, start);
    cr_assert_not_null(found, "device %d is not in: %s", device, output);
    (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(found + 1, "\n"), found + 1);
    assert_contains(line, fragment);
}

static void check_illness(const char *faults, int status, const char *fragment) {
    simulate("3", faults);
    const char *const output = run_check("", status);
    check_line(output, 0, ": pass");
    check_line(output, 1, fragment);
    check_line(output, 2, ": pass");
}

Test(ill, wrong_results_fail) {
    check_illness("1:wrong", 1, ": fail at n-ary search: the bounds of 108 should be 54 and 55");
}

Test(ill, an_abort_fails) {
    check_illness("1:abort", 1, ": fail at n-ary search: the process died of signal 6");
}

Test(ill, a_fault_fails) {
    check_illness("1:fault", 1, ": fail at n-ary search: could not");
}

Test(ill, no_kernel_is_skipped) {
    check_illness("1:no-kernel", 3, "build cprim for this GPU's architecture");
}

Test(ill, no_memory_is_skipped) {
    check_illness("1:out-of-memory", 3, ": skipped at allocate: the device has no room");
}

Test(ill, a_hang_times_out) {
    simulate("3", "1:hang");
    /* The healthy devices need time too, and more of it on a busy machine. */
    const char *output = "";
    for (int seconds = 2;
         strstr(output, "pass\n1: ") == NULL || strcmp(output + strlen(output) - 5, "pass\n") != 0;
         seconds *= 2) {
        char arguments[32];
        cr_assert_leq(seconds, 64, "%s", output);
        (void)snprintf(arguments, sizeof arguments, "--timeout %d", seconds);
        output = run_check(arguments, 1);
    }
    check_line(output, 1, ": timeout at n-ary search: no answer within");
}

Test(ill, a_failure_outranks_a_skip_and_only_named_devices_count) {
    simulate("3", "0:no-kernel,1:wrong");
    const char *output = run_check("--json --device 1 --device 0 --device 1", 1);
    assert_contains(output, "\"verdict\": \"skipped\", \"status\": \"CPRIM_ERROR_NO_KERNEL\"");
    assert_contains(output, "\"verdict\": \"fail\"");
    cr_assert_null(strstr(output, "\"device\": 2"));
    output = run_check("--device 2", 0);
    check_line(output, 2, ": pass");
}

Test(ill, no_device_exits_3) {
    simulate("0", "");
    assert_contains(run_check("", 3), "No device found");
    assert_contains(run_check("--json --device 0", 3), "its driver\", \"devices\": []}\n");
}

/* Only a call whose failure changes nothing, such as one that frees, may fail unnoticed. */
Test(ill, a_failing_runtime_call_leaves_nothing) {
    cprim_check_options options = CPRIM_CHECK_OPTIONS_INIT;
    options.iterations = 1;
    const int device = test_device();
    const uint64_t last = test_by_effort(60, 100, 400);
    uint64_t failures = 0;
    for (uint64_t nth = 1; nth <= last; nth++) {
        cprim_check_report report = {.size = sizeof report};
        test_describe("call %d fails", (int)nth);
        cprim_host_fail_call(nth, hipErrorLaunchFailure);
        const cprim_status status = cprim_check_device(device, &options, &report);
        cprim_host_fail_call(0, hipSuccess);
        ASSERT_EQUAL(report.verdict,
                     status == CPRIM_SUCCESS ? CPRIM_VERDICT_PASS : CPRIM_VERDICT_FAIL);
        ASSERT_EQUAL(cprim_host_count().live_objects, 0);
        failures += status != CPRIM_SUCCESS;
    }
    cr_assert_gt(failures, last / 4);
}
