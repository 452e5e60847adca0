/* The ranking and the recommendation. Both return the candidate that they recommend. */
#ifndef COALESCE_TOOLS_ADVISE_ANSWER_H
#define COALESCE_TOOLS_ADVISE_ANSWER_H

#include "tools/advise/study.h"

/* The current layout must have its times. */
size_t answer_from_times(FILE *out, const struct study *study, struct scores scores);

size_t answer_from_model(FILE *out, const struct study *study, struct scores scores);

#endif
