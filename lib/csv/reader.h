/* Reads a result file, also after a spreadsheet or pandas has had it. */
#ifndef COALESCE_LIB_CSV_READER_H
#define COALESCE_LIB_CSV_READER_H

#include "lib/csv/schema.h"

/* `part` counts the headers before the row, in a file that was joined from several. Returns NULL,
 * or what contradicts itself in the row. */
typedef const char *row_taker(void *context, const void *row, size_t line, size_t part);

/* Hands over at least one row. Input that is ambiguous or has lost something ends the program with
 * its file, line and cause. */
void read_rows(const char *path, const struct schema *schema, row_taker *take, void *context);

#endif
