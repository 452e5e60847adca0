/* Fills in the columns that earlier releases did not write, so that a report reads one kind of row.
 */
#ifndef COALESCE_TOOLS_REPORT_UPGRADE_H
#define COALESCE_TOOLS_REPORT_UPGRADE_H

#include "lib/csv/row.h"

void upgrade_row(struct row *row);

#endif
