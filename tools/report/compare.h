/* The compare command. */
#ifndef COALESCE_TOOLS_REPORT_COMPARE_H
#define COALESCE_TOOLS_REPORT_COMPARE_H

#include "lib/base/fail.h"
#include "tools/report/gate.h"

enum compare_format { COMPARE_TEXT, COMPARE_MARKDOWN, COMPARE_CSV };

struct compare_options {
    enum compare_format format;
    bool all;
    struct gate gate;
};

enum exit_status compare_runs(const struct runs *runs, const struct compare_options *options);

#endif
