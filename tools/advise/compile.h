/* Compiles the record kernels for a user's table, from the same files as the built-in ones. */
#ifndef COALESCE_TOOLS_ADVISE_COMPILE_H
#define COALESCE_TOOLS_ADVISE_COMPILE_H

#include "kernels/records/launch.h"
#include "kernels/records/methods.h"

struct compiled {
    /* What to compile: the emitted header's converter if `layout_type` is set, or else an update.
     */
    const char *layout_type;
    bool to_structs;
    const struct layout *layout;
    const struct usage *usage;
    enum method method;
    enum route route;

    char *image, *symbol;
    struct record_kernel kernel; /* once loaded */
};

/* Every field with one use, as the two sides of a copy have. */
struct usage usage_of_all(const struct layout *layout, unsigned use);

/* Needs no GPU, and may run on several threads. `capability` is 90 for sm_90. */
void compile_kernel(struct compiled *compiled, int capability);

void load_kernel(struct compiled *compiled);

#endif
