/* One variant against another, over all the experiments of a run that have both. */
#ifndef COALESCE_TOOLS_REPORT_PAIR_TABLE_H
#define COALESCE_TOOLS_REPORT_PAIR_TABLE_H

#include "lib/base/grid.h"
#include "lib/csv/row.h"

/* `pair` is VARIANT,BASELINE. With `shares` a cell is the variant's share of a copy, and no
 * speed-up. */
void print_pair_table(const struct run *run, const char *pair, bool shares,
                      enum text_format format);

#endif
