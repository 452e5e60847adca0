/* Only this part of a report knows experiments by name: those of the releases up to 1.2, whose
 * files lack columns and cannot change. */
#include "tools/report/upgrade.h"

#include "lib/analysis/slices.h"

static bool waited_for_the_host(const struct row *row) {
    const bool is_thrust = same(row->api, "thrust");
    if (same(row->experiment, "reduce"))
        return is_thrust || has_word("cub-allocating cub-reused", row->variant);
    return !*row->compute_capability || has_word("swap transfer", row->experiment) ||
           (is_thrust && has_word("sort sort-wide compact", row->experiment));
}

static bool reads_far_neighbours(const struct row *row) {
    const size_t widest_local_reach = 4096;
    return same(family_of(row).text, "reach") && place_on(row, AXIS_SETTING) > widest_local_reach;
}

static const char *order_of(const struct row *row) {
    if (has_word("random random-cells", family_of(row).text) || reads_far_neighbours(row))
        return ORDER_IS_RANDOM;
    return has_word("local reach", family_of(row).text) ? ORDER_IS_LOCAL : ORDER_IS_SEQUENTIAL;
}

static const char *via_of(const struct row *row) {
    if (same(row->variant, "soa-via-aos"))
        return "AoS";
    return reads_far_neighbours(row) && same(row->tuning, "tuned") &&
                   !same(row->layout, "aos-padded")
               ? "float4"
               : "";
}

static const char *varied_in(const struct row *row) {
    static const char *const settings[][2] = {{"fma", "multiply-adds per field"},
                                              {"reach", "reach of the neighbours (records)"},
                                              {"sorted-cells", "cells"},
                                              {"random-cells", "cells"},
                                              {"keep", "records kept (%)"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (same(family_of(row).text, settings[i][0]))
            return settings[i][1];
    return "";
}

static bool is_control(const struct row *row) {
    const struct phrase name = phrase("%s/%s", row->experiment, row->variant);
    if (same(name.text, "matrix/tuned"))
        return same(family_of(row).text, "block-width");
    return has_word(
        "access/ideal-plain access/tuned banks/broadcast-plain banks/padded chunk/tuned",
        name.text);
}

static const char *kind_of(const struct row *row) {
    return has_word("sort sort-wide comparator", row->experiment) ? KIND_IS_SORTING
           : same(row->experiment, "deposit")                     ? KIND_IS_ATOMICS
           : same(row->experiment, "banks")                       ? KIND_IS_CACHED
                                                                  : "";
}

void upgrade_row(struct row *row) {
    if (!*row->kind)
        row->kind = kind_of(row);
    if (!*row->role)
        row->role = is_control(row) ? ROLE_CONTROL : ROLE_SUBJECT;
    if (!*row->varies)
        row->varies = varied_in(row);
    if (!*row->timing)
        row->timing = waited_for_the_host(row) ? TIMING_HOST : TIMING_DEVICE;
    if (!*row->order) { /* the two columns came together, and an empty `via` is a value */
        row->order = order_of(row);
        row->via = via_of(row);
    }
}
