/* The layouts that a change to the struct's declaration gives,
 * with no other change to the program. */
#ifndef COALESCE_TOOLS_ADVISE_DECLARATION_H
#define COALESCE_TOOLS_ADVISE_DECLARATION_H

#include "lib/dwarf/record.h"

/* With alignas; or with its members in order of falling alignment,
 * and aligned as far as is free. */
enum declaration { AS_DECLARED, DECLARED_ALIGNED, DECLARED_SORTED };

struct coalesce_layout redeclared(const struct record *record, enum declaration change);

/* The lines to write, each after `indent`. */
void print_declaration(FILE *out, const char *indent, const struct record *record,
                       enum declaration change);

#endif
