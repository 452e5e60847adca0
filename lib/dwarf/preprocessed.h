/* What a preprocessor's output tells of the files that it read. */
#ifndef COALESCE_LIB_DWARF_PREPROCESSED_H
#define COALESCE_LIB_DWARF_PREPROCESSED_H

#include "lib/base/text.h"

/* Adds the files that the list lacks, as the compiler named them. */
void add_files_in(struct texts *files, const char *preprocessed);

/* "FILE:LINE" of a line of the user's that only one of the two has, and that could change a struct;
 * or NULL. Both were made with -dD. */
const char *line_in_only_one(const char *first, const char *second);

#endif
