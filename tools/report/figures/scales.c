#include "tools/report/figures/scales.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/labels.h"
#include "lib/analysis/prose/number_format.h"

double level_of(const struct lines *lines, const struct panel *panel) {
    const struct row *const row = panel->lines->row;
    if (lines->quantity == QUANTITY_RATIO)
        return 1;
    return lines->quantity == QUANTITY_RATE && panel->differ != IN_RUN &&
                   row->working_set_bytes != NO_COUNT
               ? row->copy_gb_per_s
               : NAN;
}

struct scales find_scales(const struct lines *lines) {
    struct scales scales = {
        .y_low = NAN, .y_high = NAN, .y_is_logarithmic = lines->quantity != QUANTITY_RATE};
    size_t found = 0;
    double level = NAN;
    for (const struct panel *panel = lines->panels; panel < lines->panels + lines->count; panel++)
        for (const struct line *line = panel->lines; line < panel->lines + panel->count; line++)
            for (size_t i = 0; i < line->count; i++) {
                APPEND(scales.xs, found, line->points[i].x);
                scales.y_low = fmin(scales.y_low, line->points[i].y.value);
                scales.y_high = fmax(scales.y_high, line->points[i].y.value);
                level = fmax(level, level_of(lines, panel));
            }
    if (isnan(scales.y_high) || !scales.xs)
        return scales;
    qsort(scales.xs, found, sizeof *scales.xs, rising_counts);
    for (size_t i = 0; i < found; i++)
        if (i == 0 || scales.xs[i] != scales.xs[scales.count - 1])
            scales.xs[scales.count++] = scales.xs[i];
    if (scales.y_is_logarithmic) {
        scales.y_low = fmin(scales.y_low, level) / 1.25;
        scales.y_high = fmax(scales.y_high, level) * 1.25;
    } else { /* a copy's rate far above the lines would flatten them */
        scales.y_low = 0;
        scales.y_high =
            1.14 * (scales.y_high > level / 3 ? fmax(scales.y_high, level) : scales.y_high);
    }
    return scales;
}

double height_of(const struct scales *scales, double y) {
    return scales->y_is_logarithmic ? log(y / scales->y_low) / log(scales->y_high / scales->y_low)
                                    : y / scales->y_high;
}

static struct phrase power_of_two(int exponent) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    return phrase("2%s%s", exponent > 9 ? raised[exponent / 10] : "", raised[exponent % 10]);
}

static void write_x_scale(const struct sheet *sheet, enum axis axis, const struct scales *scales,
                          double plot_width) {
    const double first = (double)scales->xs[0], last = (double)scales->xs[scales->count - 1];
    const size_t median = scales->xs[scales->count / 2];
    const bool is_logarithmic =
        first > 0 && (axis != AXIS_SETTING || 3 * (double)median < first + last);
    const double low = is_logarithmic ? log2(first) : first,
                 span = fmax(1, (is_logarithmic ? log2(last) : last) - low);
    set_number(sheet, "x_is_logarithmic", 0, is_logarithmic);
    set_number(sheet, "x_low", 0, is_logarithmic ? exp2(low - span / 30) : low - span / 30);
    set_number(sheet, "x_high", 0, is_logarithmic ? last * exp2(span / 60) : last + span / 60);
    size_t ticks = 0;
    double taken_from = INFINITY;
    for (size_t i = scales->count; i-- > 0;) {
        const size_t x = scales->xs[i];
        const bool as_power = (x > 1024 || axis == AXIS_N) && (x & (x - 1)) == 0;
        const struct phrase label = as_power ? power_of_two(__builtin_ctzl(x)) : phrase("%zu", x);
        const double middle =
            ((is_logarithmic ? log2((double)x) : (double)x) - low) / span * plot_width;
        const double half = (as_power ? 3 : (double)strlen(label.text)) * letter_width * 0.6 + 2;
        const bool hides_a_rounder = i > 0 && x > 8 && x % 2 && scales->xs[i - 1] == x - 1;
        const bool has_room = middle + half < taken_from && !hides_a_rounder;
        taken_from = has_room ? middle - half : taken_from;
        set_number(sheet, "x_tick", ++ticks, (double)x);
        set_text(sheet, "x_tick_label", ticks, has_room ? label.text : "");
    }
    set_number(sheet, "x_ticks", 0, (double)ticks);
}

static struct phrase y_label(enum quantity quantity, double y) {
    if (quantity == QUANTITY_RATIO)
        return y < 1 ? phrase("1/%.3g", 1 / y) : phrase("%.3g×", y);
    return y < 1 ? phrase("%.3g µs", y * 1e3) : phrase("%.4g ms", y);
}

/* gnuplot chooses those of a rate. */
static void write_y_ticks(const struct sheet *sheet, enum quantity quantity,
                          const struct scales *scales) {
    static const double steps[] = {1, 2, 5, 1.5, 3, 1.2};
    const double decades = log10(scales->y_high / scales->y_low);
    const size_t a_decade = decades > 2.5 ? 1 : decades > 0.9 ? 3 : COUNT_OF(steps);
    size_t ticks = 0;
    for (int power = -9; power <= 9 && scales->y_is_logarithmic; power++)
        for (size_t s = 0; s < a_decade; s++) {
            const double y = quantity == QUANTITY_RATIO && power < 0 ? pow(10, power + 1) / steps[s]
                                                                     : pow(10, power) * steps[s];
            if (y >= scales->y_low && y <= scales->y_high) {
                set_number(sheet, "y_tick", ++ticks, y);
                set_text(sheet, "y_tick_label", ticks, y_label(quantity, y).text);
            }
        }
    set_number(sheet, "y_ticks", 0, (double)ticks);
}

void write_scales(const struct sheet *sheet, const struct lines *lines, const struct scales *scales,
                  double plot_width) {
    set_text(sheet, "x_label", 0, axis_words(lines->panels->lines->row, lines->axis).text);
    write_x_scale(sheet, lines->axis, scales, plot_width);
    set_number(sheet, "y_is_logarithmic", 0, scales->y_is_logarithmic);
    set_number(sheet, "y_low", 0, scales->y_low);
    set_number(sheet, "y_high", 0, scales->y_high);
    write_y_ticks(sheet, lines->quantity, scales);
}
