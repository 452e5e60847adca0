#include "harness/options.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "harness/sizes.h"
#include "lib/base/program.h"
#include "lib/base/text.h"

static const char usage[] =
    "Usage: coalesce-bench [EXPERIMENT...] [OPTION...]\n"
    "       coalesce-bench FILE.cu... [EXPERIMENT...] [OPTION...] [-- NVCC FLAGS]\n"
    "Verifies and times memory layouts on a GPU, writes a CSV and prints the findings. Given "
    "files\n"
    "that use <coalesce/bench.h>, it does so with their kernels, and draws the page too.\n"
    "\n"
    "  --list             each experiment's question and variants\n"
    "  --list-devices\n"
    "  --device DEVICE    auto (the first GPU; the CPU if there is no driver), cpu or cuda:K\n"
    "  --n SIZES          such as 1000003,6M,2^20..2^26; a range doubles\n"
    "  --width SIZES      only records of these sizes in bytes\n"
    "  --filter REGEX     only variants whose experiment/variant matches\n"
    "  --quick            a small and a large size, three widths, and fewer samples\n"
    "  --cache cold|warm  flush L2 before each sample (the default), or do not\n"
    "  --check            launch each variant once and verify it; time nothing\n"
    "  --seed S           of the input, from 0 to 4294967295 (default 1)\n"
    "  --label TEXT       names this run in comparisons and plots\n"
    "  -o FILE.csv        default: results/<device>-<time>.csv\n"
    "  --json FILE        every sample, for Google Benchmark's compare.py\n"
    "  --force            overwrite those files\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 done, 1 a failure, 2 bad usage, 130 interrupted.\n";

static const struct option known[] = {
    COMMON_OPTIONS,
    {"list", no_argument, NULL, 'l'},
    {"list-devices", no_argument, NULL, 'L'},
    {"device", required_argument, NULL, 'd'},
    {"n", required_argument, NULL, 'n'},
    {"width", required_argument, NULL, 'w'},
    {"filter", required_argument, NULL, 'f'},
    {"quick", no_argument, NULL, 'q'},
    {"cache", required_argument, NULL, 'c'},
    {"check", no_argument, NULL, 'C'},
    {"seed", required_argument, NULL, 's'},
    {"label", required_argument, NULL, 'b'},
    {"json", required_argument, NULL, 'j'},
    {"force", no_argument, NULL, 'F'},
    {0},
};

static bool parse_number(const char *text, unsigned long long limit, unsigned *number) {
    char *end = NULL;
    const unsigned long long value = strtoull(text, &end, 10);
    *number = (unsigned)value;
    return isdigit((unsigned char)*text) && !*end && value <= limit;
}

static int parse_device(const char *text) {
    unsigned number = 0;
    if (strncmp(text, "cuda:", 5) == 0 && parse_number(text + 5, INT_MAX, &number))
        return (int)number;
    if (!same(text, "auto") && !same(text, "cpu"))
        die(EXIT_BAD_INPUT, "--device takes auto, cpu or cuda:K with a number, not '%s'", text);
    return same(text, "auto") ? DEVICE_AUTO : DEVICE_CPU;
}

struct options parse_options(int argc, char **argv) {
    struct options options = {.device = DEVICE_AUTO, .selection.seed = 1, .run.label = ""};
    struct selection *const selection = &options.selection;
    /* What follows "--" is nvcc's, so getopt must not see it. */
    const int all = argc;
    for (argc = 1; argc < all && !same(argv[argc], "--");)
        argc++;
    for (int i = argc + 1; i < all; i++)
        ADD_TEXT(options.compiler_flags, argv[i]);
    for (int option; (option = next_option(argc, argv, "ho:", known, usage)) != -1;)
        switch (option) {
        case 'l': options.list = true; break;
        case 'L': options.list_devices = true; break;
        case 'd': options.device = parse_device(optarg); break;
        case 'n': parse_sizes("--n", optarg, &selection->sizes, &selection->size_count); break;
        case 'w':
            parse_sizes("--width", optarg, &selection->widths, &selection->width_count);
            break;
        case 'f': selection->filter = compile_filter(optarg); break;
        case 'q': selection->quick = options.run.is_quick = true; break;
        case 'c':
            options.run.warm = choice_of("--cache", optarg, (const char *[]){"cold", "warm", NULL});
            break;
        case 'C': options.run.check_only = true; break;
        case 'b': options.run.label = optarg; break;
        case 'o': options.csv_path = optarg; break;
        case 'j': options.json_path = optarg; break;
        case 'F': options.force = true; break;
        case 's':
            if (!parse_number(optarg, UINT_MAX, &selection->seed))
                die(EXIT_BAD_INPUT, "--seed takes a number from 0 to %u, not '%s'", UINT_MAX,
                    optarg);
        }
    if (!is_one_line(options.run.label))
        die(EXIT_BAD_INPUT, "--label takes one line of UTF-8 text");
    for (int i = 1; i < argc; i++) {
        const bool is_operand = i >= optind;
        if (is_operand && matches(argv[i], "\\.cu$")) {
            ADD_TEXT(options.files, argv[i]);
            continue;
        }
        ADD_TEXT(options.passed_on, argv[i]);
        if (is_operand)
            ADD_TEXT(options.names, argv[i]);
    }
    return options;
}
