/* The version of the library and of the programs that come with it. This is C11 too. */
#ifndef COALESCE_VERSION_H
#define COALESCE_VERSION_H

#define COALESCE_VERSION_MAJOR 2
#define COALESCE_VERSION_MINOR 0
#define COALESCE_VERSION_PATCH 0

#endif
