/* A C interface to Google Benchmark, which runs every sample. */
#ifndef COALESCE_HARNESS_SAMPLER_H
#define COALESCE_HARNESS_SAMPLER_H

#include <stdio.h>

#include "harness/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Times one sample. */
typedef struct error sample_function(void *context, double *ms);

/* Runs `count` repetitions with manual time and puts their times in `ms`. After a failure it calls
 * the function no more, and returns that failure. Samples without a name stay out of the JSON. */
struct error take_samples(const char *name, sample_function *sample, void *context, size_t count,
                          double *ms);

/* Between these two, samples also go to `out` in Google Benchmark's JSON. */
void start_json(FILE *out);
void finish_json(void);

#ifdef __cplusplus
}
#endif

#endif
