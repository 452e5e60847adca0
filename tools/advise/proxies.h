/* The C++ part of an emitted header that follows from the members: what p[i] is. */
#ifndef COALESCE_TOOLS_ADVISE_PROXIES_H
#define COALESCE_TOOLS_ADVISE_PROXIES_H

#include "lib/dwarf/record.h"

/* With the placeholders of header.in. The caller frees it. */
char *write_proxies(const struct record *record, const struct coalesce_layout *layout);

/* Whether p[i] can be the struct itself. */
bool keeps_struct_whole(const struct record *record, const struct coalesce_layout *layout);

/* Whether p[i] gives a real reference to each public member that is a struct or a number. */
bool keeps_members_whole(const struct record *record, const struct coalesce_layout *layout);

/* The factor by which a layout has to be faster than the others: 1.1 if it splits a member. */
double handicap_of(const struct record *record, const struct coalesce_layout *layout);

#endif
