/* The C parts of an emitted header that follow the members. They are written with the placeholders
 * of tools/advise/header.in: @p@ for the prefix and @P@ for the same in capitals. */
#ifndef COALESCE_TOOLS_ADVISE_ACCESSORS_H
#define COALESCE_TOOLS_ADVISE_ACCESSORS_H

#include "lib/dwarf/record.h"

struct member_code {
    char *checks, *accessors, *scalars;
    char *renamings; /* a line for each member whose accessors could not have its plain name */
};

/* The caller frees the strings. */
struct member_code write_member_code(const struct record *record,
                                     const struct coalesce_layout *layout);

/* The alignment that a field's address has in every record. */
unsigned alignment_in(const struct coalesce_layout *layout, unsigned field);

#endif
