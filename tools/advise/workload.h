/* What the user's kernels do to the record. */
#ifndef COALESCE_TOOLS_ADVISE_WORKLOAD_H
#define COALESCE_TOOLS_ADVISE_WORKLOAD_H

#include "lib/dwarf/record.h"
#include "lib/model/model.h"

enum { MAX_KERNELS = 32, MOST_MULTIPLY_ADDS = 65536 };

struct kernel {
    const char *name;
    struct usage usage;
    enum order order;
    size_t window; /* of ORDER_LOCAL, in records */
    double weight;
    size_t rank;        /* in a trace, where each array of a kernel is a kernel here; or 0 */
    double measured_ms; /* of all its launches in a trace that timed it, or 0 */
};

struct workload {
    struct kernel kernels[MAX_KERNELS];
    size_t count;
    size_t n;
    bool is_traced;
    double program_ms; /* This is the time of all the kernels that a trace has timed. */
};

/* Parses NAME:read=a,b.x;write=a;order=near:N;fma=N;weight=W. Bad text ends the program. */
struct workload parse_workload(const struct record *record, const char *const texts[], size_t count,
                               size_t n);

struct pass pass_of_kernel(const struct kernel *kernel, const struct coalesce_layout *layout,
                           size_t n);

#endif
