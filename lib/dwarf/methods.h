/* What debug information does not say of methods, but the preprocessed text does. */
#ifndef COALESCE_LIB_DWARF_METHODS_H
#define COALESCE_LIB_DWARF_METHODS_H

#include "lib/dwarf/part.h"

/* Sets where each can run, in the class and in those of its members. Methods go by their names, so
 * a namesake can cause a needless error, but no wrong result. */
void mark_methods(const char *preprocessed, const struct part *whole);

#endif
