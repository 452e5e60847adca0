/* Checks for an emitted header that see a new member in what was a hole. */
#ifndef COALESCE_TOOLS_ADVISE_HOLES_H
#define COALESCE_TOOLS_ADVISE_HOLES_H

#include "lib/dwarf/record.h"

/* Adds a line to `code`, with the placeholders of header.in, for each class that has a hole and
 * whose members a compiler can count. */
void add_hole_checks(char **code, const struct record *record);

#endif
