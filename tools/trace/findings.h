/* The lines at which one traced launch wastes traffic. */
#ifndef COALESCE_TOOLS_TRACE_FINDINGS_H
#define COALESCE_TOOLS_TRACE_FINDINGS_H

#include "tools/trace/arrays.h"
#include "tools/trace/source.h"

#define NO_USE SIZE_MAX

/* These are of a whole launch, as estimated from its sample. The units are sectors, and in shared
 * memory passes. */
struct traffic {
    double requests;
    double actual;
    double least;
};

struct finding {
    struct position position;
    enum cause cause;
    size_t use;     /* This is its place among the launch's uses of arrays, or NO_USE. */
    unsigned kinds; /* It has a bit for each enum access_kind. */
    struct traffic traffic;
};

struct analysis {
    struct launch_header header;
    struct array_uses uses;
    const char **parameters; /* Each use has the parameter that points to it, or "". */
    struct finding *findings;
    size_t finding_count;
    struct traffic traffic;
    struct finding busiest; /* It need not waste anything. */
};

/* `lines` may be NULL. */
struct analysis analyse_launch(const struct launch *launch, const struct signature *signature,
                               const struct line_table *lines);

#endif
