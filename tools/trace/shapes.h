/* What an array holds and where it lies, from its addresses and the kernel's parameters. */
#ifndef COALESCE_TOOLS_TRACE_SHAPES_H
#define COALESCE_TOOLS_TRACE_SHAPES_H

#include "tools/trace/arrays.h"
#include "tools/trace/streams.h"

/* Describes the array that stream `first` goes to, with no use counted yet. Returns the first
 * stream of the next array. */
size_t find_shape(struct array_use *array, const struct streams *streams, size_t first,
                  const struct launch *launch, const struct signature *signature);

#endif
