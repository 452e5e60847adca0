/* The compare command. */
#ifndef COALESCE_REPORT_COMPARE_H
#define COALESCE_REPORT_COMPARE_H

#include "base/fail.h"
#include "report/runs.h"

enum compare_format { COMPARE_TEXT, COMPARE_MARKDOWN, COMPARE_CSV };

struct compare_options {
    enum compare_format format;
    bool all;
    double tolerated_percent; /* NaN: no slowdown fails */
};

enum exit_status compare_runs(const struct runs *runs, const struct compare_options *options);

#endif
