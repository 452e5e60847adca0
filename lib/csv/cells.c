#include "lib/csv/cells.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "lib/base/text.h"
#include "lib/csv/writer.h"

static const char digits[] = "0123456789";

/* How pandas and R spell an empty cell when asked to. */
static bool is_missing(const char *text) {
    return !*text || strcasecmp(text, "nan") == 0 || same(text, "NA");
}

static const char *parse_text(cell_TEXT *cell, char *text, cell_TEXT above) {
    if (text[0] == '\'' && text[1] && strchr(FORMULA_STARTS, text[1]))
        text++;
    /* From here on no text can break a line, in a terminal or in a script. */
    for (char *c = text; *c; c++)
        *c = iscntrl((unsigned char)*c) ? ' ' : *c;
    *cell = same(text, above) ? above : interned(text);
    return NULL;
}

static const char *parse_count(cell_COUNT *cell, const char *text) {
    if (is_missing(text))
        return NULL;
    const char *const rest = text + strspn(text, digits);
    if (rest != text && strpbrk(rest, "eE"))
        return "has been rounded; format the column as a whole number and export it again";
    /* 1024.0 is 1024, but 1.000 may be a thousand. */
    const size_t zeros = *rest && strchr(".,", *rest) ? strspn(rest + 1, "0") : 0;
    const bool may_be_grouped = zeros == 3 && rest - text <= 3 && *text != '0';
    if (rest == text || may_be_grouped || rest[zeros ? zeros + 1 : 0])
        return "is not a plain whole number; export it without separators or fractions";
    *cell = strtoull(text, NULL, 10);
    return *cell == NO_COUNT ? "is too large" : NULL;
}

static const char *parse_real(cell_REAL *cell, char *text, char *decimal_mark) {
    if (is_missing(text))
        return NULL;
    char *const mark = strpbrk(text, ".,");
    const char written = *(mark ? mark : "");
    if (mark && *decimal_mark && written != *decimal_mark)
        return "has another decimal mark than the cells before it; export with one throughout";
    if (mark)
        *mark = '.';
    char *end = NULL;
    *cell = strtod(text, &end);
    if (mark)
        *mark = *decimal_mark = written;
    const bool is_decimal = text[strspn(text, "0123456789.,eE+-")] == '\0';
    return is_decimal && !*end && isfinite(*cell) && *cell >= 0
               ? NULL
               : "is not a plain number of 0 or more; export it without units or separators";
}

const char *parse_cell(void *row, const struct column *column, char *text, const void *above,
                       char *decimal_mark) {
    void *const cell = (char *)row + column->offset;
    switch (column->type) {
    case COLUMN_TEXT:
        return parse_text(cell, text, *(const cell_TEXT *)((const char *)above + column->offset));
    case COLUMN_COUNT: return parse_count(cell, text);
    default: return parse_real(cell, text, decimal_mark);
    }
}
