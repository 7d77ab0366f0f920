/* cprim_check_device on a healthy device. */
#include "support/support.h"

#include <pthread.h>

Test(library, the_defaults_pass) {
    cprim_check_report report = {.size = sizeof report};
    cprim_device_info info = {.size = sizeof info};
    ASSERT_OK(cprim_check_device(test_device(), NULL, &report));
    ASSERT_OK(cprim_device_describe(test_device(), &info));
    ASSERT_EQUAL(report.verdict, CPRIM_VERDICT_PASS);
    ASSERT_EQUAL(report.iterations, 10);
    ASSERT_EQUAL(report.lower, 54);
    ASSERT_EQUAL(report.upper, 55);
    cr_assert_gt(report.bytes_per_second, 0);
    cr_assert_gt(report.elapsed_ns, 0);
    cr_assert_str_eq(report.device.name, info.name);
    cr_assert_str_empty(report.step);
    cr_assert_str_empty(report.cause);
}

Test(library, any_size_and_value) {
    /* Items, value, lower bound, upper bound. */
    const uint32_t cases[][4] = {{0, 0, 0, 0},
                                 {1, 0, 0, 1},
                                 {512, 1022, 511, 512},
                                 {512, 1023, 512, 512},
                                 {512, UINT32_MAX, 512, 512},
                                 {300001, 600000, 300000, 300001}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cprim_check_options options = {sizeof options, cases[i][0], cases[i][1], 1,
                                             CPRIM_FOREVER};
        cprim_check_report report = {.size = sizeof report};
        test_describe("%u in %u items", cases[i][1], cases[i][0]);
        ASSERT_OK(cprim_check_device(test_device(), &options, &report));
        ASSERT_EQUAL(report.lower, cases[i][2]);
        ASSERT_EQUAL(report.upper, cases[i][3]);
    }
}

static void *check_into(void *report) {
    (void)cprim_check_device(test_device(), NULL, report);
    return NULL;
}

Test(library, from_two_threads_and_beside_a_capture) {
    cprim_check_report reports[2] = {{.size = sizeof *reports}, {.size = sizeof *reports}};
    pthread_t other;
    test_capture_begin(test_stream());
    cr_assert_eq(pthread_create(&other, NULL, check_into, &reports[0]), 0);
    check_into(&reports[1]);
    pthread_join(other, NULL);
    ASSERT_HIP(hipGraphExecDestroy(test_capture_end(test_stream())));
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        cr_assert_eq(reports[i].verdict, CPRIM_VERDICT_PASS, "%s: %s", reports[i].step,
                     reports[i].cause);
    }
}

Test(library, a_missing_device_is_skipped) {
    cprim_check_report report = {.size = sizeof report};
    ASSERT_REFUSED(cprim_check_device(999, NULL, &report), CPRIM_ERROR_INVALID_DEVICE,
                   "cprim_check_device: device 999, at the step \"open\": device is 999");
    ASSERT_EQUAL(report.device.size, 0);
    ASSERT_EQUAL(report.verdict, CPRIM_VERDICT_SKIPPED);
}

/* As a program of today will look to a library whose structs have grown. */
Test(library, structs_that_end_sooner_than_the_librarys) {
    const cprim_check_options options = {offsetof(cprim_check_options, timeout_ns), 8, 6, 2, 0};
    cprim_check_report report = {.size = offsetof(cprim_check_report, device.memory_bytes),
                                 .device.memory_bytes = 7};
    ASSERT_OK(cprim_check_device(test_device(), &options, &report));
    ASSERT_EQUAL(report.size, offsetof(cprim_check_report, device.memory_bytes));
    ASSERT_EQUAL(report.lower, 3);
    cr_assert_str_eq(report.device.name, test_device_info().name);
    ASSERT_EQUAL(report.device.memory_bytes, 7);

    cprim_device_info info = {.size = offsetof(cprim_device_info, wave_width), .wave_width = 7};
    ASSERT_OK(cprim_device_describe(test_device(), &info));
    ASSERT_EQUAL(info.memory_bytes, test_device_info().memory_bytes);
    ASSERT_EQUAL(info.wave_width, 7);
}

Test(library, bad_arguments_leave_the_report) {
    cprim_check_report report = {.size = sizeof report - 1, .lower = 7};
    ASSERT_REFUSED(cprim_check_device(0, NULL, NULL), CPRIM_ERROR_NULL_POINTER, "report");
    ASSERT_REFUSED(cprim_check_device(0, NULL, &report), CPRIM_ERROR_INVALID_VALUE, "report->size");
    report.size++;
    const size_t size = sizeof(cprim_check_options);
    const struct {
        cprim_check_options options;
        const char *fragment;
    } cases[] = {{{0, 1, 1, 1, 1}, "options->size"},
                 {{size, CPRIM_CHECK_MAX_ITEMS + 1, 1, 1, 1}, "options->items"},
                 {{size, 1, 1, 0, 1}, "options->iterations"},
                 {{size, 1, 1, 1, 0}, "options->timeout_ns"},
                 {{size + sizeof(char *), 1, 1, 1, 1}, "link a newer cprim"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_REFUSED(cprim_check_device(0, &cases[i].options, &report), CPRIM_ERROR_INVALID_VALUE,
                       cases[i].fragment);
    }
    ASSERT_EQUAL(report.lower, 7);
}
