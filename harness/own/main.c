/* The start of a program that links libcoalesce-bench. The linker's --wrap puts this in the place
 * of main, so that a file may include a whole program for the sake of its kernels. */
#include "harness/own/declared.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __wrap_main(int argc, char **argv) {
    struct options options = parse_options(argc, argv);
    if (options.files.count > 0 || options.compiler_flags.count > 0)
        die(EXIT_BAD_INPUT, "this program is already compiled, and takes no file or flags");
    return run_suite(declared_suite(), &options);
}
