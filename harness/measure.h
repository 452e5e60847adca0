/* Checks and times one case. docs/method.md gives the reasons for each step. */
#ifndef COALESCE_HARNESS_MEASURE_H
#define COALESCE_HARNESS_MEASURE_H

#include <signal.h>

#include "harness/device.h"
#include "harness/plan.h"

/* Set from a signal handler; the case in hand is then abandoned. */
extern volatile sig_atomic_t stop_requested;

struct meter {
    const struct device *device;
    bool cold;
    bool check_only;
    bool is_quick;
    bool takes_nine;      /* samples at least, as Google Benchmark's U test needs */
    struct storage arena; /* all variants take turns in it */
    const char *fault;    /* what has left the device unusable, and in which variant */

    /* What calibrate() finds. */
    double copy_gb_per_s;
    double idle_ms[2]; /* timing no work at all, by whether the timer waits */
    double launch_ms;
    double flush_ms;
};

void calibrate(struct meter *meter);

/* Fills in the status, the times and the flags of each trial's row. */
void measure_case(struct meter *meter, struct test_case *test_case);

void release_arena(struct meter *meter);

#endif
