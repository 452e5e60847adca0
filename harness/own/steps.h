/* The steps of an experiment whose variants are functions written against <coalesce/bench.h>. */
#ifndef COALESCE_HARNESS_OWN_STEPS_H
#define COALESCE_HARNESS_OWN_STEPS_H

#include "harness/experiment.h"

/* Counts a series' touched bytes as useful, until the function says otherwise. */
struct error plan_function(struct trial *trial);

/* Compares the variant's outputs with those of the experiment's first. */
struct error check_function(struct trial *trial);

struct error sample_function_once(struct trial *trial, bool cold, double *ms);
void finish_functions(const struct device *device);

/* This counts the samples of a trial. */
struct function_state {
    size_t samples;
};

#define FUNCTION_STEPS                                                                             \
    .state_bytes = sizeof(struct function_state), .consumes_input = true, .check = check_function, \
    .sample = sample_function_once, .finish_case = finish_functions

#endif
