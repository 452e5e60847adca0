/* Turns the text of one cell into a value of a row. */
#ifndef COALESCE_LIB_CSV_CELLS_H
#define COALESCE_LIB_CSV_CELLS_H

#include "lib/csv/schema.h"

/* Sets the row's cell and returns NULL, or says what is wrong with the text. `decimal_mark` is the
 * file's: 0 until the first fraction has been seen. `above` lends its strings where they repeat. */
const char *parse_cell(void *row, const struct column *column, char *text, const void *above,
                       char *decimal_mark);

#endif
