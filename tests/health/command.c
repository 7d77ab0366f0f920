/* `cprim check` on healthy devices. */
#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char *run_check(const char *arguments, int status) {
    static char output[1 << 14];
    char *const named = getenv("CPRIM_PROGRAM");
    char line[256];
    char *words[32] = {named != NULL ? named : CPRIM_PROGRAM, "check"};
    (void)snprintf(line, sizeof line, "%s", arguments);
    for (size_t i = 2; (words[i] = strtok(i == 2 ? line : NULL, " ")) != NULL; i++) {
    }
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        close(ends[1]);
        execv(words[0], words);
        _exit(127);
    }
    close(ends[1]);
    FILE *const from = fdopen(ends[0], "r");
    cr_assert_not_null(from);
    output[fread(output, 1, sizeof output - 1, from)] = '\0';
    (void)fclose(from);
    int how = 0;
    cr_assert_eq(waitpid(child, &how, 0), child);
    cr_assert(WIFEXITED(how) && WEXITSTATUS(how) == status, "check %s: wait status %#x after: %s",
              arguments, how, output);
    return output;
}

static const char *run_on_test_device(const char *arguments) {
    char line[128];
    (void)snprintf(line, sizeof line, "--device %d %s", test_device(), arguments);
    return run_check(line, 0);
}

Test(command, passes_with_the_defaults) {
    const char *const output = run_on_test_device("");
    assert_contains(output, ", 108 at 54, bounds [54, 55), ");
    assert_contains(output, " GB/s, ");
    assert_contains(output, " s: pass\n");
    ASSERT_EQUAL(strstr(output, "simulated devices, and no GPU") != NULL, test_on_host());
}

Test(command, an_absent_value_passes) {
    assert_contains(run_on_test_device("--value 107"), ", 107 absent, bounds [54, 54), ");
}

Test(command, prints_json) {
    const char *const output =
        run_on_test_device("--json --size 1000 --value 2000 --iterations 3 --timeout 99.5");
    assert_contains(output, test_on_host() ? "{\"simulated\": true, " : "{\"simulated\": false, ");
    assert_contains(output, "\"verdict\": \"pass\", \"status\": \"CPRIM_SUCCESS\", \"step\": null, "
                            "\"cause\": null, \"size\": 1000, \"value\": 2000, \"iterations\": 3, "
                            "\"position\": null, \"lower\": 1000, \"upper\": 1000, ");
}

Test(command, wrong_usage_exits_2) {
    const char *const cases[][2] = {{"--device 1000", "--device is 1000; choose one from 0 to"},
                                    {"--device -1", "--device is \"-1\""},
                                    {"--device", "--device needs a value"},
                                    {"--size 2147483649", "from 0 to 2147483648"},
                                    {"--size 5k", "--size is \"5k\""},
                                    {"--value 4294967296", "from 0 to 4294967295"},
                                    {"--iterations 0", "use at least 1"},
                                    {"--timeout 0", "use seconds"},
                                    {"--timeout nan", "use seconds"},
                                    {"--timeout 1.2.3", "use seconds"},
                                    {"--timeout=", "use seconds"},
                                    {"--json --fast", "no option \"--fast\""},
                                    {"-xy", "no option \"-xy\""},
                                    {"0", "only options, but got \"0\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *const output = run_check(cases[i][0], 2);
        assert_contains(output, cases[i][1]);
    }
    assert_contains(run_check("--help", 0), "Usage: cprim check");
}

Test(command, a_gpu_whose_code_cannot_be_compiled_is_skipped) {
    if (strcmp(cprim_platform(), "nvidia") != 0) {
        cr_skip_test("only CUDA compiles code as it loads it");
    }
    setenv("CUDA_FORCE_PTX_JIT", "1", 1);
    setenv("CUDA_DISABLE_PTX_JIT", "1", 1);
    assert_contains(run_check("", 3), "skipped");
}
