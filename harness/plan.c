#include "harness/plan.h"

#include <stdlib.h>

#include "harness/naming.h"

enum { BUFFER_ALIGNMENT = 4096, SMALLEST_POWER = 10, QUICK_SMALL_POWER = 12 };
static const size_t quick_widths[] = {12, 64, 236};

struct planner {
    const struct experiment *experiment;
    const struct selection *selection;
    struct room room;
};

size_t place_buffers(struct trial *trial, unsigned char *arena) {
    size_t used = 0;
    for (struct storage *buffer = trial->buffers; buffer < trial->buffers + TRIAL_BUFFERS;
         buffer++) {
        if (arena)
            buffer->memory = arena + used;
        used += (buffer->bytes + BUFFER_ALIGNMENT - 1) / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT;
    }
    return used;
}

static size_t needed_bytes(struct trial *trial) {
    return place_buffers(trial, NULL) + trial->outside_bytes;
}

void skip_for_memory(struct trial *trial, size_t free_bytes) {
    trial->row.status = "skipped";
    trial->row.note = text_of("needs %zu bytes and %zu are free", needed_bytes(trial), free_bytes);
}

bool variant_is_selected(const struct experiment *experiment, const struct variant *variant,
                         const struct selection *selection) {
    return !selection->filter ||
           regexec(selection->filter, phrase("%s/%s", experiment->name, variant->name).text, 0,
                   NULL, 0) == 0;
}

static void skip_trial(struct trial *trial, const char *reason) {
    trial->row.status = "skipped";
    trial->row.note = reason;
}

static struct error plan_buffers(const struct experiment *experiment, struct trial *trial) {
    TRY(experiment->plan(trial));
    return trial->variant->plan ? trial->variant->plan(trial) : NO_ERROR;
}

static void plan_trial(const struct planner *planner, struct trial *trial) {
    const struct experiment *const experiment = planner->experiment;
    const struct variant *const variant = trial->variant;
    trial->row = row_for(experiment, trial);
    trial->row.status = "ok";
    const struct skip skip =
        variant->skip_reason ? variant->skip_reason(trial->series) : (struct skip){NULL};
    if (skip.reason) {
        skip_trial(trial, skip.reason);
    } else if (experiment->max_n && trial->n > experiment->max_n) {
        skip_trial(
            trial,
            interned(phrase("this experiment allows at most n = %zu", experiment->max_n).text));
    } else {
        const struct error error = plan_buffers(experiment, trial);
        if (error.message) {
            trial->row.status = "failed";
            trial->row.note = interned(error.message);
        } else if (needed_bytes(trial) > planner->room.free_bytes) {
            skip_for_memory(trial, planner->room.free_bytes);
        }
    }
}

static struct test_case plan_case(const struct planner *planner, const struct series *series,
                                  size_t n) {
    const struct experiment *const experiment = planner->experiment;
    struct test_case planned = {.experiment = experiment};
    for (size_t v = 0; v < experiment->variant_count; v++) {
        const struct variant *const variant = &experiment->variants[v];
        struct trial trial = {.variant = variant,
                              .series = series,
                              .n = n,
                              .seed = planner->selection->seed,
                              .place = planner->room.place,
                              .experiment = experiment,
                              .context = experiment->context,
                              .is_asked_for = planner->selection->size_count > 0,
                              .waits = variant->waits};
        if (!variant_is_selected(experiment, variant, planner->selection) ||
            (planner->room.place == ON_HOST && !variant->run_on_cpu) ||
            (variant->applies && !variant->applies(series)))
            continue;
        plan_trial(planner, &trial);
        APPEND(planned.trials, planned.count, trial);
    }
    return planned;
}

static bool is_among(size_t value, const size_t *list, size_t count) {
    while (count > 0 && list[count - 1] != value)
        count--;
    return count > 0;
}

static bool series_is_selected(const struct series *series, const struct selection *selection) {
    if (series->is_for_large_caches)
        return false;
    if (selection->width_count > 0)
        return is_among(series->record_bytes, selection->widths, selection->width_count);
    /* A series that grows is its experiment's main one, whatever its width. */
    return !selection->quick || series->first < series->last || series->headline ||
           (series->has_fixed_sizes && !series->is_a_step) ||
           (!series->is_a_step &&
            is_among(series->record_bytes, quick_widths, COUNT_OF(quick_widths)) &&
            series->offset_bytes == 0);
}

/* The first size at which an experiment's main series is several times a Hopper's L2. It is the
 * same on every card, so that their files join. */
static unsigned quick_large_power(const struct experiment *experiment) {
    const size_t enough_bytes = (size_t)256 << 20;
    size_t widest = 1;
    for (size_t s = 0; s < experiment->series_count; s++) {
        const struct series *const series = &experiment->series[s];
        if (series->first < series->last && series->touched_bytes > widest)
            widest = series->touched_bytes;
    }
    unsigned power = QUICK_SMALL_POWER;
    while (widest << power < enough_bytes)
        power += 2;
    return power;
}

static unsigned last_power(const struct planner *planner, const struct series *series) {
    const unsigned last =
        planner->room.place == ON_HOST ? planner->experiment->cpu_last : series->last;
    const unsigned quick = quick_large_power(planner->experiment);
    return planner->selection->quick && quick < last && !series->has_fixed_sizes ? quick : last;
}

static bool fits(const struct planner *planner, const struct series *series, unsigned power) {
    struct planner roomy = *planner;
    roomy.room.free_bytes = SIZE_MAX;
    const struct test_case planned = plan_case(&roomy, series, (size_t)1 << power);
    bool all_fit = true;
    for (size_t t = 0; t < planned.count; t++)
        all_fit = all_fit && needed_bytes(&planned.trials[t]) <= planner->room.free_bytes;
    free(planned.trials);
    return all_fit;
}

/* The next size down the ladder at which all the experiment's series fit, so that n stays fixed
 * across them; 0 if they fit as they are. */
static unsigned fallback_power(const struct planner *planner) {
    const struct experiment *const experiment = planner->experiment;
    unsigned fallback = 0;
    for (size_t s = 0; s < experiment->series_count; s++) {
        const struct series *const series = &experiment->series[s];
        if (!series_is_selected(series, planner->selection))
            continue;
        const unsigned last = last_power(planner, series);
        unsigned power = fallback && fallback < last ? fallback : last;
        while (power > SMALLEST_POWER && !fits(planner, series, power))
            fallback = power = (power - 1) & ~1U;
    }
    return fallback;
}

static size_t smallest_working_set(const struct planner *planner, const struct series *series,
                                   unsigned power) {
    const struct test_case planned = plan_case(planner, series, (size_t)1 << power);
    size_t smallest = NO_COUNT;
    for (const struct trial *at = planned.trials; at < planned.trials + planned.count; at++)
        smallest = at->row.working_set_bytes < smallest ? at->row.working_set_bytes : smallest;
    free(planned.trials);
    return smallest;
}

static bool can_outgrow_cache(const struct planner *planner, const struct series *series,
                              unsigned power) {
    const size_t bytes = smallest_working_set(planner, series, power);
    return bytes < CACHE_SIZED_BELOW * planner->room.cache_bytes &&
           smallest_working_set(planner, series, power + 1) > bytes;
}

/* How often an experiment's last sizes have to double to outgrow this GPU's cache. A quick run
 * goes by its headlines alone. */
static unsigned further_doublings(const struct planner *planner) {
    enum { MOST_DOUBLINGS = 4 };
    const struct experiment *const experiment = planner->experiment;
    unsigned doublings = 0;
    for (size_t s = 0; s < experiment->series_count && planner->room.place == ON_GPU; s++) {
        const struct series *const series = &experiment->series[s];
        if (!series_is_selected(series, planner->selection) || series->has_fixed_sizes ||
            (planner->selection->quick && !series->headline))
            continue;
        while (doublings < MOST_DOUBLINGS &&
               can_outgrow_cache(planner, series, last_power(planner, series) + doublings))
            doublings++;
    }
    return doublings;
}

static void add_case(struct plan *plan, const struct planner *planner, const struct series *series,
                     size_t n) {
    const struct test_case planned = plan_case(planner, series, n);
    if (planned.count > 0)
        APPEND(plan->cases, plan->count, planned);
}

static void add_ladder(struct plan *plan, const struct planner *planner,
                       const struct series *series, unsigned fallback, unsigned doublings) {
    const unsigned last = last_power(planner, series);
    for (unsigned power = 1; power <= last; power++) {
        const bool on_ladder =
            planner->selection->quick
                ? power == (series->has_fixed_sizes ? series->first : QUICK_SMALL_POWER)
                : power >= series->first && (power - series->first) % 2 == 0;
        if (on_ladder || power == last || power == fallback)
            add_case(plan, planner, series, (size_t)1 << power);
    }
    for (unsigned power = last + 1; power <= last + doublings && fits(planner, series, power);
         power++)
        add_case(plan, planner, series, (size_t)1 << power);
}

/* Whether the series after this one takes its headline, as this one's data fits the cache. */
static bool is_outgrown(const struct planner *planner, const struct series *series) {
    const struct experiment *const experiment = planner->experiment;
    const bool has_stand_in =
        series + 1 < experiment->series + experiment->series_count && series[1].is_for_large_caches;
    return has_stand_in && planner->selection->size_count == 0 &&
           smallest_working_set(planner, series, last_power(planner, series)) <
               CACHE_SIZED_BELOW * planner->room.cache_bytes;
}

static void set_headline(struct plan *plan, size_t first_case, const char *headline) {
    for (struct test_case *at = plan->cases + first_case; at < plan->cases + plan->count; at++)
        for (size_t t = 0; t < at->count; t++)
            at->trials[t].row.headline = headline;
}

void plan_experiment(struct plan *plan, const struct experiment *experiment,
                     const struct selection *selection, struct room room) {
    const struct planner planner = {experiment, selection, room};
    plan->seed = selection->seed;
    const unsigned doublings = selection->size_count ? 0 : further_doublings(&planner);
    const unsigned fallback = selection->size_count ? 0 : fallback_power(&planner);
    for (size_t s = 0; s < experiment->series_count; s++) {
        const struct series *const series = &experiment->series[s];
        const bool is_wanted =
            series->is_for_large_caches
                ? series_is_selected(series - 1, selection) && is_outgrown(&planner, series - 1)
                : series_is_selected(series, selection);
        if (!is_wanted)
            continue;
        const size_t first_case = plan->count;
        if (selection->size_count == 0)
            add_ladder(plan, &planner, series, fallback, doublings);
        for (size_t i = 0; i < selection->size_count; i++)
            add_case(plan, &planner, series, selection->sizes[i]);
        if (series->is_for_large_caches)
            set_headline(plan, first_case, series[-1].headline);
        else if (is_outgrown(&planner, series))
            set_headline(plan, first_case, "");
    }
}
