/* The runs in a list of files. */
#ifndef COALESCE_TOOLS_REPORT_RUNS_H
#define COALESCE_TOOLS_REPORT_RUNS_H

#include "lib/base/text.h"
#include "lib/csv/row.h"

struct runs {
    struct run *all;
    size_t count;
};

/* Every run has a name of its own, at least one row, and no key twice. */
struct runs read_runs(char *const paths[], size_t path_count);

/* Drops the rows of other experiments. A name that no run has, or a run that has none, is bad
 * input. */
void keep_experiments(struct runs *runs, struct texts names);

/* A run, and then those of the reference cards that come with the programs. They last as long as
 * the program. */
struct runs beside_the_references(const struct run *own);

/* Its brief name, or "run 3" if some are too long to head a column. */
struct phrase column_name(const struct runs *runs, size_t run);

/* A run's row with that key, or NULL. For many, find_row is quicker. */
const struct row *row_in(const struct run *run, const struct row *key);

#endif
