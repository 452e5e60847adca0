/* What a kernel's symbol says. The caller frees each text. */
#ifndef COALESCE_LIB_TRACE_NAMES_H
#define COALESCE_LIB_TRACE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* Without its result, its parameters or any namespace: "reduce<512, Sum<float>>". */
char *short_name(const char *symbol);

/* The same, but a kernel of Thrust or CUB by its algorithm and the user's functors:
 * "for_each with cool". */
char *readable_name(const char *symbol);

/* What a parameter points to, without scopes: "atom", "float". NULL if it is no pointer, or the
 * symbol does not say. */
char *pointee_name(const char *symbol, size_t parameter);

/* The same of a parameter that is a coalesce::ptr. */
char *drop_in_pointee_name(const char *symbol, size_t parameter);

/* A type's name as short_name would write it. */
char *without_scopes(const char *name);

bool is_pytorchs(const char *symbol);

#endif
