/* Compiles the plain model kernel for a user's layout, from the same files as the built-in kernels.
 */
#ifndef COALESCE_TOOLS_ADVISE_COMPILE_H
#define COALESCE_TOOLS_ADVISE_COMPILE_H

#include "harness/c_api.h"
#include "kernels/records/job.h"

struct compiled {
    const struct coalesce_layout *layout;
    const struct usage *usage;
    enum route route;

    char *image;
    const void *function; /* load_kernel sets this. */
};

/* Needs no GPU, and may run on several threads. `capability` is 90 for sm_90. */
void compile_kernel(struct compiled *compiled, int capability);

void load_kernel(struct compiled *compiled);
struct error launch_kernel(const struct compiled *compiled, struct record_job job);

#endif
