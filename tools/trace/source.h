/* The user's own source: which line an instruction belongs to, its text, and a kernel's parameters.
 */
#ifndef COALESCE_TOOLS_TRACE_SOURCE_H
#define COALESCE_TOOLS_TRACE_SOURCE_H

#include "lib/base/text.h"
#include "lib/dwarf/lines.h"
#include "lib/trace/files.h"

struct position {
    struct source_line own;       /* Its file is NULL if no line of the user's is known. */
    struct source_line outermost; /* This is in the kernel itself, if that is the user's. */
};

/* An access that was inlined from a library's header is given at the line that called it. */
struct position position_of(const struct line_table *table, const struct site *site);

/* On one line and without its indentation; "" if the file cannot be read. */
const char *text_of_line(struct source_line line);

/* From the current folder if the file is below it. */
const char *shown_path(const char *file);

bool is_python(const char *file);

/* The names of the parameters of the kernel that has this line, as they are passed; none if its
 * definition is not found. */
struct texts parameter_names(struct source_line within, const char *kernel);

#endif
