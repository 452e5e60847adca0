#include "harness/naming.h"

#include <stdlib.h>

static const char *const layouts[] = {
    [LAYOUT_AOS] = "aos",     [LAYOUT_AOS_PADDED] = "aos-padded", [LAYOUT_SOA] = "soa",
    [LAYOUT_AOSOA] = "aosoa", [LAYOUT_SPLIT] = "split",           [LAYOUT_UNKNOWN] = ""};
static const char *const apis[] = {[API_CUDA] = "cuda", [API_THRUST] = "thrust", [API_CUB] = "cub"};
static const char *const tunings[] = {[PLAIN] = "plain", [TUNED] = "tuned", [LIBRARY] = "library"};
static const char *const orders[] = {[ORDER_SEQUENTIAL] = ORDER_IS_SEQUENTIAL,
                                     [ORDER_LOCAL] = ORDER_IS_LOCAL,
                                     [ORDER_RANDOM] = ORDER_IS_RANDOM};
static const char *const differences[] = {[BY_LAYOUT] = "layout",
                                          [BY_ALIGNMENT] = "alignment",
                                          [BY_ACCESS] = "access",
                                          [BY_ALGORITHM] = "algorithm",
                                          [BY_KEY_WIDTH] = "key-width",
                                          [BY_ALLOCATION] = "allocation",
                                          [BY_LIBRARY] = "library",
                                          [BY_PLACEMENT] = "placement",
                                          [BY_PATTERN] = "pattern",
                                          [BY_SEVERAL] = "several",
                                          [BY_CODE] = "code"};

const char *baselines_of(const struct experiment *experiment, const struct variant *variant) {
    char *list = NULL;
    for (size_t b = 0; b < MOST_BASELINES && variant->baselines[b].differs; b++)
        extend(&list, "%s%s:%s", list ? " " : "",
               experiment->variants[variant->baselines[b].variant].name,
               differences[variant->baselines[b].differs]);
    const char *const lasting = interned(list ? list : "");
    free(list);
    return lasting;
}

struct row row_for(const struct experiment *experiment, const struct trial *trial) {
    const struct variant *const variant = trial->variant;
    const struct series *const series = trial->series;
    struct row row = unknown_row();
    row.experiment = experiment->name;
    row.question = experiment->question;
    row.workload = series->workload;
    row.kind = experiment->kind ? experiment->kind : "";
    row.varies = series->varies ? series->varies : "";
    row.order = orders[series->order];
    row.headline = series->headline ? series->headline : "";
    row.record_bytes = series->record_bytes;
    row.touched_bytes = series->touched_bytes;
    row.offset_bytes = series->offset_bytes;
    row.n = trial->n;
    row.cache = series->is_warm ? "warm" : "";
    row.variant = variant->name;
    row.title = variant->title ? variant->title : "";
    row.layout = layouts[variant->layout];
    row.tile = variant->tile ? variant->tile : 1;
    row.api = trial->place == ON_HOST && variant->api == API_CUDA ? "openmp" : apis[variant->api];
    row.tuning = tunings[variant->tuning];
    row.timing = trial->place == ON_HOST || variant->waits ? TIMING_HOST : TIMING_DEVICE;
    row.role = variant->is_control && variant->is_control(series) ? ROLE_CONTROL : ROLE_SUBJECT;
    row.baselines = baselines_of(experiment, variant);
    for (size_t b = 0; b < MOST_BASELINES; b++)
        if (variant->baselines[b].answers)
            row.answers = experiment->variants[variant->baselines[b].variant].name;
    return row;
}
