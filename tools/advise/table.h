/* A layout as source code. */
#ifndef COALESCE_TOOLS_ADVISE_TABLE_H
#define COALESCE_TOOLS_ADVISE_TABLE_H

#include "lib/dwarf/record.h"

/* The initialiser of a struct coalesce_layout, for the caller to free. Given the record, it has a
 * line for each field and group, with comments. Without, it is one line. */
char *layout_initialiser(const struct coalesce_layout *layout, const struct record *record);

#endif
