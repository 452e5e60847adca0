#include <math.h>
#include <stdlib.h>

#include "harness/sizes.h"
#include "lib/analysis/prose/number_format.h"
#include "lib/base/files.h"
#include "lib/base/program.h"
#include "lib/dwarf/reading.h"
#include "tools/advise/answer.h"
#include "tools/advise/declaration.h"
#include "tools/advise/emit.h"
#include "tools/advise/experiment.h"
#include "tools/advise/proxies.h"
#include "tools/advise/traced.h"
#include "tools/advise/trying.h"

static const char usage[] =
    "Usage: coalesce-advise HEADER --struct NAME [OPTION...] [-- COMPILER FLAG...]\n"
    "Ranks memory layouts for your own struct on this GPU, and writes code for the winner.\n"
    "\n"
    "  --struct NAME      a struct, class or typedef in HEADER (C, C++ or CUDA)\n"
    "  -I DIR, -D MACRO   as for the compiler. Other flags follow --, as in -- -rdc=true "
    "-std=c++20\n"
    "  --compile-commands FILE.json\n"
    "                     take the flags of a file there that includes HEADER\n"
    "  --entry FILE       take those of this file, or of the entry with this number\n"
    "  --describe         print each scalar's path, offset and size, and the holes\n"
    "  --kernel 'NAME:read=a,b.x;write=a;order=sequential|near:N|random;fma=N;weight=W'\n"
    "                     what one kernel touches; give up to 32. A member can be at any\n"
    "                     depth (origin, origin.x, color[0], color[0..8]), or all\n"
    "  --trace FILE.csv   take the kernels, n and the weights from coalesce-trace instead\n"
    "  --n N              the number of records, such as 6M (default 2^24)\n"
    "  --current LAYOUT   what you have now (default aos: as declared)\n"
    "  --exhaustive       time every candidate, not only the model's favourites\n"
    "  --emit FILE.h      write a header. Without one of the next two, it keeps the struct whole\n"
    "  --layout LAYOUT    write it for this one, unproven: aos, soa, members, aosoa32...\n"
    "  --try COMMAND      write it for the fastest layout that gives your program's results. For\n"
    "                     each of the best, this shell command builds the program and runs it\n"
    "  --original COMMAND runs the program before the port, whose results and time then count\n"
    "  --tolerance SHARE  by which floats may differ (default 1e-5, and 1e-11 for doubles)\n"
    "  -o FILE.csv        the measurements, for coalesce-report\n"
    "  --force            overwrite those files\n"
    "  --help, --version\n"
    "\n"
    "With no GPU it prints predicted traffic. A record can have up to 256 scalars.\n"
    "Exit status: 0 done, 1 a failure, 2 bad usage or bad input, 130 interrupted.\n";

static const struct option known[] = {
    COMMON_OPTIONS,
    {"struct", required_argument, NULL, 's'},
    {"compile-commands", required_argument, NULL, 'p'},
    {"entry", required_argument, NULL, 'E'},
    {"describe", no_argument, NULL, 'd'},
    {"kernel", required_argument, NULL, 'k'},
    {"trace", required_argument, NULL, 't'},
    {"try", required_argument, NULL, 'y'},
    {"original", required_argument, NULL, 'O'},
    {"tolerance", required_argument, NULL, 'T'},
    {"n", required_argument, NULL, 'n'},
    {"current", required_argument, NULL, 'c'},
    {"exhaustive", no_argument, NULL, 'x'},
    {"emit", required_argument, NULL, 'e'},
    {"layout", required_argument, NULL, 'l'},
    {"force", no_argument, NULL, 'F'},
    {0},
};

struct options {
    struct inquiry inquiry;
    const char *kernels[MAX_KERNELS];
    size_t kernel_count, n;
    const char *current, *layout, *emit_path, *csv_path, *trace_path;
    struct commands commands;
    struct claim csv;
    bool describe, exhaustive, force;
};

static void check_options(struct options *options) {
    const struct source *const source = &options->inquiry.source;
    check_source(source);
    if (options->layout && !options->emit_path)
        die(EXIT_BAD_INPUT, "--layout chooses what --emit writes: add --emit FILE.h");
    if (options->commands.port && (!options->emit_path || options->layout))
        die(EXIT_BAD_INPUT,
            "--try needs --emit with the header that your program includes, and no --layout");
    if (!options->commands.port && (options->commands.original || options->commands.tolerance > 0))
        die(EXIT_BAD_INPUT, "--original and --tolerance say how --try compares: add --try COMMAND");
    if (options->trace_path && options->kernel_count > 0)
        die(EXIT_BAD_INPUT, "--trace takes the place of --kernel: give one of them");
    const char *const csv = options->csv_path, *const emitted = options->emit_path,
                      *const trace = options->trace_path;
    if (trace && ((csv && same_file(trace, csv)) || (emitted && same_file(trace, emitted))))
        die(EXIT_BAD_INPUT, "-o or --emit would overwrite the trace, which is being read");
    if (options->kernel_count == 0 && !options->trace_path &&
        (options->commands.port || (!options->describe && !options->layout)))
        die(EXIT_BAD_INPUT, "say what your kernels touch, as in --kernel "
                            "'step:read=all;write=all', or give a --trace; "
                            "--describe lists the members");
    if (options->n > UINT32_MAX)
        die(EXIT_BAD_INPUT, "--n is above the limit of %u; fewer records rank alike", UINT32_MAX);
    if (csv && same_file(csv, source->header))
        die(EXIT_BAD_INPUT, "-o names a header; give the CSV a file of its own");
    options->csv = claim_file(csv, options->force);
    if (emitted)
        protect_header(emitted, source, options->force);
}

static double parse_tolerance(const char *text) {
    char *end = NULL;
    const double share = strtod(text, &end);
    if (*end || !(share > 0 && share < 1))
        die(EXIT_BAD_INPUT, "--tolerance takes a share above 0 and below 1, such as 1e-4, not '%s'",
            text);
    return share;
}

static struct options parse_options(int argc, char **argv) {
    struct options options = {.current = "aos"};
    struct source *const source = &options.inquiry.source;
    for (int option; (option = next_option(argc, argv, "ho:I:D:", known, usage)) != -1;)
        switch (option) {
        case 's': source->name = optarg; break;
        case 'I': add_folder(source, optarg); break;
        case 'D': add_macro(source, optarg); break;
        case 'p': options.inquiry.commands = optarg; break;
        case 'E': options.inquiry.entry = optarg; break;
        case 'd': options.describe = true; break;
        case 'n': options.n = parse_size("--n", optarg); break;
        case 'c': options.current = optarg; break;
        case 'x': options.exhaustive = true; break;
        case 'e': options.emit_path = optarg; break;
        case 'l': options.layout = optarg; break;
        case 'o': options.csv_path = optarg; break;
        case 't': options.trace_path = optarg; break;
        case 'y': options.commands.port = optarg; break;
        case 'O': options.commands.original = optarg; break;
        case 'T': options.commands.tolerance = parse_tolerance(optarg); break;
        case 'F': options.force = true; break;
        case 'k':
            if (options.kernel_count == MAX_KERNELS)
                die(EXIT_BAD_INPUT,
                    "more than the limit of %d kernels; merge the ones that are alike",
                    MAX_KERNELS);
            options.kernels[options.kernel_count++] = optarg;
        }
    if (argc == optind || (argc > optind + 1 && !strchr("-@", *argv[optind + 1])))
        die(EXIT_BAD_INPUT, "name one header, and its struct with --struct; see --help");
    source->header = argv[optind];
    options.inquiry.flags =
        (struct texts){(const char **)argv + optind + 1, (size_t)(argc - optind - 1)};
    check_options(&options);
    return options;
}

static void print_subject(const struct study *study, const char *device) {
    printf("%s: %u bytes, %u scalars, n = %s; %s\n", study->record->name, study->record->size,
           study->record->count, size_phrase(study->workload->n).text, device);
}

/* The fastest first; with no GPU, by the model. */
static struct scores rank_layouts(const struct study *study, const struct options *options,
                                  size_t wanted) {
    const struct scores predicted = predict_scores(study);
    if (!has_driver()) {
        print_subject(study, "no NVIDIA driver, so no model kernel is timed");
        if (options->csv_path)
            notice("%s is not written: there are no measurements", options->csv_path);
        return predicted;
    }
    const struct device device = open_gpu(0);
    const struct scores chosen =
        options->exhaustive ? predicted : shortlist(study, predicted, wanted);
    const struct scores timed =
        measure_scores(study, chosen, &device,
                       &(struct run_options){.csv = options->csv, .label = study->record->name});
    if (isnan(score_of(timed, study->current)->total_ms.value))
        die(EXIT_FAILED, "the records do not fit this GPU's free memory; lower --n");
    print_subject(study, phrase("%s, %zu of %zu layouts timed", device.facts.device, chosen.count,
                                predicted.count)
                             .text);
    if (!options->commands.port &&
        study->workload->n * study->record->size < CACHE_SIZED_BELOW * device.facts.l2_bytes)
        puts("Caution: so few records nearly fit L2. Each kernel was timed with a cold cache.");
    return timed;
}

static void emit_or_die(struct emission *emission, const struct candidate *candidate) {
    const char *const messages = emit_header(emission, candidate);
    if (messages && strstr(first_error(emission->probe, messages), "the struct has changed"))
        die(EXIT_FAILED,
            "nvcc and the host compiler lay out %s differently, as they do an aligned member under "
            "#pragma pack, so no header is written; make them agree",
            emission->record->name);
    if (messages)
        die(EXIT_FAILED,
            "%s\nThe header for %s does not compile with %s, so it is not written.\n\n%.4000s",
            first_error(emission->probe, messages), candidate->name,
            emission->probe->source->header, messages);
}

/* The caller frees it. */
static char *quoted_arguments(int argc, char **argv) {
    char *text = text_of("%s", "");
    for (int i = 1; i < argc; i++) {
        char *const word = shell_quoted(argv[i]);
        extend(&text, " %s", word);
        free(word);
    }
    return text;
}

int main(int argc, char **argv) {
    enum { DEFAULT_N = 1 << 24 };
    char *const arguments = quoted_arguments(argc, argv);
    const struct options options = parse_options(argc, argv);
    allow_queueing();
    const struct reading reading = read_struct(&options.inquiry);
    const struct record *const record = reading.record;
    protect_sources(&reading, options.csv_path);
    if (options.emit_path && !is_emitted_header(options.emit_path))
        protect_sources(&reading, options.emit_path);
    const struct workload workload =
        options.trace_path ? read_workload(options.trace_path, record, options.n)
                           : parse_workload(record, options.kernels, options.kernel_count,
                                            options.n ? options.n : DEFAULT_N);
    const struct candidates candidates = list_candidates(record, &workload);
    const struct study study = {record, &workload, candidates,
                                find_candidate(&candidates, "--current", options.current)};
    struct emission emission = {options.emit_path, &reading.probe, record, NULL};
    size_t chosen =
        options.layout ? find_candidate(&candidates, "--layout", options.layout) : study.current;

    const char *unproven = NULL;
    if (options.describe)
        describe_record(stdout, record);
    if (options.commands.port) {
        chosen = try_layouts(stdout, &study, rank_layouts(&study, &options, chosen), &emission,
                             options.commands);
    } else if (workload.count > 0 && (!options.describe || options.emit_path)) {
        const struct scores ranked = rank_layouts(&study, &options, chosen);
        const size_t winner =
            (has_driver() ? answer_from_times : answer_from_model)(stdout, &study, ranked);
        const bool is_safe = keeps_struct_whole(record, &candidates.all[winner].layout);
        chosen = options.layout ? chosen : is_safe ? winner : AS_DECLARED;
        unproven = options.layout || is_safe ? NULL : candidates.all[winner].name;
    }
    if (options.emit_path && !options.commands.port)
        emit_or_die(&emission, &candidates.all[chosen]);
    if (options.emit_path)
        print_emission(stdout, &emission, &candidates.all[chosen]);
    if (options.emit_path && unproven)
        printf("In %s a program can change its meaning, so port yours to this header, and then "
               "prove it:\n"
               "  coalesce-advise --try 'COMMAND THAT BUILDS AND RUNS IT'%s\n"
               "Or take it unproven, with --layout %s.\n",
               unproven, arguments, unproven);
    free(arguments);
    return finish_output(EXIT_DONE);
}
