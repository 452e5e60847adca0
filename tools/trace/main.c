#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/cleanup.h"
#include "lib/base/files.h"
#include "lib/base/program.h"
#include "lib/csv/writer.h"
#include "lib/dwarf/reading.h"
#include "lib/trace/run.h"
#include "tools/trace/answer.h"
#include "tools/trace/gather.h"
#include "tools/trace/input.h"
#include "tools/trace/plan.h"

static const char usage[] =
    "Usage: coalesce-trace [OPTION...] -- PROGRAM [ARGUMENT...]\n"
    "Finds where a CUDA program wastes memory traffic. It needs no recompiling and no privileges.\n"
    "\n"
    "  -o FILE.csv        keep the trace, for coalesce-advise --trace\n"
    "  --force            overwrite that file\n"
    "  --header FILE --struct NAME\n"
    "                     name the members of this struct; a program built with -g needs neither\n"
    "  -I DIR, -D MACRO, --compile-commands FILE.json, --entry FILE\n"
    "                     what the compiler needs to read that header\n"
    "  --filter REGEX     trace the accesses of these kernels, in place of those that take most "
    "time\n"
    "  --help, --version\n"
    "\n"
    "The program RUNS TWICE: undisturbed, for its times, and then for its accesses. The second "
    "run\n"
    "gets the same input, unless that is a terminal, and its output is not shown. What the "
    "program\n"
    "does to files, it does twice. The report goes to standard error.\n"
    "\n"
    "Exit status: 0 done, 1 the program or the tracing failed, 2 bad usage, 130 interrupted.\n";

static const struct option known[] = {
    COMMON_OPTIONS,
    {"header", required_argument, NULL, 'H'},
    {"struct", required_argument, NULL, 's'},
    {"compile-commands", required_argument, NULL, 'p'},
    {"entry", required_argument, NULL, 'E'},
    {"filter", required_argument, NULL, 'f'},
    {"force", no_argument, NULL, 'F'},
    {0},
};

struct options {
    struct inquiry inquiry;
    const char *csv_path;
    const regex_t *filter;
    bool force;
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
        case 'f': options.filter = compile_filter(optarg); break;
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
    return options;
}

static const struct record *read_named(const struct options *options) {
    if (!options->inquiry.source.header)
        return NULL;
    const struct reading reading = read_struct(&options->inquiry);
    protect_sources(&reading, options->csv_path);
    return reading.record;
}

/* Returns whether it went as the first run did. */
static bool trace_accesses(const struct options *options, const char *library, const char *folder,
                           int input, struct timed_program *program, int first_status) {
    notice("running it again, unseen, to trace its accesses");
    const struct spawning unseen = {.input = input, .keeps_output = true};
    const int status =
        run_injected((const char **)options->program, library, folder, unseen).status;
    const char *const problem = read_problems(folder, program);
    if (problem)
        notice("some accesses could not be traced: %s", problem);
    if (status != first_status && !interrupted)
        notice("the second run %s, unlike the first, so the trace may lack kernels",
               ending_phrase(status).text);
    return !problem && status == first_status;
}

static void write_trace(const struct claim *csv, const struct trace *trace) {
    start_csv(csv, &trace_schema);
    for (size_t i = 0; i < trace->count; i++)
        write_row(csv, &trace_schema, &trace->rows[i]);
    close_csv(csv);
}

int main(int argc, char **argv) {
    const struct options options = parse_options(argc, argv);
    const struct claim csv = claim_file(options.csv_path, options.force);
    const struct record *const named = read_named(&options);
    const char *const times_library = find_library(TIMES_LIBRARY),
                      *const accesses_library = find_library("libcoalesce-accesses.so");
    const char *const folder = fresh_folder();
    const struct input input = share_input();

    defer_interrupts(&interrupted);
    const int status = run_injected((const char **)options.program, times_library, folder,
                                    (struct spawning){.input = input.first})
                           .status;
    struct timed_program program = read_times(folder);
    if (status != 0 && !interrupted)
        notice("%s %s", *options.program, ending_phrase(status).text);
    for (size_t i = 0; i < program.failures.count; i++)
        notice("in this run, %s", program.failures.all[i]);
    if (program.problem)
        notice("the times may be incomplete: %s", program.problem);
    if (program.count == 0)
        die(interrupted ? EXIT_INTERRUPTED : EXIT_FAILED,
            "%s finished no CUDA kernel, so there is nothing to trace", *options.program);

    bool is_whole = status == 0 && !program.problem;
    const size_t wanted = write_plan(folder, &program, options.filter);
    if (wanted == 0 && options.filter)
        notice("--filter matches no kernel");
    if (wanted > 0 && !interrupted)
        is_whole = trace_accesses(&options, accesses_library, folder, input_again(&input), &program,
                                  status) &&
                   is_whole;

    for (size_t k = 0; k < program.count; k++)
        if (!program.kernels[k].reason)
            program.kernels[k].reason =
                interrupted ? "the trace was interrupted" : "the second run left no record of it";

    const struct trace trace = gather_trace(folder, &program, named);
    if (csv.path)
        write_trace(&csv, &trace);
    print_trace(
        stderr, &trace, options.filter != NULL,
        (struct next_step){options.inquiry.source.header, options.inquiry.source.name, csv.path});
    if (interrupted)
        die(EXIT_INTERRUPTED, "interrupted: this is what had been gathered");
    if (status != 0)
        notice("this is of a run that %s", ending_phrase(status).text);
    return is_whole ? EXIT_DONE : EXIT_FAILED;
}
