/* Kernels' names as people read them. */
#ifndef COALESCE_TOOLS_TRACE_NAMES_H
#define COALESCE_TOOLS_TRACE_NAMES_H

/* Without its result, its parameters or any namespace: "reduce<512, Sum<float>>".
 * The caller frees it. */
char *readable_name(const char *symbol);

#endif
