#include "cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"check", command_check, "check that each GPU still computes"},
    {"devices", command_devices, "list the devices, and the queue flags that each supports"},
    {"find", command_find, "search files for a string, bytes, numbers or motifs"},
    {"grep", command_grep, "print the lines that hold any of some strings, like grep -F"},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_usage(FILE *to) {
    (void)fputs("Usage: cprim COMMAND [ARGUMENT...]\n\n", to);
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        (void)fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].summary);
    }
    (void)fputs("\nExamples:\n"
                "  cprim find --first needle haystack.txt\n"
                "  cprim find --hex '7f 45 4c 46' disk.img\n"
                "  cprim find --type u32 101,2023,102 tokens.bin\n"
                "  cprim find --fasta --mismatches 2 GATTACAGATTACA genome.fa.gz\n"
                "  cprim grep -r -f indicators.txt logs\n",
                to);
    (void)fputs("\n`cprim COMMAND --help` says more, and `cprim --version` names the build.\n", to);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_usage(stdout);
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("cprim %s (%s)\n", cprim_version(), cprim_platform());
        return 0;
    }
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            return commands[i].run(argc - 1, argv + 1);
        }
    }
    return complain("there is no command \"%s\"; try cprim --help", argv[1]);
}

/* Or the next file to be opened would take a closed stream's place. Using one still fails. */
static void reserve_standard_streams(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int main(int argc, char **argv) {
    reserve_standard_streams();
    const int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return complain("cannot write the output: %s", strerror(errno));
    }
    return status;
}
