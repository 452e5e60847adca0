/* The workload that a trace shows. */
#ifndef COALESCE_TOOLS_ADVISE_TRACED_H
#define COALESCE_TOOLS_ADVISE_TRACED_H

#include "tools/advise/workload.h"

/* A kernel for each use of an array of structs of the record's size. `n` may be 0 for the largest
 * such array's. */
struct workload read_workload(const char *path, const struct record *record, size_t n);

#endif
