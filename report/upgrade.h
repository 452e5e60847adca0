/* Fills in the columns that earlier releases did not write, so that a report reads one kind of row.
 */
#ifndef COALESCE_REPORT_UPGRADE_H
#define COALESCE_REPORT_UPGRADE_H

#include "table/row.h"

void upgrade_row(struct row *row);

#endif
