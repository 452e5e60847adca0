#include "kernels/rotate.h"

#include "bench/update.h"

/* clang-format off */
static const struct variant variants[] = {
    {"aos-thrust", "aos", 1, "thrust", "library", "aos-plain:library", HAS_CPU, THRUST},
    {"soa-thrust", "soa", 1, "thrust", "library", "aos-thrust:layout", HAS_CPU, THRUST},
    {"aos-plain", "aos", 1, "cuda", "plain", "", HAS_CPU, PLAIN},
    {"soa-plain", "soa", 1, "cuda", "plain", "aos-plain:layout", HAS_CPU, PLAIN},
    {"aos-padded-plain", "aos-padded", 1, "cuda", "plain", "aos-plain:alignment", 0, PLAIN},
    {"aosoa-plain", "aosoa", 32, "cuda", "plain", "aos-plain:layout", 0, PLAIN},
    {"aos-tuned", "aos", 1, "cuda", "tuned", "aos-plain:access", 0, TUNED},
    {"soa-tuned", "soa", 1, "cuda", "tuned", "soa-plain:access aos-tuned:layout", 0, TUNED},
    {"aosoa-tuned", "aosoa", 32, "cuda", "tuned", "aosoa-plain:access aos-tuned:layout", 0, TUNED},
};
/* clang-format on */

static const struct series series[] = {{"sequential", 12, 12, 0, 10, 29}};

static const char *prepare(struct trial *trial) {
    return fill_records(records_in(trial, 0, sweep_of(trial)), CONTENT_POINTS);
}

static const char *run(struct trial *trial) {
    static const char *(*const kernels[][OTHER_METHODS])(enum sweep_kind, float *, size_t) = {
        [ON_GPU] = {[PLAIN] = rotate_plain, [TUNED] = rotate_tuned, [THRUST] = rotate_thrust},
        [ON_HOST] = {[PLAIN] = host_rotate_plain, [THRUST] = host_rotate_thrust}};
    return kernels[trial->place][trial->variant->method](
        sweep_of(trial).kind, (float *)trial->buffers[0].memory, trial->n);
}

static const char *check(struct trial *trial) {
    return check_rotated(records_in(trial, 0, sweep_of(trial)));
}

const struct experiment rotate_experiment = {
    .name = "rotate",
    .question = "Does rotating float3 points run faster as SoA than as AoS?",
    VARIANTS(variants),
    SERIES(series),
    .cpu_last = 24,
    .plan = plan_update,
    .prepare = prepare,
    .run = run,
    .check = check,
};
