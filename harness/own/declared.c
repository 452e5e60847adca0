#include "harness/own/declared.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "harness/instruments.h"
#include "harness/own/steps.h"
#include "lib/base/text.h"

enum { FIRST_POWER = 10, LAST_POWER = 26, LONGEST_NAME = 60, LONGEST_QUESTION = 200 };
static const size_t most_useful_bytes = (size_t)4 << 30;

struct declaration {
    const coalesce_experiment *experiment;
    const char *setting;
    const unsigned *values;
    size_t value_count;
    size_t smallest;
    size_t largest; /* This is 0 unless sizes were given. */
};

static struct declaration *declarations;
static size_t declaration_count;

/* The macros' constructors may run in any order. */
static struct declaration *declaration_of(const coalesce_experiment *experiment) {
    for (size_t d = 0; d < declaration_count; d++)
        if (declarations[d].experiment == experiment)
            return &declarations[d];
    APPEND(declarations, declaration_count, (struct declaration){.experiment = experiment});
    return &declarations[declaration_count - 1];
}

void coalesce_add_experiment(const coalesce_experiment *experiment, coalesce_build build) {
    declaration_of(experiment);
    set_measured_build(build);
}

void coalesce_add_setting(const coalesce_experiment *experiment, const char *name,
                          const unsigned *values, size_t count) {
    for (size_t v = 0; v < count; v++)
        for (size_t earlier = 0; earlier < v; earlier++)
            if (values[earlier] == values[v])
                die(EXIT_BAD_INPUT, "COALESCE_SETTING of %s has %u twice", experiment->name,
                    values[v]);
    struct declaration *const declaration = declaration_of(experiment);
    declaration->setting = name;
    declaration->values = values;
    declaration->value_count = count;
}

static bool is_power_of_two(size_t n) {
    return n >= 2 && (n & (n - 1)) == 0;
}

void coalesce_add_sizes(const coalesce_experiment *experiment, size_t smallest, size_t largest) {
    if (!is_power_of_two(smallest) || !is_power_of_two(largest) || smallest > largest)
        die(EXIT_BAD_INPUT,
            "COALESCE_SIZES of %s takes two powers of two, the smaller first; --n takes any size",
            experiment->name);
    struct declaration *const declaration = declaration_of(experiment);
    declaration->smallest = smallest;
    declaration->largest = largest;
}

/* Takes the next name from a list such as "plain, tiled<16, 16>, mine::fast". A CSV's `baselines`
 * give a meaning to spaces and colons, so those names become tiled<16,16> and mine.fast. */
static const char *take_name(const char **list) {
    char *name = text_of("%s", "");
    const char *at = *list;
    for (int depth = 0; *at && (*at != ',' || depth > 0); at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (*at == ':' && at[1] == ':')
            extend(&name, ".");
        else if (!isspace((unsigned char)*at) && !strchr(":&", *at))
            extend(&name, "%c", *at);
    }
    *list = *at ? at + 1 : at;
    return name;
}

static struct variant *variants_of(const coalesce_experiment *given) {
    struct variant *const variants = allocate(given->variant_count, sizeof *variants);
    const char *names = given->variant_names;
    for (size_t v = 0; v < given->variant_count; v++) {
        const char *const name = take_name(&names);
        if (!*name || strlen(name) > LONGEST_NAME || !given->variants[v])
            die(EXIT_BAD_INPUT,
                "variant %zu of %s has to be a function with a name of up to %d "
                "characters, written out in COALESCE_EXPERIMENT",
                v + 1, given->name, LONGEST_NAME);
        for (size_t earlier = 0; earlier < v; earlier++)
            if (same(variants[earlier].name, name))
                die(EXIT_BAD_INPUT, "%s has the variant %s twice", given->name, name);
        variants[v] = (struct variant){
            .name = name, .title = name, .layout = LAYOUT_UNKNOWN, .function = given->variants[v]};
        if (v > 0)
            variants[v].baselines[0] = (struct baseline)ANSWER_AGAINST(0, BY_CODE);
    }
    return variants;
}

static struct series ladder_of(const struct declaration *declaration) {
    const size_t useful_bytes = declaration->experiment->useful_bytes;
    struct series series = {.workload = "sequential",
                            .record_bytes = (unsigned)useful_bytes,
                            .touched_bytes = (unsigned)useful_bytes,
                            .first = FIRST_POWER,
                            .last = LAST_POWER};
    if (declaration->largest) {
        series.first = (unsigned)__builtin_ctzl(declaration->smallest);
        series.last = (unsigned)__builtin_ctzl(declaration->largest);
        series.has_fixed_sizes = true;
        return series;
    }
    while (series.last > series.first && useful_bytes << series.last > most_useful_bytes)
        series.last -= 2;
    return series;
}

static const struct experiment *experiment_of(const struct declaration *declaration) {
    const coalesce_experiment *const given = declaration->experiment;
    if (given->useful_bytes == 0 || given->useful_bytes > UINT_MAX)
        die(EXIT_BAD_INPUT, "%s needs the bytes that one record has read and written, from 1 on",
            given->name);
    if (!given->question || !is_one_line(given->question) ||
        strlen(given->question) > LONGEST_QUESTION)
        die(EXIT_BAD_INPUT, "the question of %s has to be one line of UTF-8, of up to %d bytes",
            given->name, LONGEST_QUESTION);

    const size_t count = declaration->setting ? declaration->value_count : 1;
    struct series *const series = allocate(count, sizeof *series);
    for (size_t s = 0; s < count; s++) {
        series[s] = ladder_of(declaration);
        if (!declaration->setting)
            continue;
        series[s].setting = declaration->values[s];
        series[s].workload = text_of("%s=%u", declaration->setting, series[s].setting);
        series[s].varies = declaration->setting;
    }
    struct experiment *const experiment = allocate(1, sizeof *experiment);
    *experiment = (struct experiment){.name = given->name,
                                      .question = given->question,
                                      .variants = variants_of(given),
                                      .variant_count = given->variant_count,
                                      .series = series,
                                      .series_count = count,
                                      .plan = plan_function,
                                      FUNCTION_STEPS};
    return experiment;
}

struct suite declared_suite(void) {
    if (declaration_count == 0)
        die(EXIT_BAD_INPUT, "there is nothing to measure: end your file with COALESCE_EXPERIMENT");
    const struct experiment **const experiments = allocate(declaration_count, sizeof(void *));
    for (size_t d = 0; d < declaration_count; d++) {
        experiments[d] = experiment_of(&declarations[d]);
        for (size_t earlier = 0; earlier < d; earlier++)
            if (same(experiments[earlier]->name, experiments[d]->name))
                die(EXIT_BAD_INPUT, "two experiments are called %s", experiments[d]->name);
    }
    return (struct suite){experiments, declaration_count, .is_users = true};
}
