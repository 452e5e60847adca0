/* The command line of coalesce-bench. */
#ifndef COALESCE_HARNESS_OPTIONS_H
#define COALESCE_HARNESS_OPTIONS_H

#include "harness/runner.h"
#include "lib/base/text.h"

struct options {
    struct texts names;          /* These are experiments. None means all. */
    struct texts files;          /* These are a user's own, to be compiled. */
    struct texts compiler_flags; /* They follow "--". */
    struct texts passed_on;      /* These are all the other arguments, for the compiled program. */
    const char *csv_path, *json_path;
    int device;
    bool list, list_devices, force;
    struct selection selection;
    struct run_options run;
};

struct options parse_options(int argc, char **argv);

#endif
