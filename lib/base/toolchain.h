/* The compilers that a program runs on a user's code: those that NVCC and CXX name, else those that
 * built this program, else the usual ones. Either variable may start with a launcher like ccache.
 */
#ifndef COALESCE_LIB_BASE_TOOLCHAIN_H
#define COALESCE_LIB_BASE_TOOLCHAIN_H

#include "lib/base/text.h"

/* The words that run nvcc from any folder. Ends the program if they do not. */
struct texts nvcc_command(void);

/* What that nvcc prints for --version. */
const char *nvcc_version(void);

/* Whether it knows a flag's value, such as a standard or a target. */
bool nvcc_accepts(const char *flag);

/* The C++ compiler itself, as nvcc's -ccbin takes it. */
const char *host_compiler(void);

#endif
