#include "lib/csv/schema.h"

struct phrase phrase_in(const void *row, const struct column *column) {
    const void *const cell = (const char *)row + column->offset;
    if (column->type == COLUMN_TEXT)
        return phrase("%s", *(const cell_TEXT *)cell);
    if (column->type == COLUMN_COUNT && *(const cell_COUNT *)cell != NO_COUNT)
        return phrase("%zu", *(const cell_COUNT *)cell);
    if (column->type == COLUMN_REAL && isfinite(*(const cell_REAL *)cell))
        return phrase("%.6g", *(const cell_REAL *)cell);
    return (struct phrase){""};
}
