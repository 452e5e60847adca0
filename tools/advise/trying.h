/* Proves and ranks layouts by the user's own program. */
#ifndef COALESCE_TOOLS_ADVISE_TRYING_H
#define COALESCE_TOOLS_ADVISE_TRYING_H

#include "tools/advise/emit.h"
#include "tools/advise/study.h"

struct commands {
    const char *port;     /* This builds the program with the header, and runs it. */
    const char *original; /* This runs it as it was before the port, or is NULL. */
    double tolerance;
};

/* Tries the current layout and the first few of `ranked`, and prints the answer. Returns the layout
 * that the header and the program are left as. Ends the program if nothing could be proven. */
size_t try_layouts(FILE *out, const struct study *study, struct scores ranked,
                   struct emission *emission, struct commands commands);

#endif
