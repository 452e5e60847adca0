#include "tools/report/page/data.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/answers.h"

/* Each distinct value is stored once, and rows refer to it by number. That keeps a page of a dozen
 * runs small. */
struct shared {
    json_t *values;
    json_t *numbers; /* These go by each value's own JSON. */
};

struct data {
    const struct survey *survey;
    struct shared cases;
    struct shared variants;
    struct shared texts;
};

static void append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) != 0)
        die_out_of_memory();
}

static json_t *number_in(struct shared *shared, json_t *value) {
    char *const key = json_dumps(value, JSON_ENCODE_ANY);
    if (!key)
        die_out_of_memory();
    if (!json_object_get(shared->numbers, key)) {
        if (json_object_set_new(shared->numbers, key,
                                json_integer((json_int_t)json_array_size(shared->values))) != 0)
            die_out_of_memory();
        append(shared->values, json_incref(value));
    }
    json_t *const number = json_incref(json_object_get(shared->numbers, key));
    json_decref(value);
    free(key);
    return number;
}

/* A phrase that was cut short may end inside a character. */
static json_t *json_text(const char *text) {
    return json_stringn(text, utf8_prefix(text, strlen(text)));
}

static json_t *json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *json_count(size_t count) {
    return count == NO_COUNT ? json_null() : json_integer((json_int_t)count);
}

static json_t *case_number(struct data *data, const struct row *row) {
    return number_in(&data->cases,
                     json_pack("[ssooooso]", row->experiment, row->workload,
                               json_count(row->record_bytes), json_count(row->touched_bytes),
                               json_count(row->offset_bytes), json_count(row->n), row->cache,
                               json_text(case_phrase(row).text)));
}

static json_t *variant_number(struct data *data, const struct row *row) {
    return number_in(&data->variants,
                     json_pack("[so]", row->variant, json_text(variant_words(row).text)));
}

/* A row's speed-up is over the variant that it answers to, or else over another layout, or else
 * over its first baseline. */
static struct comparison main_comparison(const struct comparisons *found, const struct row *row) {
    struct comparison best = {0};
    int best_claim = 0;
    for (const struct comparison *at = found->all; at < found->all + found->count; at++) {
        const int claim = same(row->answers, at->baseline->variant) ? 3
                          : same(at->differs, "layout")             ? 2
                                                                    : 1;
        if (at->row == row && claim > best_claim) {
            best = *at;
            best_claim = claim;
        }
    }
    return best;
}

static const char *verdict_word(struct interval speedup) {
    const enum verdict verdict = verdict_of(speedup);
    return verdict == VERDICT_FASTER   ? "faster"
           : verdict == VERDICT_SLOWER ? "slower"
           : is_too_noisy(speedup)     ? "noisy"
                                       : "tie";
}

static json_t *json_row(struct data *data, const struct row *row, struct comparison pair) {
    const bool is_ok = row_is_ok(row);
    const struct interval none = {NAN, NAN, NAN};
    const struct interval time = is_ok ? time_of(row) : none;
    json_t *const cells = json_pack(
        "[oooooooo]", case_number(data, row), variant_number(data, row),
        number_in(&data->texts,
                  json_text(is_ok ? row->flags : phrase("%s: %s", row->status, row->note).text)),
        json_number(time.value), json_number(time.low), json_number(time.high),
        json_number(is_resolved(row) ? row->gb_per_s : NAN),
        json_number(is_resolved(row) ? share_of_copy(row) : NAN));
    if (pair.row && has_ratio(&pair)) {
        append(cells, variant_number(data, pair.baseline));
        append(cells, number_in(&data->texts, json_text(verdict_word(pair.speedup))));
        append(cells, json_number(pair.speedup.value));
        append(cells, json_number(pair.speedup.low));
        append(cells, json_number(pair.speedup.high));
    }
    return cells;
}

static json_t *json_run(struct data *data, const struct run *run) {
    struct comparisons found = compare_variants(run);
    json_t *const rows = json_array();
    for (const struct row *row = run->rows; row < run->rows + run->count; row++)
        append(rows, json_row(data, row, main_comparison(&found, row)));
    free_comparisons(&found);
    return json_pack("{sososo}", "name", json_text(run->name), "brief", json_text(run->brief),
                     "rows", rows);
}

/* A view opens with the variants of its first duels. */
static json_t *opening_variants(struct slice one_case, bool is_a_pair) {
    const size_t most = is_a_pair ? 2 : 4;
    struct shared names = {json_array(), json_object()};
    const struct duels duels = all_duels(one_case);
    for (const struct duel *duel = duels.all; duel < duels.all + duels.count; duel++) {
        const struct comparison pair = duel_in(*duel, one_case);
        if (duel->kind == ALIGNED_LAYOUTS || json_array_size(names.values) >= most)
            continue;
        json_decref(number_in(&names, json_text(pair.baseline->variant)));
        json_decref(number_in(&names, json_text(pair.row->variant)));
    }
    json_decref(names.numbers);
    return names.values;
}

static json_t *json_view(struct data *data, struct slice curve, struct slice headline,
                         bool is_a_pair) {
    /* A crossover of two calls shows best as one's speed-up over the other. */
    const struct duels named = named_duels(headline);
    const bool opens_with_speedup = is_a_pair && named.count > 0;
    json_t *const variants = opens_with_speedup ? json_pack("[s]", named.all->variant)
                                                : opening_variants(headline, is_a_pair);
    json_t *const points = json_array();
    FOR_CASES (one, curve)
        append(points,
               json_pack("[ooo]", json_count(one.entries->run), case_number(data, one.entries->row),
                         json_count(place_on(one.entries->row, curve.axis))));
    const struct row first = *headline.entries->row;
    bool has_other_sizes = false;
    FOR_ENTRIES (at, curve)
        has_other_sizes = has_other_sizes || (curve.axis != AXIS_N && at->row->n != first.n);
    const struct phrase words = phrase("%s%s", case_words(&first, curve.axis).text,
                                       has_other_sizes ? " or a case's own largest" : "");
    const struct phrase family = curve.axis == AXIS_SETTING ? family_of(&first) : phrase("%s", "");
    return json_pack(
        "{sssosososbso}", "experiment", first.experiment, "title",
        json_text(phrase("%s%s%s", family.text, *family.text && *words.text ? ": " : "", words.text)
                      .text),
        "axis", json_text(axis_words(&first, curve.axis).text), "variants", variants,
        "opensWithSpeedup", opens_with_speedup, "points", points);
}

static void add_view(json_t *views, json_t *view) {
    for (size_t v = 0; v < json_array_size(views); v++)
        if (json_equal(json_object_get(json_array_get(views, v), "points"),
                       json_object_get(view, "points"))) {
            json_decref(view);
            return;
        }
    append(views, view);
}

/* Each headline has a view along its own curve, and one along n. */
static json_t *json_views(struct data *data) {
    json_t *const views = json_array();
    FOR_TOPICS (topic, data->survey)
        for (int pass = 0; pass < 2; pass++) {
            const bool is_along_n = is_a_leading_pair(topic) ? pass == 0 : pass == 1;
            struct slices curve = curve_of_all(data->survey, topic, is_along_n);
            if (pass == 0 || curve.all->points > 1)
                add_view(views, json_view(data, *curve.all, topic->first->at,
                                          pass == 0 && is_a_leading_pair(topic)));
            free_slices(&curve);
        }
    return views;
}

void put_data(FILE *out, const struct survey *survey) {
    struct data data = {survey,
                        {json_array(), json_object()},
                        {json_array(), json_object()},
                        {json_array(), json_object()}};
    json_t *const runs = json_array();
    for (size_t r = 0; r < survey->run_count; r++)
        append(runs, json_run(&data, &survey->runs[r]));
    json_t *const whole =
        json_pack("{sososososo}", "runs", runs, "views", json_views(&data), "cases",
                  data.cases.values, "variants", data.variants.values, "texts", data.texts.values);
    char *const text = json_dumps(whole, JSON_COMPACT | JSON_REAL_PRECISION(6));
    if (!text)
        die_out_of_memory();
    fputs("<script id=data type=application/json>", out);
    /* Without a '<', no label can end the element. */
    for (const char *at = text; *at; at++)
        if (*at == '<')
            fputs("\\u003c", out);
        else
            fputc(*at, out);
    fputs("</script>\n", out);
    free(text);
    json_decref(whole);
    json_decref(data.cases.numbers);
    json_decref(data.variants.numbers);
    json_decref(data.texts.numbers);
}
