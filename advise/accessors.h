/* The parts of an emitted header that follow the members. They are written with the placeholders
 * of advise/header.in: @p@ for the prefix and @P@ for the same in capitals. */
#ifndef COALESCE_ADVISE_ACCESSORS_H
#define COALESCE_ADVISE_ACCESSORS_H

#include "advise/record.h"

struct member_code {
    char *checks, *accessors, *stores, *loads;
};

/* The caller frees the four strings. */
struct member_code write_member_code(const struct record *record, const struct layout *layout);

#endif
