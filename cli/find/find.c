/* The options of `cprim find`. */
#include "find/find.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "Usage: cprim find [OPTION...] KEY [FILE...]\n"
    "       cprim find [OPTION...] --key-file PATH [FILE...]\n"
    "       cprim find [OPTION...] -f LIST [FILE...]\n"
    "\n"
    "Prints the byte offset of every match of KEY, one a line, as grep -F -b -o -a finds them.\n"
    "With a list or a motif, it also prints the matches that overlap.\n"
    "With several files, each line starts with the file's name. With no FILE, or for -, it reads\n"
    "standard input. Put -- before a KEY that starts with a dash.\n"
    "\n"
    "  --first            only the first match\n"
    "  --last             only the last place at which KEY starts\n"
    "  -c, --count        only the number of matches\n"
    "  --per-key          only each key's line in LIST, and its number of matches; with\n"
    "                     --mismatches, also how many have none, one, and so on\n"
    "  --overlapping      also the matches of one plain KEY that overlap an earlier one\n"
    "  --no-overlap       takes the leftmost match, the longest there, and goes on from its end\n"
    "  -i, --ignore-case  ASCII letters match in either case\n"
    "  --hex              KEY is bytes in hexadecimal, such as 7f454c46 or '7f 45 4c 46'\n"
    "  --key-file PATH    the key is every byte of this file, a final newline too\n"
    "  -f, --file LIST    a key on each line; a match is printed as OFFSET:LINE;\n"
    "                     with --fasta, also FASTA or a table of names and motifs\n"
    "  --type TYPE        files are raw arrays, KEY is numbers such as 101,2023,102, and "
    "positions\n"
    "                     count items: u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64\n"
    "  --npy              like --type, for NumPy's .npy files, whose header gives the type\n"
    "  --motif            KEY may have ? and [a-z], or with --hex ?? as in '4d 5a ?? 0?'\n"
    "  --fasta            files are FASTA, perhaps packed, and KEY is DNA in IUPAC letters;\n"
    "                     searches both strands, and prints BED6\n"
    "  --mismatches K     with --motif or --fasta: K places may differ, but none inside { }\n"
    "  --raw              takes files as bytes, with no word on what they are packed or saved as\n"
    "  --device N         the device (0); see cprim devices\n"
    "  --stats            the platform and the speed, on standard error\n"
    "\n"
    "Exits 0 on a match, 1 on none, and 2 on an error.\n";

static const char letters[] = ":cif:h";

enum { LONGEST_MOTIF = 256 };

enum {
    OPTION_FIRST = 256,
    OPTION_LAST,
    OPTION_PER_KEY,
    OPTION_OVERLAPPING,
    OPTION_NO_OVERLAP,
    OPTION_HEX,
    OPTION_KEY_FILE,
    OPTION_TYPE,
    OPTION_NPY,
    OPTION_MOTIF,
    OPTION_FASTA,
    OPTION_MISMATCHES,
    OPTION_RAW,
    OPTION_DEVICE,
    OPTION_STATS,
    OPTION_HELP
};

static bool set_goal(find_request *request, find_goal goal) {
    if (request->goal != FIND_ALL && request->goal != goal) {
        complain("--first, --last, --count and --per-key exclude each other; give one");
        return false;
    }
    request->goal = goal;
    return true;
}

/* `argument` is the last that getopt has finished with. */
static bool take_option(find_request *request, int option, const char *argument) {
    uint64_t number = 0;
    switch (option) {
    case OPTION_FIRST:
        return set_goal(request, FIND_FIRST);
    case OPTION_LAST:
        return set_goal(request, FIND_LAST);
    case 'c':
        return set_goal(request, FIND_COUNT);
    case OPTION_PER_KEY:
        return set_goal(request, FIND_PER_KEY);
    case OPTION_OVERLAPPING:
        return request->overlapping = true;
    case OPTION_NO_OVERLAP:
        return request->no_overlap = true;
    case 'i':
        return request->ignore_case = true;
    case OPTION_HEX:
        return request->hex = true;
    case OPTION_NPY:
        return request->npy = true;
    case OPTION_MOTIF:
        return request->motif = true;
    case OPTION_FASTA:
        return request->fasta = true;
    case OPTION_RAW:
        return request->raw = true;
    case OPTION_STATS:
        return request->stats = true;
    case OPTION_KEY_FILE:
    case 'f':
        if (request->key_path != NULL || request->list_path != NULL) {
            complain("--key-file or -f is given twice; there is one key, or one list");
            return false;
        }
        *(option == 'f' ? &request->list_path : &request->key_path) = optarg;
        return true;
    case OPTION_TYPE:
        request->type = type_named(optarg);
        if (request->type == NULL) {
            complain(
                "--type is \"%s\"; use u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32 or f64",
                optarg);
        }
        return request->type != NULL;
    case OPTION_MISMATCHES:
        request->has_mismatches = parse_number("--mismatches", optarg, LONGEST_MOTIF, &number);
        request->mismatches = (uint32_t)number;
        return request->has_mismatches;
    case OPTION_DEVICE:
        if (!parse_number("--device", optarg, INT_MAX, &number)) {
            return false;
        }
        request->device = (int)number;
        return true;
    case 'h':
        complain(
            "-h stands alone, and prints the usage; put -- before a key that starts with a dash");
        return false;
    case ':':
        complain("%s needs a value; try cprim find --help", argument);
        return false;
    default:
        complain_of_option("find", refused_option(letters, argument));
        return false;
    }
}

/* What is wrong with these options together, or NULL. */
static const char *find_conflict(const find_request *request) {
    const bool has_motifs = request->motif || request->fasta;
    const bool has_numbers = request->npy || request->type != NULL;
    const struct {
        bool holds;
        const char *message;
    } conflicts[] = {
        {request->npy && request->type != NULL,
         "--npy takes the type from the file; leave out --type"},
        {request->npy && request->ignore_case, "-i is for bytes, not for --npy; leave one out"},
        {has_motifs && has_numbers,
         "--motif and --fasta are for bytes; leave out --type and --npy"},
        {has_motifs && request->key_path != NULL, "--key-file cannot hold a motif; use -f"},
        {request->fasta && request->hex, "--fasta takes IUPAC letters; leave out --hex"},
        {request->fasta && (request->goal == FIND_FIRST || request->goal == FIND_LAST),
         "--fasta lists or counts every site; leave out --first and --last"},
        {request->fasta && request->no_overlap,
         "--fasta lists or counts every site; leave out --no-overlap"},
        {request->raw && (request->fasta || request->npy),
         "--fasta and --npy read a format; leave out --raw"},
        {request->overlapping && request->no_overlap,
         "--overlapping and --no-overlap exclude each other; give one"},
        {request->has_mismatches && !has_motifs, "--mismatches needs --motif or --fasta; add one"},
        {request->goal == FIND_PER_KEY && request->list_path == NULL,
         "--per-key needs a list of keys; give one with -f"}};
    for (size_t i = 0; i < sizeof conflicts / sizeof *conflicts; i++) {
        if (conflicts[i].holds) {
            return conflicts[i].message;
        }
    }
    return NULL;
}

int command_find(int argc, char **argv) {
    static const struct option options[] = {
        {"first", no_argument, NULL, OPTION_FIRST},
        {"last", no_argument, NULL, OPTION_LAST},
        {"count", no_argument, NULL, 'c'},
        {"per-key", no_argument, NULL, OPTION_PER_KEY},
        {"overlapping", no_argument, NULL, OPTION_OVERLAPPING},
        {"no-overlap", no_argument, NULL, OPTION_NO_OVERLAP},
        {"ignore-case", no_argument, NULL, 'i'},
        {"hex", no_argument, NULL, OPTION_HEX},
        {"key-file", required_argument, NULL, OPTION_KEY_FILE},
        {"file", required_argument, NULL, 'f'},
        {"type", required_argument, NULL, OPTION_TYPE},
        {"npy", no_argument, NULL, OPTION_NPY},
        {"motif", no_argument, NULL, OPTION_MOTIF},
        {"fasta", no_argument, NULL, OPTION_FASTA},
        {"mismatches", required_argument, NULL, OPTION_MISMATCHES},
        {"raw", no_argument, NULL, OPTION_RAW},
        {"device", required_argument, NULL, OPTION_DEVICE},
        {"stats", no_argument, NULL, OPTION_STATS},
        {"help", no_argument, NULL, OPTION_HELP},
        {NULL, 0, NULL, 0}};
    find_request request = {.goal = FIND_ALL};
    for (int option = 0; (option = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (option == OPTION_HELP || (argc == 2 && strcmp(argv[1], "-h") == 0)) {
            (void)fputs(usage, stdout);
            return 0;
        }
        if (!take_option(&request, option, argv[optind - 1])) {
            return EXIT_TROUBLE;
        }
    }
    const char *const key_path = request.key_path != NULL ? request.key_path : request.list_path;
    if (key_path == NULL) {
        if (optind == argc) {
            return complain("find needs a key; try cprim find --help");
        }
        request.key_text = argv[optind++];
    } else if (uses_up_input(key_path, argv + optind, (size_t)(argc - optind))) {
        return complain("one stream cannot be both the key and the input; name a file");
    }
    if (request.ignore_case && request.type != NULL && request.type->type != CPRIM_U8) {
        return complain("-i is for bytes, but --type is %s; leave one out", request.type->name);
    }
    const char *const conflict = find_conflict(&request);
    if (conflict != NULL) {
        return complain("%s", conflict);
    }
    request.names_files = argc - optind > 1;
    return run_find(&request, argv + optind, (size_t)(argc - optind));
}
