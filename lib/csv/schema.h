/* The columns of a kind of CSV file, for its reader and its writer. */
#ifndef COALESCE_LIB_CSV_SCHEMA_H
#define COALESCE_LIB_CSV_SCHEMA_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/text.h"

/* An unknown TEXT is "", an unknown COUNT is NO_COUNT and an unknown REAL is NaN. */
#define NO_COUNT SIZE_MAX
typedef const char *cell_TEXT;
typedef size_t cell_COUNT;
typedef double cell_REAL;

#define UNKNOWN_TEXT ""
#define UNKNOWN_COUNT NO_COUNT
#define UNKNOWN_REAL NAN

enum column_type { COLUMN_TEXT, COLUMN_COUNT, COLUMN_REAL };
enum column_scope { SCOPE_KEY, SCOPE_TRIAL, SCOPE_RUN };
enum column_need { COLUMN_REQUIRED, COLUMN_OPTIONAL };

struct column {
    const char *name;
    enum column_type type;
    enum column_scope scope;
    enum column_need need;
    size_t offset, size;
};

/* What a list of X(name, type, scope, need) becomes. */
#define AS_MEMBER(name, type, scope, need) cell_##type name;
#define AS_UNKNOWN(name, type, scope, need) .name = UNKNOWN_##type,
#define AS_COLUMN(row, name, type, scope, need)                                                    \
    {#name,                                                                                        \
     COLUMN_##type,                                                                                \
     SCOPE_##scope,                                                                                \
     COLUMN_##need,                                                                                \
     offsetof(struct row, name),                                                                   \
     sizeof(cell_##type)},

struct schema {
    const struct column *columns; /* the first is the format's number */
    size_t count;
    size_t format;
    const void *unknown_row;
    size_t row_size;
    const char *header_mark; /* a column's name, with an underscore, that no cell of a row has */
    const char *writer;      /* the program that writes such files */
};

/* A cell as people read it; empty if unknown. */
struct phrase phrase_in(const void *row, const struct column *column);

#endif
