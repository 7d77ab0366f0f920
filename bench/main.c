#include "bench.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bench_settings bench = {
    .runs = 9, .peers = true, .filter = "^", .hunt_seconds = 60, .json_path = "cprim-bench.json"};

static const char usage[] =
    "Usage: cprim-bench [OPTION...] [FILTER]\n"
    "\n"
    "Times cprim, its peers and the hardware's limit, and checks every answer. FILTER is an\n"
    "extended regular expression for the names of the cases, such as 'search/random/U8'.\n"
    "\n"
    "  --json FILE    where the figures go (cprim-bench.json)\n"
    "  --text FILE    real source text, 512 MiB or more, for the text cases\n"
    "  --genome FILE  a genome in FASTA, for the genome cases\n"
    "  --device N     the device (0)\n"
    "  --mib N        the size of a full input (1024 on a GPU, 16 on host)\n"
    "  --runs N       runs for each median (9)\n"
    "  --no-peers     time only cprim and the hardware's limit\n"
    "  --hunt SEED    in place of the usual cases, make up inputs and print the slowest\n"
    "  --seconds N    how long to hunt among sorts, and again among searches (60)\n"
    "\n"
    "Exits 0, or 1 if an answer was wrong, or 2 on an error.\n";

static unsigned parse_number(const char *option, unsigned least) {
    const unsigned long most = 1000000000;
    char *end = NULL;
    const unsigned long number = strtoul(optarg, &end, 10);
    if (!isdigit((unsigned char)*optarg) || *end != '\0' || number < least || number > most) {
        bench_die("%s is \"%s\"; use a whole number from %u to %lu", option, optarg, least, most);
    }
    return (unsigned)number;
}

static void parse_arguments(int argc, char **argv) {
    static const struct option options[] = {{"json", required_argument, NULL, 'j'},
                                            {"text", required_argument, NULL, 't'},
                                            {"genome", required_argument, NULL, 'g'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"mib", required_argument, NULL, 'm'},
                                            {"runs", required_argument, NULL, 'r'},
                                            {"no-peers", no_argument, NULL, 'p'},
                                            {"hunt", required_argument, NULL, 'u'},
                                            {"seconds", required_argument, NULL, 's'},
                                            {"help", no_argument, NULL, 'h'},
                                            {NULL, 0, NULL, 0}};
    for (int option = 0; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'j':
            bench.json_path = optarg;
            break;
        case 't':
            bench.text_path = optarg;
            break;
        case 'g':
            bench.genome_path = optarg;
            break;
        case 'd':
            bench.device = (int)parse_number("--device", 0);
            break;
        case 'm':
            bench.bytes = (size_t)parse_number("--mib", 1) << 20;
            break;
        case 'r':
            bench.runs = parse_number("--runs", 1);
            break;
        case 'p':
            bench.peers = false;
            break;
        case 'u':
            bench.hunts = true;
            bench.hunt_seed = parse_number("--hunt", 0);
            break;
        case 's':
            bench.hunt_seconds = parse_number("--seconds", 1);
            break;
        case 'h':
            (void)fputs(usage, stdout);
            exit(0);
        default:
            bench_die("try --help");
        }
    }
    if (argc - optind > 1) {
        bench_die("there are several filters; join them with |");
    }
    if (optind < argc) {
        bench.filter = argv[optind];
    }
}

int main(int argc, char **argv) {
    bench.bytes = (size_t)(strcmp(cprim_platform(), "host") == 0 ? 16 : 1024) << 20;
    parse_arguments(argc, argv);

    void *stream = NULL;
    bench.info.size = sizeof bench.info;
    bench_ok(cprim_device_describe(bench.device, &bench.info));
    bench_hip(hipSetDevice(bench.device));
    bench_ok(cprim_context_create(&bench.device, 1, &bench.context));
    bench_ok(cprim_queue_create(bench.context, bench.device, 0, &bench.queue));
    bench_ok(cprim_queue_stream(bench.queue, &stream));
    bench.stream = stream;

    bench_report_open();
    if (bench.hunts) {
        bench_hunt_sorts();
        bench_hunt();
        return bench_report_close();
    }
    bench_items();
    bench_motifs();
    bench_motif_sets();
    bench_suffixes();
    bench_keys();
    bench_streamed();
    bench_shuffles();
    bench_copies();
    bench_runtime();
    bench_sorted();
    bench_device_wide();
    bench_sort();
    bench_scaling();
    /* Last, because the device is slower for a while after its largest input is freed. */
    bench_search();
    return bench_report_close();
}
