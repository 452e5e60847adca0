/* What the user's program prints in another layout. It is shown, and nothing is judged by it. */
#ifndef COALESCE_TOOLS_ADVISE_OUTPUTS_H
#define COALESCE_TOOLS_ADVISE_OUTPUTS_H

#include "lib/base/text.h"

/* The lines that the true program has printed in all its runs, and in any. */
struct known_output {
    struct texts steady;
    struct texts all;
    size_t runs;
};

void learn_output(struct known_output *known, const char *output);

/* The first steady line that `output` lacks, or else the first of a kind that is new; or "". */
struct phrase news_in(const struct known_output *known, const char *output);

#endif
