/* Times that a spreadsheet has saved with fewer digits than they had. */
#ifndef COALESCE_TOOLS_REPORT_ROUNDING_H
#define COALESCE_TOOLS_REPORT_ROUNDING_H

#include "lib/csv/row.h"

/* Widens each interval by what rounding may have taken, so that no difference rests on it, and
 * warns if that matters. */
void allow_for_rounding(struct run *run, const char *path);

#endif
