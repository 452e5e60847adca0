/* The rows of all runs, cut into the pieces that figures show. */
#ifndef COALESCE_REPORT_SLICES_H
#define COALESCE_REPORT_SLICES_H

#include "report/runs.h"

struct entry {
    const struct row *row;
    size_t run;
};

struct slice {
    struct entry *entries;
    size_t count;
    size_t points; /* the distinct values along its axis that have a time */
};

struct slices {
    struct slice *all;
    size_t count;
};

/* One slice for each experiment, workload and cache mode, in the order of the files. They share
 * `*entries`, which the caller frees. */
struct slices split_by_workload(const struct runs *runs, struct entry **entries);

/* Reorders a workload into slices in which only `axis` varies: the longest first, and of equal ones
 * the one with the largest n. Within each, entries rise along the axis. */
struct slices split_along(struct slice workload, enum column_id axis);

#endif
