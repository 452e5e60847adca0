/* Ends a variant's function early. It is unwound, so its destructors free what it holds. */
#ifndef COALESCE_HARNESS_OWN_LEAVING_H
#define COALESCE_HARNESS_OWN_LEAVING_H

#include "coalesce/bench.h"
#include "harness/c_api.h"

/* Returns what an exception of the function's own said, if one came out. */
C_API call_variant(coalesce_variant *function, coalesce_trial *trial);

/* Makes call_variant return, with no error. */
C_LINKAGE __attribute__((noreturn)) void leave_variant(void);

#endif
