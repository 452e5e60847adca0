#include <stdlib.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/program.h"
#include "lib/csv/writer.h"
#include "lib/dwarf/reading.h"
#include "lib/trace/run.h"
#include "tools/trace/gate.h"
#include "tools/trace/gather.h"
#include "tools/trace/kernels.h"
#include "tools/trace/report.h"

static const char usage[] =
    "Usage: coalesce-trace [OPTION...] -- PROGRAM [ARGUMENT...]\n"
    "Runs a CUDA program once, and names the lines that waste memory traffic. It needs no "
    "counters.\n"
    "Compile with -lineinfo for the lines, and with -g for the names of a struct's members.\n"
    "\n"
    "  -o FILE.csv        keep the trace, for --baseline and coalesce-advise --trace\n"
    "  --force            overwrite that file\n"
    "  --baseline FILE.csv\n"
    "                     exit 1 if a kernel wastes clearly more than there, or a new one much\n"
    "  --filter REGEX     trace only these kernels, and time all\n"
    "  --twice            run it again, to time kernels that run only once or in graphs\n"
    "  --header FILE --struct NAME\n"
    "                     name the members of this struct; a program built with -g needs neither\n"
    "  -I DIR, -D MACRO, --compile-commands FILE.json, --entry FILE\n"
    "                     what the compiler needs to read that header\n"
    "  --help, --version\n"
    "\n"
    "The program has its own input and output. The report goes to standard error.\n"
    "Exit status: 0 done, 1 the program, the tracing or the gate failed, 2 bad usage, 130 "
    "interrupted.\n";

static const struct option known[] = {
    COMMON_OPTIONS,
    {"header", required_argument, NULL, 'H'},
    {"struct", required_argument, NULL, 's'},
    {"compile-commands", required_argument, NULL, 'p'},
    {"entry", required_argument, NULL, 'E'},
    {"filter", required_argument, NULL, 'f'},
    {"baseline", required_argument, NULL, 'b'},
    {"twice", no_argument, NULL, 't'},
    {"force", no_argument, NULL, 'F'},
    {0},
};

struct options {
    struct inquiry inquiry;
    const char *csv_path;
    const char *baseline_path;
    const char *filter;
    bool force;
    bool runs_twice;
    char **program;
};

static struct options parse_options(int argc, char **argv) {
    struct options options = {0};
    for (int option; (option = next_option(argc, argv, "+ho:I:D:", known, usage)) != -1;)
        switch (option) {
        case 'H': options.inquiry.source.header = optarg; break;
        case 's': options.inquiry.source.name = optarg; break;
        case 'I': add_folder(&options.inquiry.source, optarg); break;
        case 'D': add_macro(&options.inquiry.source, optarg); break;
        case 'p': options.inquiry.commands = optarg; break;
        case 'E': options.inquiry.entry = optarg; break;
        case 'f':
            compile_filter(optarg);
            options.filter = optarg;
            break;
        case 'b': options.baseline_path = optarg; break;
        case 't': options.runs_twice = true; break;
        case 'F': options.force = true; break;
        case 'o': options.csv_path = optarg; break;
        }
    if (optind == argc)
        die(EXIT_BAD_INPUT, "name a program, as in coalesce-trace -- ./simulation; see --help");
    if (!options.inquiry.source.header != !options.inquiry.source.name)
        die(EXIT_BAD_INPUT, "--header and --struct go together");
    options.program = argv + optind;
    for (char **word = options.program; options.csv_path && *word; word++)
        if (same_file(options.csv_path, *word))
            die(EXIT_BAD_INPUT, "-o would overwrite %s, which the program is given", *word);
    if (options.csv_path && options.inquiry.source.header &&
        same_file(options.csv_path, options.inquiry.source.header))
        die(EXIT_BAD_INPUT, "-o names the header; give the trace a file of its own");
    if (options.csv_path && options.baseline_path &&
        same_file(options.csv_path, options.baseline_path))
        die(EXIT_BAD_INPUT,
            "-o would overwrite the baseline; give the new trace a file of its own");
    return options;
}

static const struct record *read_named(const struct options *options) {
    if (!options->inquiry.source.header)
        return NULL;
    const struct reading reading = read_struct(&options->inquiry);
    protect_sources(&reading, options->csv_path);
    return reading.record;
}

/* Returns its status, as from waitpid. */
static int run_program(const struct options *options, const char *library, const char *folder,
                       struct timed_program *program) {
    const int status =
        run_injected((const char **)options->program, library, folder, (struct spawning){0}).status;
    *program = read_times(folder);
    if (status != 0 && !interrupted)
        notice("%s %s", *options->program, ending_phrase(status).text);
    if (program->problem)
        notice("the trace may be incomplete: %s", program->problem);
    return status;
}

static bool time_again(const struct options *options, struct timed_program *program) {
    notice("running it again, only to time it");
    struct timed_program untraced;
    const int status = run_program(options, find_library(TIMES_LIBRARY), fresh_folder(), &untraced);
    const bool is_sound = status == 0 && !untraced.problem;
    if (is_sound)
        borrow_times(program, &untraced);
    return is_sound;
}

static void write_trace(const struct claim *csv, const struct trace *trace) {
    start_csv(csv, &trace_schema);
    for (size_t i = 0; i < trace->count; i++)
        write_row(csv, &trace_schema, &trace->rows[i]);
    close_csv(csv);
}

int main(int argc, char **argv) {
    const struct options options = parse_options(argc, argv);
    const struct trace baseline =
        options.baseline_path ? read_baseline(options.baseline_path) : (struct trace){0};
    const struct claim csv = claim_file(options.csv_path, options.force);
    const struct record *const named = read_named(&options);
    const char *const library = find_library("libcoalesce-accesses.so");
    const char *const folder = fresh_folder();
    if (setenv(FILTER_VARIABLE, options.filter ? options.filter : "", true) != 0)
        die_out_of_memory();

    defer_interrupts(&interrupted);
    struct timed_program program;
    const int status = run_program(&options, library, folder, &program);
    for (size_t i = 0; i < program.failures.count; i++)
        notice("in this run, %s", program.failures.all[i]);
    if (program.count == 0)
        die(interrupted ? EXIT_INTERRUPTED : EXIT_FAILED,
            "%s launched no CUDA kernel that could be followed", *options.program);
    bool is_sound = status == 0 && !program.problem;
    if (options.runs_twice && is_sound && !interrupted)
        is_sound = time_again(&options, &program);

    const struct trace trace = gather_trace(folder, &program, named);
    if (csv.path)
        write_trace(&csv, &trace);
    bool has_a_choice = false;
    for (size_t i = 0; i < trace.count; i++)
        has_a_choice = has_a_choice || !same(trace.rows[i].reason, REASON_FILTERED);
    if (!has_a_choice)
        notice("--filter matches no kernel");
    const struct next_step next = {options.inquiry.source.header, options.inquiry.source.name,
                                   csv.path};
    if (options.baseline_path && has_a_choice && is_sound && !interrupted)
        is_sound = passes_baseline(stderr, &baseline, &trace);
    else
        print_trace(stderr, &trace, next);
    if (interrupted)
        die(EXIT_INTERRUPTED, "interrupted: this is what had been gathered");
    if (status != 0)
        notice("this is of a run that %s", ending_phrase(status).text);
    return is_sound && (has_a_choice || !options.baseline_path) ? EXIT_DONE : EXIT_FAILED;
}
