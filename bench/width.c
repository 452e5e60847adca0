#include "bench/update.h"

#define TILE_VARIANT(tile)                                                                         \
    { "aosoa" #tile "-plain", "aosoa", tile, "cuda", "plain", "aosoa-plain:layout", 0, PLAIN }

static const struct variant variants[] = {
    RECORD_VARIANTS,
    {"aos-thrust", "aos", 1, "thrust", "library", "aos-tuned:library", 0, THRUST},
    {"aos-cub", "aos", 1, "cub", "library", "aos-tuned:library", 0, CUB},
    TILE_VARIANT(2),
    TILE_VARIANT(4),
    TILE_VARIANT(8),
    TILE_VARIANT(16),
    TILE_VARIANT(64),
    TILE_VARIANT(128),
    TILE_VARIANT(256),
};

static const struct series series[] = {WIDTH_SERIES("sequential", WHOLE, 25)};

static bool applies(const struct trial *trial) {
    const unsigned tile = trial->variant->tile;
    return tile == 1 || tile == WARP_LANES || trial->series->record_bytes == 64;
}

const struct experiment width_experiment = {
    .name = "width",
    .question = "When every field is used, how wide can a struct get before AoS falls behind?",
    VARIANTS(variants),
    SERIES(series),
    .applies = applies,
    UPDATE_HOOKS,
};
