/* What an experiment tells the harness. */
#ifndef COALESCE_HARNESS_EXPERIMENT_H
#define COALESCE_HARNESS_EXPERIMENT_H

#include "coalesce/bench.h"
#include "harness/device.h"
#include "lib/csv/row.h"
#include "lib/model/layout.h"

enum api { API_CUDA, API_THRUST, API_CUB };
enum tuning { PLAIN, TUNED, LIBRARY };

/* The one thing in which a variant differs from a baseline. docs/method.md explains each. */
enum difference {
    BY_LAYOUT = 1,
    BY_ALIGNMENT,
    BY_ACCESS,
    BY_ALGORITHM,
    BY_KEY_WIDTH,
    BY_ALLOCATION,
    BY_LIBRARY,
    BY_PLACEMENT,
    BY_PATTERN,
    BY_SEVERAL,
    BY_CODE,
};

struct baseline {
    size_t variant; /* its place in the experiment's table */
    enum difference differs;
    bool answers; /* this comparison is the answer to the experiment's question */
};

#define AGAINST(baseline, difference)                                                              \
    { baseline, difference, false }
#define ANSWER_AGAINST(baseline, difference)                                                       \
    { baseline, difference, true }

/* One shape of record at the sizes 2^first, 2^(first + 2) and so on, and 2^last. */
struct series {
    const char *workload;
    enum order order;
    unsigned setting;   /* the experiment's own, such as the number in a workload of name=number */
    const char *varies; /* what that number is, in words */
    unsigned record_bytes, touched_bytes, offset_bytes;
    unsigned field_bytes; /* 0 for four */
    unsigned first, last;
    bool is_warm;         /* It is about a cache, which is therefore never flushed. */
    bool has_fixed_sizes; /* They do not grow to outgrow a large cache. */
    bool is_a_step; /* of a setting that is varied, which a quick run leaves out unless it is a
                       headline */
    /* It is measured, and takes over the headline, only if the series before it fits the cache. */
    bool is_for_large_caches;
    const char *headline; /* if its largest size is a headline: what the kernel does, in words */
};

enum { TRIAL_BUFFERS = 6, MOST_BASELINES = 3 };

/* One variant at one size. */
struct trial {
    const struct variant *variant;
    const struct series *series;
    size_t n;
    unsigned seed;
    enum place place;
    const struct experiment *experiment;
    const void *context; /* the experiment's */
    bool is_asked_for;   /* The user has named this size. */

    /* `plan` sets these. The harness then points the buffers into its arena. */
    struct storage buffers[TRIAL_BUFFERS];
    size_t outside_bytes; /* what the variant allocates by itself */
    struct row row;       /* useful_bytes, working_set_bytes, `via`, and the model's columns */

    const struct device *device;
    bool waits;    /* This starts as the variant's, and a sample may find it to be true. */
    void *state;   /* the experiment's `state_bytes`, zeroed, while the case is measured */
    bool checking; /* this launch is the one that `check` will look at */
};

typedef struct error trial_step(struct trial *trial);

struct variant {
    const char *name;
    const char *title; /* for people; by default its layout and kind of kernel */
    enum layout_kind layout;
    unsigned tile; /* of an AoSoA */
    enum api api;
    enum tuning tuning;
    struct baseline baselines[MOST_BASELINES];
    bool waits;        /* it synchronises or allocates, so its launches cannot be queued ahead */
    bool keeps_memory; /* its first run of a turn allocates, and is not timed */

    /* A variant has one of these: its timed part, or a whole function as a user would write it. */
    trial_step *run;
    coalesce_variant *function;

    /* The rest is optional. */
    trial_step *run_on_cpu;
    trial_step *plan;                       /* its needs beyond the experiment's */
    bool (*applies)(const struct series *); /* false: it has no row there */
    /* True: it does not do what the series' workload says, and is only there to be compared with.
     */
    bool (*is_control)(const struct series *);
    struct skip (*skip_reason)(const struct series *); /* a reason: its row there is skipped */
};

struct experiment {
    const char *name, *question;
    const char
        *kind; /* This is for the ranking, where order and sectors do not tell it: see row.h. */
    const struct variant *variants;
    size_t variant_count;
    const struct series *series;
    size_t series_count;
    size_t max_n;      /* such as what its indices can count; 0 for no limit */
    unsigned cpu_last; /* the CPU's largest size, as a power of two; 0 if it needs a GPU */
    const void *context;
    size_t state_bytes;

    trial_step *plan;
    trial_step *prepare; /* fills the input and poisons the output */
    bool consumes_input; /* prepare before every sample, as a sort must */
    trial_step *check;   /* all the output of one run */
    trial_step *release; /* optional: frees what prepare or run allocated */

    /* Variants that are functions start and stop the timer themselves. Then `check` makes its own
     * run, nothing is prepared, and these two are given. harness/own/steps.h has them all. */
    struct error (*sample)(struct trial *trial, bool cold, double *ms);
    void (*finish_case)(const struct device *device);
};

static inline bool in_every_series(const struct series *series) {
    return series != NULL;
}

#define VARIANTS(list) .variants = (list), .variant_count = sizeof(list) / sizeof *(list)
#define SERIES(list) .series = (list), .series_count = sizeof(list) / sizeof *(list)

static inline struct error run_variant(struct trial *trial) {
    return (trial->place == ON_GPU ? trial->variant->run : trial->variant->run_on_cpu)(trial);
}

#endif
