/* A layout as the type that coalesce/core/layout.cuh describes. */
#ifndef COALESCE_TOOLS_ADVISE_LAYOUT_TYPE_H
#define COALESCE_TOOLS_ADVISE_LAYOUT_TYPE_H

#include "lib/dwarf/record.h"

/* As the body of a macro, with a comment on each line that names its members. The caller frees it.
 */
char *layout_type(const struct record *record, const struct layout *layout);

#endif
