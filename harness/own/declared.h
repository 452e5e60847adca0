/* The experiments that a user's files have declared with COALESCE_EXPERIMENT. */
#ifndef COALESCE_HARNESS_OWN_DECLARED_H
#define COALESCE_HARNESS_OWN_DECLARED_H

#include "harness/program.h"

/* A declaration that makes no sense ends the program. */
struct suite declared_suite(void);

#endif
