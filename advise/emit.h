/* Writes a header that stores the user's struct in another layout. */
#ifndef COALESCE_ADVISE_EMIT_H
#define COALESCE_ADVISE_EMIT_H

#include "advise/candidates.h"
#include "advise/probe.h"

/* Ends the program if `path` holds anything but an earlier header of ours, unless forced. */
void protect_header(const char *path, const struct source *source, bool force);

void emit_header(const char *path, const struct source *source, const struct record *record,
                 const struct candidate *candidate);

#endif
