#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/compile.h"
#include "bench/experiments.h"
#include "harness/program.h"
#include "lib/base/cleanup.h"
#include "lib/base/installed.h"

#define X(name) &name##_experiment,
static const struct experiment *const experiments[] = {EXPERIMENTS(X)};
#undef X

/* The user's program takes this one's place, with its terminal and its signals. */
static _Noreturn void run_users_files(const struct options *options) {
    const char *const program = compile_users_files(options);
    const char *const report = find_companion("coalesce-report", "bin/coalesce-report");
    if (report && setenv(REPORT_VARIABLE, report, true) != 0)
        die_out_of_memory();
    struct texts arguments = {0};
    ADD_TEXT(arguments, program_invocation_name);
    add_texts(&arguments, options->passed_on);
    ADD_TEXT(arguments, NULL);
    clean_up();
    execv(program, (char *const *)arguments.all);
    die(EXIT_FAILED, "cannot run %s: %s; set XDG_CACHE_HOME to a folder where programs may run",
        program, strerror(errno));
}

int main(int argc, char **argv) {
    struct options options = parse_options(argc, argv);
    if (options.files.count > 0)
        run_users_files(&options);
    /* Without a file there is nothing to compile, and "--" only ends the options. */
    add_texts(&options.names, options.compiler_flags);
    return run_suite((struct suite){experiments, COUNT_OF(experiments), false}, &options);
}
