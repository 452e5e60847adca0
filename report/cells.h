/* Turns the text of one cell into a value of a row. */
#ifndef COALESCE_REPORT_CELLS_H
#define COALESCE_REPORT_CELLS_H

#include "table/row.h"

/* Sets the row's cell and returns NULL, or says what is wrong with the text. `decimal_mark` is the
 * file's: 0 until the first fraction has been seen. `above` lends its strings where they repeat. */
const char *parse_cell(struct row *row, enum column_id column, char *text, const struct row *above,
                       char *decimal_mark);

/* NULL, or what contradicts itself in a whole row. */
const char *row_problem(const struct row *row);

#endif
