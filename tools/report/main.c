#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/analysis/prose/full_listing.h"
#include "lib/base/files.h"
#include "lib/base/output.h"
#include "lib/base/program.h"
#include "tools/report/compare.h"
#include "tools/report/figures/plot.h"
#include "tools/report/page/html.h"
#include "tools/report/pair_table.h"
#include "tools/report/rank.h"
#include "tools/report/times.h"

static const char usage[] =
    "Usage: coalesce-report summary FILE.csv [--all | --format markdown]\n"
    "       coalesce-report rank FILE.csv... [--price NAME=NUMBER]... [--format "
    "text|markdown|csv]\n"
    "       coalesce-report compare A.csv B.csv... [--all] [--format text|markdown|csv]\n"
    "                               [--fail-if-slower PERCENT] [--same-card] [--require-all]\n"
    "       coalesce-report table FILE.csv... [--sweep] [--pair VARIANT,BASELINE] [--format "
    "markdown]\n"
    "       coalesce-report plot FILE.csv... -o DIR [--all] [--format svg|png|pdf]\n"
    "                               [--size WIDTHxHEIGHT] [--style light|dark]\n"
    "       coalesce-report html FILE.csv... -o PAGE.html\n"
    "Reads the results of coalesce-bench and coalesce-advise.\n"
    "\n"
    "  summary   the answers on one screen, or every comparison with --all\n"
    "  rank      each run's speed over the first's, overall and by kind of work, and with prices\n"
    "            for the money. A single run is ranked beside the reference cards\n"
    "  compare   the ranking, and which layout wins on each run. --fail-if-slower exits 1\n"
    "            if a case has failed, or is slower than in the first run by more than PERCENT\n"
    "            and beyond the noise; --require-all if one has failed, is missing or was "
    "skipped.\n"
    "            Two cards get a wider limit for random access, and none for the host's times;\n"
    "            --same-card gates every row, also in files that do not record their card\n"
    "  table     each variant's time in the headline cases; with --sweep, how close the tuned\n"
    "            ones come to a copy at each size or setting; with --pair, one over another\n"
    "  plot      draws the twenty figures that teach, or all, with their scripts and data\n"
    "  html      one page to explore, which needs no network\n"
    "  --experiment NAME[,NAME...]\n"
    "            takes only these, in any command. plot then draws all their figures\n"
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
    {"pair", required_argument, NULL, 'P'},
    {"price", required_argument, NULL, 'p'},
    {"size", required_argument, NULL, 'z'},
    {"style", required_argument, NULL, 'y'},
    {0},
};

enum command { SUMMARY, RANK, COMPARE, TABLE, PLOT, HTML };
static const char *const commands[] = {"summary", "rank", "compare", "table", "plot", "html", NULL};

/* The options that each command takes, by their letters above. */
static const char *const letters_of[] = {[SUMMARY] = "eaf", [RANK] = "efp",    [COMPARE] = "eafsrc",
                                         [TABLE] = "efwP",  [PLOT] = "eafozy", [HTML] = "eo"};

static const char *const data_formats[] = {"text", "markdown", "csv", NULL};
static const char *const text_formats[] = {"text", "markdown", NULL};
static const char *const plot_formats[] = {"svg", "png", "pdf", NULL};
static const char *const styles[] = {"light", "dark", NULL};

struct options {
    enum command command;
    bool is_given[128]; /* These go by the options' letters. */
    const char *output;
    const char *format;
    const char *pair;
    struct texts experiments;
    struct texts prices;
    struct gallery gallery;
    struct compare_options compare;
};

static double parse_percent(const char *text) {
    char *end = NULL;
    const double percent = strtod(text, &end);
    if (end == text || (*end && !same(end, "%")) || !isfinite(percent) || percent < 0)
        die(EXIT_BAD_INPUT, "--fail-if-slower takes a percentage such as 5, not '%s'", text);
    return percent;
}

static void parse_pixels(const char *text, struct gallery *gallery) {
    if (!matches(text, "^[1-9][0-9]{2,3}x[1-9][0-9]{2,3}$"))
        die(EXIT_BAD_INPUT, "--size takes pixels from 100 to 9999, such as 1600x900, not '%s'",
            text);
    char *end = NULL;
    gallery->width = (unsigned)strtoul(text, &end, 10);
    gallery->height = (unsigned)strtoul(end + 1, NULL, 10);
}

static void take_option(struct options *options, int option) {
    options->is_given[option] = true;
    switch (option) {
    case 'a': options->compare.all = options->compare.gate.names_all = true; break;
    case 'f': options->format = optarg; break;
    case 's': options->compare.gate.tolerated_percent = parse_percent(optarg); break;
    case 'r': options->compare.gate.require_all = true; break;
    case 'c': options->compare.gate.same_card = true; break;
    case 'P': options->pair = optarg; break;
    case 'p': ADD_TEXT(options->prices, optarg); break;
    case 'z': parse_pixels(optarg, &options->gallery); break;
    case 'y': options->gallery.is_dark = choice_of("--style", optarg, styles); break;
    case 'o': options->output = optarg; break;
    case 'e':
        for (char *rest = optarg, *name; (name = strsep(&rest, ","));)
            ADD_TEXT(options->experiments, name);
        break;
    default: break;
    }
}

static void check_options(const struct options *options, char **files) {
    const char *const command = commands[options->command];
    for (const struct option *at = known; at->name; at++)
        if (at->val < (int)COUNT_OF(options->is_given) && options->is_given[at->val] &&
            !strchr(letters_of[options->command], at->val))
            die(EXIT_BAD_INPUT, "%s does not take --%s; see --help", command, at->name);
    if (options->command == SUMMARY && options->format && options->compare.all)
        die(EXIT_BAD_INPUT, "summary does not take --format with --all; see --help");
    if (options->command < PLOT && options->output)
        die(EXIT_BAD_INPUT, "%s does not take -o; see --help", command);
    if (options->command >= PLOT && (!options->output || !*options->output))
        die(EXIT_BAD_INPUT, "%s needs -o to say where to write", command);
    if (!*files)
        die(EXIT_BAD_INPUT, "%s needs a CSV file that coalesce-bench wrote", command);
    for (; options->output && *files; files++)
        if (same_file(options->output, *files))
            die(EXIT_BAD_INPUT, "-o would overwrite %s, which is being read", *files);
    if (options->command == HTML)
        protect_results(options->output);
}

static struct options parse_options(int argc, char **argv) {
    struct options options = {.compare.gate.tolerated_percent = NAN};
    for (int option; (option = next_option(argc, argv, "ho:", known, usage)) != -1;)
        take_option(&options, option);
    if (optind == argc)
        die(EXIT_BAD_INPUT,
            "name a command: summary, rank, compare, table, plot or html; see --help");
    options.command = choice_of("COMMAND", argv[optind++], commands);
    check_options(&options, argv + optind);
    const char *const *const formats = options.command == PLOT ? plot_formats
                                       : options.command == RANK || options.command == COMPARE
                                           ? data_formats
                                           : text_formats;
    const size_t format = options.format ? choice_of("--format", options.format, formats) : 0;
    options.format = formats[format];
    options.compare.format = format;
    return options;
}

static void summarise(const struct runs *runs, bool all, enum text_format format) {
    for (size_t r = 0; r < runs->count; r++) {
        fputs(r ? "\n" : "", stdout);
        if (all)
            print_findings(stdout, &runs->all[r]);
        else
            print_answers(stdout, &runs->all[r], format);
    }
}

static void plot(const struct runs *runs, const struct options *options) {
    struct gallery gallery = options->gallery;
    gallery.runs = runs;
    gallery.folder = options->output;
    gallery.format = options->format;
    draw_plots(&gallery, options->compare.all || options->experiments.count > 0);
    render_figures(&gallery);
    printf("Plots: %zu in %s\n", gallery.count, options->output);
    free(gallery.figures);
}

int main(int argc, char **argv) {
    static struct options options; /* These three last as long as the program. */
    static struct runs runs;
    static struct runs ranked;
    options = parse_options(argc, argv);
    runs = read_runs(argv + optind, (size_t)(argc - optind));
    if (options.experiments.count > 0)
        keep_experiments(&runs, options.experiments);
    const bool ranks = options.command == RANK || options.command == HTML;
    ranked = ranks && runs.count == 1 ? beside_the_references(runs.all) : runs;
    const enum text_format format = same(options.format, "markdown") ? AS_MARKDOWN : AS_TEXT;
    switch (options.command) {
    case SUMMARY: summarise(&runs, options.compare.all, format); break;
    case RANK: rank_command(&ranked, options.prices, same(options.format, "csv"), format); break;
    case COMPARE: return finish_output(compare_runs(&runs, &options.compare));
    case TABLE:
        for (size_t r = 0; r < runs.count && options.pair; r++)
            print_pair_table(&runs.all[r], options.pair, options.is_given['w'], format);
        if (!options.pair)
            print_times(&runs, options.is_given['w'], format);
        break;
    case PLOT: plot(&runs, &options); break;
    case HTML: write_page(&runs, &ranked, options.output); printf("Page: %s\n", options.output);
    }
    return finish_output(EXIT_DONE);
}
