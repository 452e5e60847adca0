/* The source line of an instruction, from a cubin that was built with -lineinfo or -G. */
#ifndef COALESCE_LIB_DWARF_LINES_H
#define COALESCE_LIB_DWARF_LINES_H

#include <stdbool.h>
#include <stddef.h>

struct source_line {
    const char *file; /* It lasts. */
    unsigned line;
};

enum { DEEPEST_INLINING = 64 };

/* The instruction's own line comes first, and then each call that it was inlined from. */
struct call_chain {
    struct source_line lines[DEEPEST_INLINING];
    size_t count;
};

/* NULL if the file has no line numbers that can be read. */
struct line_table *read_line_table(const char *path);
void free_line_table(struct line_table *table);

/* `is_wanted` chooses the function by its symbol. The chain is empty if the table has nothing
 * there. */
struct call_chain lines_at(const struct line_table *table,
                           bool (*is_wanted)(const char *symbol, const void *context),
                           const void *context, size_t offset);

#endif
