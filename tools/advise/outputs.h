/* Compares what the user's program prints in one layout with what it prints in the current one. */
#ifndef COALESCE_TOOLS_ADVISE_OUTPUTS_H
#define COALESCE_TOOLS_ADVISE_OUTPUTS_H

#include "lib/base/text.h"

/* The lines of an output, sorted. They point into the text, which is cut up. */
struct texts sorted_lines(char *text);

/* Keeps the lines that `other` has too, and returns the first that it has not, or NULL. */
const char *keep_common_lines(struct texts *lines, struct texts other);

/* The line of `other` that begins most like `line`, or "". */
const char *nearest_line(struct texts other, const char *line);

#endif
