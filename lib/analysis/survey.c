#include "lib/analysis/survey.h"

#include <stdlib.h>

/* Words change between releases, and a case about a cache between cards. */
static bool are_one_topic(const struct headline *a, const struct headline *b) {
    struct row resized = *row_of_headline(b);
    resized.n = row_of_headline(a)->n;
    return same(resized.experiment, row_of_headline(a)->experiment) &&
           (same(a->words.text, b->words.text) || compare_cases(row_of_headline(a), &resized) == 0);
}

static void add_to_topic(struct survey *survey, const struct headline *headline, size_t run) {
    size_t after_its_experiment = survey->count;
    for (size_t t = 0; t < survey->count; t++) {
        struct topic *const topic = &survey->topics[t];
        if (!topic->of_runs[run] && are_one_topic(topic->first, headline)) {
            topic->of_runs[run] = headline;
            return;
        }
        if (same(experiment_of(topic), row_of_headline(headline)->experiment))
            after_its_experiment = t + 1;
    }
    const struct topic topic = {
        (const struct headline **)allocate(survey->run_count, sizeof(void *)), headline, run};
    topic.of_runs[run] = headline;
    APPEND(survey->topics, survey->count, topic);
    struct topic *const place = &survey->topics[after_its_experiment];
    memmove(place + 1, place, (survey->count - 1 - after_its_experiment) * sizeof topic);
    *place = topic;
}

struct survey take_survey(const struct run *runs, size_t run_count) {
    struct survey survey = {runs, run_count,
                            (struct headlines **)allocate(run_count, sizeof(void *)), NULL, 0};
    for (size_t r = 0; r < run_count; r++) {
        survey.headlines[r] = find_headlines(&runs[r]);
        for (size_t h = 0; h < survey.headlines[r]->count; h++)
            add_to_topic(&survey, &survey.headlines[r]->all[h], r);
    }
    return survey;
}

void free_survey(struct survey *survey) {
    FOR_TOPICS (topic, survey)
        free((void *)topic->of_runs);
    for (size_t r = 0; r < survey->run_count; r++)
        free_headlines(survey->headlines[r]);
    free(survey->topics);
    free((void *)survey->headlines);
}

bool starts_an_experiment(const struct survey *survey, const struct topic *topic) {
    return topic == survey->topics || !same(experiment_of(topic - 1), experiment_of(topic));
}

bool is_a_leading_pair(const struct topic *topic) {
    return has_word("rotate sort", experiment_of(topic)) && *row_of_headline(topic->first)->layout;
}

bool is_a_users(const struct topic *topic) {
    FOR_ENTRIES (at, topic->first->at)
        if (strstr(at->row->baselines, ":code") || same(at->row->note, NOTE_NOT_COMPARED))
            return true;
    return false;
}

struct slices curve_of_all(const struct survey *survey, const struct topic *topic,
                           bool is_along_n) {
    struct slice all = {.axis = is_along_n ? AXIS_N : topic->first->curve.axis};
    for (size_t r = 0; r < survey->run_count; r++) {
        if (!topic->of_runs[r])
            continue;
        const struct slice own = is_along_n ? topic->of_runs[r]->sizes : topic->of_runs[r]->curve;
        FOR_ENTRIES (at, own)
            if (own.axis == all.axis)
                APPEND(all.entries, all.count, (struct entry){at->row, r});
    }
    return as_one_slice(all);
}
