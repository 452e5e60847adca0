/* The second run's logs on the device, and the files that it leaves. */
#ifndef COALESCE_TOOLS_TRACE_INJECTED_LOG_H
#define COALESCE_TOOLS_TRACE_INJECTED_LOG_H

#include <sanitizer.h>
#include <stdbool.h>
#include <stdio.h>

#include "lib/trace/files.h"

/* NULL unless coalesce-trace has started this program. */
FILE *open_in_folder(const char *name, const char *mode);

/* About a kernel, or with a hash of 0 about the run. Returns false. */
bool complain(uint64_t hash, const char *what, const char *why);

#define SUCCEEDS(call) succeeds(call, #call)
bool succeeds(SanitizerResult result, const char *call);

void note_memory(const Sanitizer_ResourceMemoryData *memory, bool is_live);

/* Keeps those words of a parameter that may be addresses. */
void add_arguments(struct launch_header *header, const void *value, size_t bytes, size_t parameter);

/* An empty one; NULL after a complaint. */
struct access_log *new_log(CUcontext context, uint64_t only_blocks, Sanitizer_StreamHandle stream);

/* Writes out the log of a launch that has ended, and empties it. */
void save_log(struct launch_header header, struct access_log *log, uint64_t only_blocks,
              Sanitizer_StreamHandle stream);

#endif
