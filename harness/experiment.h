/* What an experiment tells the harness. */
#ifndef COALESCE_HARNESS_EXPERIMENT_H
#define COALESCE_HARNESS_EXPERIMENT_H

#include "kernels/face.h"
#include "table/row.h"

enum trait {
    WAITS = 1,   /* it synchronises or allocates, so its launches cannot be queued ahead */
    HAS_CPU = 2, /* it also runs on the CPU */
};

struct variant {
    const char *name, *layout;
    unsigned tile;
    const char *api, *tuning;
    const char *baselines; /* "name:what-differs", separated by spaces */
    unsigned traits;
    int method; /* the experiment's own */
};

/* One shape of record at the sizes 2^first, 2^(first + 2) and so on, and 2^last. */
struct series {
    const char *workload;
    unsigned record_bytes, touched_bytes, offset_bytes;
    unsigned first, last;
};

enum { TRIAL_BUFFERS = 5 };

/* One variant at one size. */
struct trial {
    const struct variant *variant;
    const struct series *series;
    size_t n;
    unsigned seed;
    enum place place;
    const void *context; /* the experiment's */

    /* `plan` sets these. The harness then points the buffers into its arena. */
    struct storage buffers[TRIAL_BUFFERS];
    size_t outside_bytes; /* what the variant allocates by itself */
    struct row row;       /* useful_bytes, working_set_bytes, and the model's columns */

    bool checking; /* this launch is the one that `check` will look at */
};

/* NULL, or what went wrong. */
typedef const char *trial_step(struct trial *trial);

struct experiment {
    const char *name, *question;
    const struct variant *variants;
    size_t variant_count;
    const struct series *series;
    size_t series_count;
    size_t max_n;      /* what its indices can count; 0 for no limit */
    unsigned cpu_last; /* the CPU's largest size, as a power of two; 0 if it needs a GPU */
    const void *context;

    bool (*applies)(const struct trial *); /* optional: whether the variant has this shape */
    trial_step *plan;                      /* what it returns is the reason to skip the trial */
    trial_step *prepare;                   /* fills the input and poisons the output */
    bool consumes_input;                   /* prepare before every sample, as a sort must */
    trial_step *run;                       /* the timed part */
    trial_step *check;                     /* all the output of one run */
    trial_step *release;                   /* optional: frees what prepare allocated */
};

#define VARIANTS(list) .variants = (list), .variant_count = sizeof(list) / sizeof *(list)
#define SERIES(list) .series = (list), .series_count = sizeof(list) / sizeof *(list)

#endif
