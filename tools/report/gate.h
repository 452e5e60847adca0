/* What went wrong or missing between runs, and whether that fails them.
 * docs/comparing.md has the rule. */
#ifndef COALESCE_TOOLS_REPORT_GATE_H
#define COALESCE_TOOLS_REPORT_GATE_H

#include "tools/report/runs.h"

struct gate {
    double tolerated_percent; /* NaN: no slowdown fails */
    bool require_all;
    bool same_card; /* the user says so, of files that do not */
    bool names_all; /* or else the first few of each kind */
};

/* Names the cases on standard error. A gate that asks for nothing is always passed. */
bool passes_gate(const struct runs *runs, const struct gate *gate);

/* Whether one has a failed row or ended early, which fails the gate whatever else it has. */
bool has_a_broken_run(const struct runs *runs);

#endif
