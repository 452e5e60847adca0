/* The runs in a list of files. */
#ifndef COALESCE_TOOLS_REPORT_RUNS_H
#define COALESCE_TOOLS_REPORT_RUNS_H

#include "lib/csv/row.h"

struct runs {
    struct run *all;
    size_t count;
};

/* Every run has a name of its own, at least one row, and no key twice. */
struct runs read_runs(char *const paths[], size_t path_count);

/* A run's row with that key, or NULL. For many, find_row is quicker. */
const struct row *row_in(const struct run *run, const struct row *key);

#endif
