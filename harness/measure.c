#include "harness/measure.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "harness/sampler.h"
#include "lib/analysis/prose/number_format.h"

volatile sig_atomic_t stop_requested;

/* Only long samples, which hardly vary, are as few as six.
 * That is the fewest to give an interval. */
enum { ROUNDS = 3, FEWEST_PER_ROUND = 2, MOST_PER_ROUND = 15 };
static const double round_budget_ms = 4, quick_budget_ms = 1;
static const double untimed_budget_ms =
    100;                                /* of a round, for what a function does around its loop */
static const double noisy_above = 0.05; /* the interval's width, over the median */
static const double throttled_above = 1.25; /* a flush's time, over its time at the start */
static const double launch_bound_below = 4; /* in launches of an empty kernel */
static const double unresolved_below = 1.5; /* in timings of nothing at all */
static const size_t gpu_copy_bytes = (size_t)2 << 30, host_copy_bytes = (size_t)256 << 20;

void release_arena(struct meter *meter) {
    if (meter->arena.memory)
        meter->device->release(meter->arena.memory);
    meter->arena = (struct storage){NULL, 0};
}

/* Makes the arena at least `bytes` large, with `outside` bytes still free beside it. */
static bool reserve(struct meter *meter, size_t bytes, size_t outside) {
    const struct device *const device = meter->device;
    if (bytes == 0) /* The variant brings its own memory. */
        release_arena(meter);
    if (meter->arena.bytes >= bytes && (outside == 0 || device->free_bytes() >= outside))
        return true;
    release_arena(meter);
    if (bytes + outside > device->free_bytes())
        return false;
    meter->arena.memory = bytes ? device->allocate(bytes) : NULL;
    meter->arena.bytes = meter->arena.memory ? bytes : 0;
    return meter->arena.bytes >= bytes;
}

/* A piece of work, and the trial to restore before each sample of it, if any. */
struct sampled {
    const struct meter *meter;
    struct error (*run)(void *context);
    void *context;
    struct timer timer;
    const struct experiment *experiment;
    struct trial *trial;
};

static struct error one_sample(void *context, double *ms) {
    const struct sampled *const sampled = context;
    if (stop_requested)
        return (struct error){"interrupted"};
    if (sampled->trial && sampled->experiment->sample)
        return sampled->experiment->sample(sampled->trial, sampled->timer.cold, ms);
    if (sampled->trial && sampled->experiment->consumes_input)
        TRY(sampled->experiment->prepare(sampled->trial));

    const struct device *const device = sampled->meter->device;
    struct error failure = device->start_timer(sampled->timer);
    if (!failure.message)
        failure = sampled->run(sampled->context);
    struct lap lap = {0};
    const struct error stopped = device->stop_timer(&lap);
    *ms = lap.ms;
    return failure.message ? failure : stopped;
}

static struct error run_nothing(void *meter) {
    (void)meter;
    return NO_ERROR;
}

static struct error run_launch(void *meter) {
    return ((struct meter *)meter)->device->nothing();
}

static struct error run_flush(void *meter) {
    return ((struct meter *)meter)->device->flush();
}

static struct error run_copy(void *context) {
    const struct meter *const meter = context;
    const size_t half = meter->arena.bytes / 2;
    return meter->device->copy(meter->arena.memory + half, meter->arena.memory, half);
}

/* The median time of one of the meter's own probes; NaN if it failed. */
static double probe(struct meter *meter, struct error (*run)(void *), bool waits, size_t count) {
    struct sampled sampled = {
        .meter = meter, .run = run, .context = meter, .timer = {waits, run != run_flush}};
    double ms[ROUNDS * MOST_PER_ROUND];
    const bool failed = run(meter).message || /* loads the kernel */
                        take_samples(NULL, one_sample, &sampled, count, ms).message;
    return failed ? NAN : median_of(ms, count).value;
}

void calibrate(struct meter *meter) {
    enum { SAMPLES = 15, SMALLEST_COPY = 1 << 20 };
    meter->copy_gb_per_s = NAN;
    if (meter->check_only)
        return;
    size_t bytes = meter->device->place == ON_GPU ? gpu_copy_bytes : host_copy_bytes;
    while (!reserve(meter, 2 * bytes, 0))
        if ((bytes /= 2) < SMALLEST_COPY)
            die(EXIT_FAILED, "the device has no free memory: stop the programs that use it");
    probe(meter, run_copy, false, SAMPLES); /* brings the clocks up */
    meter->copy_gb_per_s = 2 * (double)bytes / probe(meter, run_copy, false, SAMPLES) / 1e6;
    meter->idle_ms[false] = probe(meter, run_nothing, false, SAMPLES);
    meter->idle_ms[true] = probe(meter, run_nothing, true, SAMPLES);
    meter->launch_ms = probe(meter, run_launch, false, SAMPLES);
    meter->flush_ms = probe(meter, run_flush, false, SAMPLES);
    if (isnan(meter->copy_gb_per_s + meter->flush_ms) && !stop_requested)
        die(EXIT_FAILED, "the device cannot time a plain copy: check it with nvidia-smi");
}

struct timing {
    struct sampled sampled;
    size_t per_round; /* 0 once the trial is out */
    double ms[ROUNDS * MOST_PER_ROUND];
};

static struct error run_trial(void *context) {
    return run_variant(((const struct sampled *)context)->trial);
}

/* Ends a trial's turn in the arena. A failure puts the trial out,
 * and may have broken the device. */
static void end_turn(struct meter *meter, struct timing *timing, struct error error) {
    struct trial *const trial = timing->sampled.trial;
    trial_step *const release = timing->sampled.experiment->release;
    char *note = error.message ? text_of("%s", error.message) : NULL;
    error = release ? release(trial) : NO_ERROR;
    if (error.message && !note)
        note = text_of("%s", error.message);
    if (note) {
        if (row_is_ok(&trial->row)) /* A step may have skipped it. */
            trial->row.status = "failed";
        trial->row.note = note;
        timing->per_round = 0;
        if (!stop_requested && meter->device->wait().message)
            meter->fault = text_of("%s, in %s/%s", note, trial->row.experiment, trial->row.variant);
    }
}

static bool goes_on(const struct meter *meter) {
    return !stop_requested && !meter->fault;
}

/* The variants that share a case with a fault are not to blame for it. */
static void abandon_case(const struct meter *meter, struct test_case *test_case) {
    for (struct trial *at = test_case->trials; at < test_case->trials + test_case->count; at++)
        if (row_is_ok(&at->row)) {
            at->row.status = "skipped";
            at->row.note = text_of("the device had stopped working: %s", meter->fault);
        }
}

static bool start_turn(struct meter *meter, struct timing *timing) {
    struct trial *const trial = timing->sampled.trial;
    if (reserve(meter, place_buffers(trial, NULL), trial->outside_bytes)) {
        place_buffers(trial, meter->arena.memory);
        return true;
    }
    skip_for_memory(trial, meter->device->free_bytes());
    timing->per_round = 0;
    return false;
}

static struct error verify(const struct experiment *experiment, struct trial *trial) {
    if (!experiment->sample) {
        TRY(experiment->prepare(trial));
        TRY(run_variant(trial));
        TRY(trial->device->wait());
    }
    return experiment->check(trial);
}

static double wall_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The check, and then a pilot sample that chooses how many to take. */
static struct error check_and_pilot(const struct meter *meter, struct timing *timing) {
    const struct experiment *const experiment = timing->sampled.experiment;
    struct trial *const trial = timing->sampled.trial;
    trial->checking = true;
    TRY(verify(experiment, trial));
    trial->checking = false;
    if (meter->check_only)
        return NO_ERROR;

    double ms = 0;
    const double start = wall_ms();
    TRY(one_sample(&timing->sampled, &ms));
    double affordable =
        (meter->is_quick ? quick_budget_ms : round_budget_ms) / (ms + meter->flush_ms);
    if (experiment->sample)
        affordable = fmin(affordable, untimed_budget_ms / (wall_ms() - start));
    timing->per_round =
        (size_t)fmax(FEWEST_PER_ROUND + meter->takes_nine, fmin(MOST_PER_ROUND, affordable));
    return NO_ERROR;
}

static struct error time_round(struct timing *timing, size_t round) {
    const struct experiment *const experiment = timing->sampled.experiment;
    struct trial *const trial = timing->sampled.trial;
    const struct row *const row = &trial->row;
    const struct phrase name =
        phrase("%s/%s/%s/record:%zu/touched:%zu/offset:%zu/n:%zu", row->experiment, row->workload,
               row->variant, row->record_bytes, row->touched_bytes, row->offset_bytes, row->n);
    /* A warm cache holds what the variant left there. */
    const bool runs_first = trial->variant->keeps_memory ||
                            (!timing->sampled.timer.cold && !experiment->consumes_input);
    if (experiment->prepare && (runs_first || !experiment->consumes_input))
        TRY(experiment->prepare(trial));
    if (runs_first)
        TRY(run_variant(trial));
    return take_samples(name.text, one_sample, &timing->sampled, timing->per_round,
                        timing->ms + round * timing->per_round);
}

static void conclude(const struct meter *meter, struct timing *timing, bool throttled) {
    struct row *const row = &timing->sampled.trial->row;
    const struct row *const facts = &meter->device->facts;
    row->samples = ROUNDS * timing->per_round;
    const struct interval time = median_of(timing->ms, row->samples);
    row->median_ms = time.value;
    row->low_ms = time.low;
    row->high_ms = time.high;
    const bool resolved =
        time.value > unresolved_below * meter->idle_ms[timing->sampled.trial->waits];
    row->gb_per_s = resolved ? (double)row->useful_bytes / time.value / 1e6 : NAN;

    const struct {
        const char *name;
        bool raised;
    } flags[] = {
        {FLAG_CACHE_SIZED, facts->l2_bytes != NO_COUNT &&
                               row->working_set_bytes < CACHE_SIZED_BELOW * facts->l2_bytes},
        {FLAG_LAUNCH_BOUND, resolved && time.value < launch_bound_below * meter->launch_ms},
        {FLAG_NOISY, resolved && time.high - time.low > noisy_above * time.value},
        {FLAG_THROTTLED, throttled},
        {FLAG_ABOVE_PEAK,
         row->working_set_bytes != NO_COUNT && row->gb_per_s > facts->peak_gb_per_s},
        {FLAG_BELOW_RESOLUTION, !resolved},
    };
    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].raised)
            extend(&text, "%s%s", text ? " " : "", flags[i].name);
    row->flags = text ? text : "";
}

void measure_case(struct meter *meter, struct test_case *test_case) {
    const size_t count = test_case->count;
    struct timing *const timings = allocate(count, sizeof *timings);
    for (size_t t = 0; t < count; t++) {
        struct trial *const trial = &test_case->trials[t];
        struct sampled *const sampled = &timings[t].sampled;
        const struct timer timer = {trial->waits, meter->cold && !trial->series->is_warm};
        *sampled = (struct sampled){meter, run_trial, sampled, timer, test_case->experiment, trial};
        trial->device = meter->device;
        trial->state = allocate(test_case->experiment->state_bytes, 1);
        if (!goes_on(meter))
            continue;
        if (row_is_ok(&trial->row) && start_turn(meter, &timings[t]))
            end_turn(meter, &timings[t], check_and_pilot(meter, &timings[t]));
        if (meter->check_only && row_is_ok(&trial->row)) {
            trial->row.status = "skipped";
            trial->row.note = *trial->row.note ? trial->row.note : NOTE_VERIFIED;
        }
    }

    /* Each round starts with another variant, so that drift favours none. */
    bool timed = false;
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t turn = 0; turn < count && goes_on(meter); turn++) {
            struct timing *const timing = &timings[(turn + round * count / ROUNDS) % count];
            if (timing->per_round > 0 && start_turn(meter, timing))
                end_turn(meter, timing, time_round(timing, round));
            timed = timed || timing->per_round > 0;
        }

    /* The flush is the same work every time: if it has slowed down, so has the device. */
    const bool throttled =
        timed && goes_on(meter) &&
        probe(meter, run_flush, false, ROUNDS) > throttled_above * meter->flush_ms;
    for (size_t t = 0; t < count && goes_on(meter); t++)
        if (timings[t].per_round > 0)
            conclude(meter, &timings[t], throttled);
    if (meter->fault)
        abandon_case(meter, test_case);
    if (test_case->experiment->finish_case)
        test_case->experiment->finish_case(meter->device);
    for (size_t t = 0; t < count; t++)
        free(test_case->trials[t].state);
    free(timings);
}
