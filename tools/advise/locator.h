/* The specialisation of coalesce::drop_in::layout_of in an emitted header. */
#ifndef COALESCE_TOOLS_ADVISE_LOCATOR_H
#define COALESCE_TOOLS_ADVISE_LOCATOR_H

#include "lib/dwarf/record.h"

/* Appends it, with the placeholders of header.in. */
void write_locator(char **code, const struct record *record, const struct layout *layout);

#endif
