/* Keeps the loaded cubins that have line numbers, and finds where in them an instruction lies. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_CODE_H
#define COALESCE_TOOLS_TRACE_INJECTED_CODE_H

#include <sanitizer.h>

#include "tools/trace/injected/table.h"

void keep_code(const Sanitizer_ResourceModuleData *loaded);
void forget_code(CUmodule module);

/* Sets each site's function and offset, and writes the cubin to the folder. Returns the number in
 * that file's name, or 0 if the module has no line numbers. */
uint64_t locate_sites(CUmodule module, const char *kernel, struct site sites[MOST_SITES]);

#endif
