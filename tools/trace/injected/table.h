/* The table of times that both injected libraries keep, and their other files. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_TABLE_H
#define COALESCE_TOOLS_TRACE_INJECTED_TABLE_H

#include <cuda.h>
#include <stdbool.h>

#include "lib/base/text.h"
#include "lib/trace/files.h"

/* It is mapped from its file. */
extern struct times_file *table;

/* Returns false unless one of our tools has started this program. */
bool open_table(void);

/* A forked child has its parent's table, and no CUDA of its own. */
bool is_tables_owner(void);

struct path {
    char text[PATH_BYTES];
};
struct path in_folder(const char *name);

/* Only the first is kept. Returns false. */
PRINTF_LIKE(1) bool complain(const char *format, ...);

/* A new entry, or NULL if there is no room. The caller keeps other threads out. */
struct kernel_times *add_kernel(const char *symbol, bool in_graphs);

void add_time(struct timing *timing, uint64_t ns, uint64_t turns);

/* A program that checks no errors goes on without a kernel that failed, and only seems faster. */
void note_result(CUresult result, const char *launched_symbol);

uint64_t now_ns(void);

/* The thread leaves all signals to the program. */
bool start_thread(void *(*body)(void *), void *argument);

#endif
