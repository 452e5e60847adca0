/* The kernels that the harness measures with. */
#ifndef COALESCE_HARNESS_INSTRUMENTS_H
#define COALESCE_HARNESS_INSTRUMENTS_H

#include "coalesce/bench.h"
#include "harness/c_api.h"

C_API launch_nothing(void);

/* Reads zeroed memory, which evicts L2 and leaves no dirty line for the next kernel to pay for. */
C_API launch_flush(void *zeros, size_t bytes);

struct gate {
    int is_open;
    int has_expired;
};

/* Holds the stream until the host opens the gate, so that the work behind it is queued before it
 * starts. Gives up after a moment: a call that synchronises cannot deadlock against it. */
C_API launch_gate(volatile struct gate *gate);

/* As 90 for sm_90. They differ if the driver had to compile the kernels' PTX. */
struct loaded_code {
    int target, machine;
};
C_API find_loaded_code(struct loaded_code *code);

/* Says that the kernels to be measured come from another build than the harness. */
C_LINKAGE void set_measured_build(coalesce_build build);

/* The versions of what compiled the kernels. */
C_LINKAGE const char *compiler_version(void);
C_LINKAGE const char *cccl_version(void);

#endif
