#include "kernels/rotate.h"

#include "bench/update.h"

static struct error apply(struct error (*rotate)(enum layout_kind, float *, size_t),
                          const struct trial *trial) {
    return rotate(trial->variant->layout, (float *)trial->buffers[0].memory, trial->n);
}

static struct error plainly(struct trial *trial) {
    return apply(rotate_plain, trial);
}

static struct error tuned(struct trial *trial) {
    return apply(rotate_tuned, trial);
}

static struct error by_thrust(struct trial *trial) {
    return apply(rotate_thrust, trial);
}

static struct error plainly_on_cpu(struct trial *trial) {
    return apply(host_rotate_plain, trial);
}

static struct error by_thrust_on_cpu(struct trial *trial) {
    return apply(host_rotate_thrust, trial);
}

enum { AOS_THRUST = SEVEN_VARIANTS, SOA_THRUST };

static const struct variant variants[] = {
    VARIANT(AOS_PLAIN, .run = plainly, .run_on_cpu = plainly_on_cpu),
    VARIANT(SOA_PLAIN, .run = plainly, .run_on_cpu = plainly_on_cpu),
    VARIANT(AOS_TUNED, .run = tuned),
    VARIANT(SOA_TUNED, .run = tuned),
    VARIANT(AOSOA_PLAIN, .run = plainly),
    VARIANT(AOSOA_TUNED, .run = tuned),
    VARIANT(AOS_PADDED_PLAIN, .run = plainly),
    [AOS_THRUST] = {.name = "aos-thrust",
                    .layout = LAYOUT_AOS,
                    .api = API_THRUST,
                    .tuning = LIBRARY,
                    .baselines = {AGAINST(AOS_PLAIN, BY_LIBRARY)},
                    .run = by_thrust,
                    .run_on_cpu = by_thrust_on_cpu},
    [SOA_THRUST] = {.name = "soa-thrust",
                    .layout = LAYOUT_SOA,
                    .api = API_THRUST,
                    .tuning = LIBRARY,
                    .baselines = {AGAINST(AOS_THRUST, BY_LAYOUT)},
                    .run = by_thrust,
                    .run_on_cpu = by_thrust_on_cpu},
};

static const struct series series[] = {
    AT_WIDTH(12, WHOLE, 10, 29, IN_ORDER, .headline = "rotates float3 points")};

static struct error prepare(struct trial *trial) {
    return fill_records(records_in(trial, 0, spec_of(trial)), CONTENT_POINTS);
}

static struct error check(struct trial *trial) {
    return check_rotated(records_in(trial, 0, spec_of(trial)));
}

const struct experiment rotate_experiment = {
    .name = "rotate",
    .question = "Which layout rotates float3 points faster?",
    VARIANTS(variants),
    SERIES(series),
    .cpu_last = 24,
    .plan = plan_update,
    .prepare = prepare,
    .check = check,
};
