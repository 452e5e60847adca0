/* What one run of the user's program has copied from the GPU to the host. */
#ifndef COALESCE_TOOLS_ADVISE_RESULTS_H
#define COALESCE_TOOLS_ADVISE_RESULTS_H

#include "lib/dwarf/record.h"

struct copy {
    const unsigned char *bytes;
    size_t size;
    size_t start;       /* So many bytes were copied before it. */
    bool holds_records; /* The drop-in pointer has converted them, so they are of the struct. */
};

struct results {
    struct copy *copies;
    size_t count;
    size_t size;
    bool has_unseen; /* Some results came back in a way that is not followed. */
    bool is_lost;    /* There were too many to keep. */
};

/* Maps the files that the run has left in `folder`, and removes their names. */
struct results read_results(const char *folder, const struct record *record);

void free_results(struct results *results);

#endif
