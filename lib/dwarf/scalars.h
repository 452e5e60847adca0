/* From a record's tree of parts to its leaves and scalars. */
#ifndef COALESCE_LIB_DWARF_SCALARS_H
#define COALESCE_LIB_DWARF_SCALARS_H

#include "lib/dwarf/record.h"

/* Returns NULL, or why it has none or too many. */
const char *find_scalars(struct record *record);

/* Whether any byte of it is data. */
bool holds_data(const struct part *part);

/* The only member of a library's wrapper, such as __half or std::array,
 * which it stands for; or NULL. */
const struct part *wrapped_in(const struct part *part);

#endif
