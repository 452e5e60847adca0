/* The C++ part of an emitted header that follows the members: what p[i] is. include/coalesce/core/ has the
 * part that is the same for every struct. */
#ifndef COALESCE_TOOLS_ADVISE_PROXIES_H
#define COALESCE_TOOLS_ADVISE_PROXIES_H

#include "lib/dwarf/record.h"

/* With the placeholders of header.in. The caller frees it. */
char *write_proxies(const struct record *record, const struct layout *layout);

/* Whether p[i] gives a real reference to each public member that is a struct or a number. */
bool keeps_members_whole(const struct record *record, const struct layout *layout);

#endif
