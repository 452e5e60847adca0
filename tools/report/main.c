#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/analysis/prose/full_listing.h"
#include "lib/base/files.h"
#include "lib/base/output.h"
#include "lib/base/program.h"
#include "tools/report/compare.h"
#include "tools/report/gpus.h"
#include "tools/report/html.h"
#include "tools/report/plot.h"
#include "tools/report/times.h"

static const char usage[] =
    "Usage: coalesce-report summary FILE.csv [--all | --format markdown]\n"
    "       coalesce-report compare A.csv B.csv... [--all] [--format text|markdown|csv]\n"
    "                               [--fail-if-slower PERCENT] [--same-card] [--require-all]\n"
    "       coalesce-report table FILE.csv... [--experiment NAME] [--sweep] [--format markdown]\n"
    "       coalesce-report plot FILE.csv... -o DIR [--format svg|png|pdf]\n"
    "       coalesce-report html FILE.csv... -o PAGE.html\n"
    "Reads the results of coalesce-bench and coalesce-advise.\n"
    "\n"
    "  summary   the answers on one screen, or every comparison with --all\n"
    "  compare   which run is faster, and which layout wins on each. --fail-if-slower exits 1\n"
    "            if a case has failed, or is slower than in the first run by more than PERCENT\n"
    "            and beyond the noise; --require-all if one has failed, is missing or was "
    "skipped.\n"
    "            Two cards get a wider limit for random access, and none for the host's times;\n"
    "            --same-card gates every row, also in files that do not record their card\n"
    "  table     each variant's time in the headline cases; with --sweep, how close the tuned\n"
    "            ones come to a copy at each size or setting\n"
    "  plot      draws each experiment, and leaves each figure's script and data beside it\n"
    "  html      one self-contained page: answers, figures, tables and provenance\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 done, 1 a failure or a regression, 2 bad usage or bad input.\n";

static const struct option known[] = {
    COMMON_OPTIONS,
    {"all", no_argument, NULL, 'a'},
    {"format", required_argument, NULL, 'f'},
    {"fail-if-slower", required_argument, NULL, 's'},
    {"require-all", no_argument, NULL, 'r'},
    {"same-card", no_argument, NULL, 'c'},
    {"experiment", required_argument, NULL, 'e'},
    {"sweep", no_argument, NULL, 'w'},
    {0},
};

enum command { SUMMARY, COMPARE, TABLE, PLOT, HTML };
static const char *const commands[] = {"summary", "compare", "table", "plot", "html", NULL};
static const char *const compare_formats[] = {"text", "markdown", "csv", NULL};
static const char *const text_formats[] = {"text", "markdown", NULL};
static const char *const plot_formats[] = {"svg", "png", "pdf", NULL};

struct options {
    enum command command;
    const char *output, *format, *experiment;
    enum text_format text_format;
    bool curve;
    struct compare_options compare;
};

static double parse_percent(const char *text) {
    char *end = NULL;
    const double percent = strtod(text, &end);
    if (end == text || (*end && !same(end, "%")) || !isfinite(percent) || percent < 0)
        die(EXIT_BAD_INPUT, "--fail-if-slower takes a percentage such as 5, not '%s'", text);
    return percent;
}

static void refuse_unless(bool allowed, const char *option, enum command command) {
    if (!allowed)
        die(EXIT_BAD_INPUT, "%s does not take %s; see --help", commands[command], option);
}

static struct options parse_options(int argc, char **argv) {
    struct options options = {.compare.gate.tolerated_percent = NAN};
    for (int option; (option = next_option(argc, argv, "ho:", known, usage)) != -1;)
        switch (option) {
        case 'a': options.compare.all = options.compare.gate.names_all = true; break;
        case 'f': options.format = optarg; break;
        case 's': options.compare.gate.tolerated_percent = parse_percent(optarg); break;
        case 'r': options.compare.gate.require_all = true; break;
        case 'c': options.compare.gate.same_card = true; break;
        case 'e': options.experiment = optarg; break;
        case 'w': options.curve = true; break;
        case 'o': options.output = optarg; break;
        }
    if (optind == argc)
        die(EXIT_BAD_INPUT, "name a command: summary, compare, table, plot or html; see --help");
    const enum command command = options.command = choice_of("COMMAND", argv[optind++], commands);
    refuse_unless(!options.compare.all || command <= COMPARE, "--all", command);
    refuse_unless(!options.format || command != HTML, "--format", command);
    refuse_unless(!options.format || command != SUMMARY || !options.compare.all,
                  "--format with --all", command);
    refuse_unless(!options.experiment || command == TABLE, "--experiment", command);
    refuse_unless(!options.curve || command == TABLE, "--sweep", command);
    refuse_unless(isnan(options.compare.gate.tolerated_percent) || command == COMPARE,
                  "--fail-if-slower", command);
    refuse_unless(!options.compare.gate.require_all || command == COMPARE, "--require-all",
                  command);
    refuse_unless(!options.compare.gate.same_card || command == COMPARE, "--same-card", command);
    refuse_unless(!options.output || command >= PLOT, "-o", command);
    if (command >= PLOT && (!options.output || !*options.output))
        die(EXIT_BAD_INPUT, "%s needs -o to say where to write", commands[command]);
    if (optind == argc)
        die(EXIT_BAD_INPUT, "%s needs a CSV file that coalesce-bench wrote", commands[command]);
    for (int i = optind; options.output && i < argc; i++)
        if (same_file(options.output, argv[i]))
            die(EXIT_BAD_INPUT, "-o would overwrite %s, which is being read", argv[i]);
    if (command == HTML)
        protect_results(options.output);
    if (options.format && command == COMPARE)
        options.compare.format = choice_of("--format", options.format, compare_formats);
    if (options.format && (command == SUMMARY || command == TABLE))
        options.text_format = choice_of("--format", options.format, text_formats);
    if (options.format && command == PLOT)
        choice_of("--format", options.format, plot_formats);
    return options;
}

int main(int argc, char **argv) {
    const struct options options = parse_options(argc, argv);
    static struct runs runs; /* they last as long as the program */
    runs = read_runs(argv + optind, (size_t)(argc - optind));
    switch (options.command) {
    case SUMMARY:
        for (size_t r = 0; r < runs.count; r++) {
            fputs(r ? "\n" : "", stdout);
            if (options.compare.all)
                print_findings(stdout, &runs.all[r]);
            else
                print_answers(stdout, &runs.all[r], options.text_format);
        }
        break;
    case COMPARE: return finish_output(compare_runs(&runs, &options.compare));
    case TABLE: print_times(&runs, options.experiment, options.curve, options.text_format); break;
    case PLOT: {
        struct gallery gallery = {.runs = &runs,
                                  .folder = options.output,
                                  .format = options.format ? options.format : "svg"};
        draw_plots(&gallery);
        draw_gpus(&gallery);
        render_figures(&gallery);
        printf("Plots: %zu in %s\n", gallery.count, options.output);
        free(gallery.figures);
        break;
    }
    case HTML: write_page(&runs, options.output); printf("Page: %s\n", options.output);
    }
    return finish_output(EXIT_DONE);
}
