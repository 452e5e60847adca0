/* Ranks layouts by the user's own program. */
#ifndef COALESCE_TOOLS_ADVISE_TRYING_H
#define COALESCE_TOOLS_ADVISE_TRYING_H

#include "tools/advise/emit.h"
#include "tools/advise/study.h"

/* For the current layout and the first few of `ranked`, writes the header, runs the shell command
 * and adds up its kernels' times. Prints the answer,
 * and returns the layout that the header is left as. */
size_t try_layouts(FILE *out, const struct study *study, struct scores ranked,
                   struct emission *emission, const char *command);

#endif
