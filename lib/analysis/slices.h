/* Rows of one run or of several, cut into the pieces that sentences and figures are about. */
#ifndef COALESCE_LIB_ANALYSIS_SLICES_H
#define COALESCE_LIB_ANALYSIS_SLICES_H

#include "lib/csv/row.h"

/* What can vary in a slice, from the most telling on. A setting is the number in a workload that is
 * called name=number. */
enum axis { AXIS_SETTING, AXIS_RECORD, AXIS_TOUCHED, AXIS_N, AXIS_OFFSET, NO_AXIS, AXIS_TILE };

/* NO_COUNT if the row has no place on it. */
size_t place_on(const struct row *row, enum axis axis);

/* The workload less its setting. */
struct phrase family_of(const struct row *row);

struct entry {
    const struct row *row;
    size_t run;
};

/* Its entries rise along the axis, and are otherwise in the order of the files. */
struct slice {
    struct entry *entries;
    size_t count;
    enum axis axis;
    size_t points; /* the places on its axis that have a time */
};

#define FOR_ENTRIES(at, slice)                                                                     \
    for (const struct entry *at = (slice).entries; at < (slice).entries + (slice).count; at++)

/* The slices point into `entries`. */
struct slices {
    struct slice *all;
    size_t count;
    struct entry *entries;
};

void free_slices(struct slices *slices);

/* One slice for each experiment, family of workloads and cache mode, in the order of the files. */
struct slices split_by_workload(const struct run *runs, size_t run_count);

/* The slices in which only `axis` varies. The longest comes first; of equal ones, one that has a
 * headline, and then the one with the largest n. */
struct slices split_along(struct slice workload, enum axis axis);

/* The one of them that `row` is in, as the only slice. */
struct slices slice_through(struct slice workload, const struct row *row, enum axis axis);

/* Orders entries along their axis, whatever else differs between them, and takes them over. */
struct slices as_one_slice(struct slice loose);

/* The entries at the same place and of the same run as `first`. */
struct slice case_at(struct slice slice, const struct entry *first);

#define FOR_CASES(one, whole)                                                                      \
    for (struct slice one = case_at(whole, (whole).entries); one.count > 0;                        \
         one = case_at(whole, one.entries + one.count))

/* A run's last case that has a time; empty if there is none. */
struct slice last_timed_case(struct slice slice, size_t run);

#endif
