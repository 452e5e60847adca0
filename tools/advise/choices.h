/* What the user could do about the times, from the least work on, and which of it to do. */
#ifndef COALESCE_TOOLS_ADVISE_CHOICES_H
#define COALESCE_TOOLS_ADVISE_CHOICES_H

#include "tools/advise/study.h"

/* `ranked` has the fastest first. Returns the layout that a header should be written for. */
size_t print_choices(FILE *out, const struct study *study, struct scores ranked);

#endif
