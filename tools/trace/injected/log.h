/* The logs of accesses on the device, and the files that are made of them. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_LOG_H
#define COALESCE_TOOLS_TRACE_INJECTED_LOG_H

#include <sanitizer.h>

#include "tools/trace/injected/table.h"

/* It complains of a failure. */
#define SUCCEEDS(call) succeeds(call, #call)
bool succeeds(SanitizerResult result, const char *call);

void note_memory(const Sanitizer_ResourceMemoryData *memory, bool is_live);

/* An empty one; NULL after a complaint. */
struct access_log *new_log(CUcontext context, uint64_t only_blocks, Sanitizer_StreamHandle stream);

/* Writes out the log of a launch that has ended. Returns false after a complaint. */
bool save_log(struct launch_header header, struct access_log *log, CUmodule module,
              Sanitizer_StreamHandle stream);

#endif
