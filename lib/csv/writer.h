/* Writes rows as CSV. */
#ifndef COALESCE_LIB_CSV_WRITER_H
#define COALESCE_LIB_CSV_WRITER_H

#include <stdio.h>

#include "lib/base/output.h"
#include "lib/csv/schema.h"

/* A spreadsheet runs a cell that starts with one of these, so it gets an apostrophe in front. The
 * apostrophe is among them so that a reader can undo this. */
#define FORMULA_STARTS "=+-@'"

void print_csv_text(FILE *out, const char *text);
void print_csv_cell(FILE *out, const void *row, const struct column *column);

/* The file holds whole lines at every moment, whatever ends the program. */
void start_csv(const struct claim *file, const struct schema *schema);
void write_row(const struct claim *file, const struct schema *schema, const void *row);
void close_csv(const struct claim *file);

#endif
