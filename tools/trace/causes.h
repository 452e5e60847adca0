/* Why the instructions that go to one array would waste sectors, from where their lanes and their
 * loops go. */
#ifndef COALESCE_TOOLS_TRACE_CAUSES_H
#define COALESCE_TOOLS_TRACE_CAUSES_H

#include "tools/trace/arrays.h"
#include "tools/trace/streams.h"

/* The bytes by which all lanes move on from one turn of a loop to the next; 0 if they do not. */
uint64_t turn_of(const struct stream *stream);

/* There is a pattern for each of the array's streams. */
void find_causes(struct pattern *patterns, struct array_use *uses, const struct stream *streams,
                 size_t count, const struct launch_header *header);

#endif
