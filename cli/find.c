#include "find.h"

#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "Usage: cprim find [OPTION...] KEY [FILE...]\n"
    "       cprim find [OPTION...] --key-file PATH [FILE...]\n"
    "\n"
    "Prints the byte offset of every match of KEY, one a line, as grep -F -b -o -a finds them.\n"
    "With several files, each line starts with the file's name. With no FILE, or for -, it reads\n"
    "standard input. Put -- before a KEY that starts with a dash.\n"
    "\n"
    "  --first            only the first match\n"
    "  --last             only the last place at which KEY starts\n"
    "  -c, --count        only the number of matches\n"
    "  --overlapping      also the matches that overlap an earlier one\n"
    "  -i, --ignore-case  ASCII letters match in either case\n"
    "  --hex              KEY is bytes in hexadecimal, such as 7f454c46 or '7f 45 4c 46'\n"
    "  --key-file PATH    the key is every byte of this file, a final newline too\n"
    "  --type TYPE        files are raw arrays, KEY is numbers such as 101,2023,102, and "
    "positions\n"
    "                     count items: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64\n"
    "  --device N         the device (0); see cprim devices\n"
    "  --stats            the platform and the speed, on standard error\n"
    "\n"
    "Exits 0 on a match, 1 on none, and 2 on an error.\n";

enum {
    OPTION_FIRST = 256,
    OPTION_LAST,
    OPTION_OVERLAPPING,
    OPTION_HEX,
    OPTION_KEY_FILE,
    OPTION_TYPE,
    OPTION_DEVICE,
    OPTION_STATS,
    OPTION_HELP
};

static bool set_goal(find_request *request, find_goal goal) {
    if (request->goal != FIND_ALL && request->goal != goal) {
        complain("--first, --last and --count exclude each other; give one");
        return false;
    }
    request->goal = goal;
    return true;
}

/* `argument` is the last that getopt has finished with. */
static bool take_option(find_request *request, int option, const char *argument) {
    uint64_t device = 0;
    switch (option) {
    case OPTION_FIRST:
        return set_goal(request, FIND_FIRST);
    case OPTION_LAST:
        return set_goal(request, FIND_LAST);
    case 'c':
        return set_goal(request, FIND_COUNT);
    case OPTION_OVERLAPPING:
        return request->overlapping = true;
    case 'i':
        return request->ignore_case = true;
    case OPTION_HEX:
        return request->hex = true;
    case OPTION_STATS:
        return request->stats = true;
    case OPTION_KEY_FILE:
        if (request->key_path != NULL) {
            complain("--key-file is given twice; there is one key");
            return false;
        }
        request->key_path = optarg;
        return true;
    case OPTION_TYPE:
        return parse_type(optarg, &request->type);
    case OPTION_DEVICE:
        if (!parse_number("--device", optarg, INT_MAX, &device)) {
            return false;
        }
        request->device = (int)device;
        return true;
    case 'h':
        complain(
            "-h stands alone, and prints the usage; put -- before a key that starts with a dash");
        return false;
    case ':':
        complain("%s needs a value; try cprim find --help", argument);
        return false;
    default: {
        const char letter[] = {'-', (char)optopt, '\0'};
        const bool is_short =
            optopt != 0 && optopt < OPTION_FIRST && optopt != 'c' && optopt != 'i';
        complain("find has no option %s; put -- before a key that starts with a dash, or try "
                 "cprim find --help",
                 is_short ? letter : argument);
        return false;
    }
    }
}

static void print_speed(const char *what, uint64_t bytes, double seconds) {
    (void)fprintf(stderr, "%-10s%.3f ms, %.2f GB/s\n", what, seconds * 1e3,
                  seconds > 0 ? (double)bytes / seconds / 1e9 : 0);
}

static void print_stats(const find_device *device, int number, double seconds) {
    cprim_device_info info = {.size = sizeof info};
    if (succeeded(cprim_device_describe(number, &info))) {
        (void)fprintf(stderr, "Platform: %s, %s\n", cprim_platform(), info.name);
        (void)fprintf(stderr, "Searched: %" PRIu64 " bytes\n", device->searched_bytes);
        print_speed("Kernels:", device->searched_bytes, (double)device->search_ns / 1e9);
        print_speed("With I/O:", device->searched_bytes, seconds);
    }
}

static int find_in_files(find_device *device, const find_request *request, char *const *paths,
                         int count) {
    const double start = seconds_now();
    bool matched = false;
    bool troubled = false;
    for (int i = 0; i < (count > 0 ? count : 1) && !device->failed && !ferror(stdout); i++) {
        const int status = find_in_file(device, request, count > 0 ? paths[i] : "-");
        matched |= status == 0;
        troubled |= status == EXIT_TROUBLE;
    }
    if (ferror(stdout)) {
        clearerr(stdout); /* it has been reported, while its cause was known */
    } else if (request->stats && !device->failed) {
        print_stats(device, request->device, seconds_now() - start);
    }
    return troubled ? EXIT_TROUBLE : matched ? 0 : 1;
}

static int run_request(const find_request *request, char *const *paths, int count) {
    find_key key = {0};
    find_device device = {0};
    int status = EXIT_TROUBLE;
    if (read_key(request, &key) && open_device(&device, request, &key)) {
        status = find_in_files(&device, request, paths, count);
        if (status == 1) {
            explain_no_match(request, &key);
        }
    }
    close_device(&device);
    free(key.bytes);
    return status;
}

static bool is_stream(const char *path, struct stat *file) {
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, file) : stat(path, file)) == 0 &&
           !S_ISREG(file->st_mode);
}

/* Whether reading the key would use up an input, under whatever names the two go. */
static bool shares_a_stream(const char *key_path, char *const *paths, int count) {
    struct stat key;
    const bool key_is_stream = is_stream(key_path, &key);
    for (int i = 0; i < (count > 0 ? count : 1); i++) {
        const char *const path = count > 0 ? paths[i] : "-";
        struct stat input;
        if ((strcmp(key_path, "-") == 0 && strcmp(path, "-") == 0) ||
            (key_is_stream && is_stream(path, &input) && key.st_dev == input.st_dev &&
             key.st_ino == input.st_ino)) {
            return true;
        }
    }
    return false;
}

int command_find(int argc, char **argv) {
    static const struct option options[] = {{"first", no_argument, NULL, OPTION_FIRST},
                                            {"last", no_argument, NULL, OPTION_LAST},
                                            {"count", no_argument, NULL, 'c'},
                                            {"overlapping", no_argument, NULL, OPTION_OVERLAPPING},
                                            {"ignore-case", no_argument, NULL, 'i'},
                                            {"hex", no_argument, NULL, OPTION_HEX},
                                            {"key-file", required_argument, NULL, OPTION_KEY_FILE},
                                            {"type", required_argument, NULL, OPTION_TYPE},
                                            {"device", required_argument, NULL, OPTION_DEVICE},
                                            {"stats", no_argument, NULL, OPTION_STATS},
                                            {"help", no_argument, NULL, OPTION_HELP},
                                            {NULL, 0, NULL, 0}};
    find_request request = {.goal = FIND_ALL};
    for (int option = 0; (option = getopt_long(argc, argv, ":cih", options, NULL)) != -1;) {
        if (option == OPTION_HELP || (argc == 2 && strcmp(argv[1], "-h") == 0)) {
            (void)fputs(usage, stdout);
            return 0;
        }
        if (!take_option(&request, option, argv[optind - 1])) {
            return EXIT_TROUBLE;
        }
    }
    if (request.key_path == NULL) {
        if (optind == argc) {
            return complain("find needs a key; try cprim find --help");
        }
        request.key_text = argv[optind++];
    } else if (shares_a_stream(request.key_path, argv + optind, argc - optind)) {
        return complain("one stream cannot be both the key and the input; name a file");
    }
    if (request.ignore_case && request.type != NULL && request.type->type != CPRIM_U8) {
        return complain("-i is for bytes, but --type is %s; leave one out", request.type->name);
    }
    request.names_files = argc - optind > 1;
    return run_request(&request, argv + optind, argc - optind);
}
