#include "bench/update.h"

static const struct variant variants[] = {
    RECORD_VARIANTS,
    {"split-plain", "split", 1, "cuda", "plain", "aos-plain:layout", 0, PLAIN},
    {"split-tuned", "split", 1, "cuda", "tuned", "split-plain:access aos-tuned:layout", 0, TUNED},
};

static const struct series series[] = {
    {"sequential", 64, 4, 0, 26, 26},  {"sequential", 64, 8, 0, 26, 26},
    {"sequential", 64, 16, 0, 10, 26}, {"sequential", 64, 32, 0, 26, 26},
    {"sequential", 64, 64, 0, 26, 26},
};

const struct experiment fields_experiment = {
    .name = "fields",
    .question = "How many of its 16 fields must a kernel use before AoS catches up?",
    VARIANTS(variants),
    SERIES(series),
    UPDATE_HOOKS,
};
