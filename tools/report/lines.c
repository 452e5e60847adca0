#include "tools/report/lines.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/labels.h"
#include "lib/analysis/prose/number_format.h"
#include "tools/report/scales.h"

/* In pixels, but for the letters. */
enum {
    PANEL_HEIGHT = 300,
    ABOVE = 32,
    BELOW = 50,
    BEFORE = 58,
    LABEL_LETTERS = 15,
    PANELS_ACROSS = 2
};

struct panel *add_panel(struct lines *lines, size_t run, const char *kernels) {
    APPEND(lines->panels, lines->count, (struct panel){.run = run, .kernels = kernels});
    return &lines->panels[lines->count - 1];
}

void add_point(struct panel *panel, struct phrase label, const struct row *row,
               struct line_point point) {
    struct line *line = panel->lines;
    while (line < panel->lines + panel->count && !same(line->label.text, label.text))
        line++;
    if (line == panel->lines + MOST_LINES || point.x == NO_COUNT)
        return;
    panel->count += line == panel->lines + panel->count;
    line->label = label;
    line->row = row;
    if (!(point.y.low > 0 && isfinite(point.y.high)))
        point.y = (struct interval){NAN, NAN, NAN};
    APPEND(line->points, line->count, point);
}

static int kernel_of(const struct row *row) {
    return same(row->tuning, "plain")   ? 0
           : same(row->tuning, "tuned") ? 1
           : same(row->api, "cub")      ? 3
                                        : 2;
}

/* An experiment's variants that would look alike get shades, in the order of the file. */
static double lightness_of(const struct run *run, const struct row *own) {
    static const double shades[] = {0, -0.5, 0.4, -0.75, 0.2, -0.25};
    const char *earlier[COUNT_OF(shades)];
    size_t count = 0;
    for (const struct row *row = run->rows; row <= own && count < COUNT_OF(shades); row++) {
        if (!same(row->experiment, own->experiment) || ink_of(row) != ink_of(own) ||
            kernel_of(row) != kernel_of(own) || row->tile != own->tile)
            continue;
        if (same(row->variant, own->variant))
            break;
        size_t seen = 0;
        while (seen < count && !same(earlier[seen], row->variant))
            seen++;
        if (seen == count)
            earlier[count++] = row->variant;
    }
    return shades[count % COUNT_OF(shades)];
}

struct drawing {
    struct sheet sheet;
    const struct lines *lines;
    struct scales scales;
    size_t panel_count, line_count, gap_count;
};

/* A line that has most of the places is missing those that it lacks. Others are just sparse. */
static void write_points(struct drawing *drawing, const struct line *line) {
    const struct scales *const scales = &drawing->scales;
    const struct line_point *next = line->points, *const end = next + line->count;
    for (const size_t *x = scales->xs; x < scales->xs + scales->count && next < end; x++) {
        const bool is_there = next->x == *x;
        const struct interval y = is_there ? next->y : (struct interval){NAN, NAN, NAN};
        while (next < end && next->x <= *x)
            next++;
        if (!is_there && (next == line->points || 3 * line->count < 2 * scales->count))
            continue;
        fprintf(drawing->sheet.data.out, "%zu %g %g %g\n", *x, y.value, y.low, y.high);
        if (isnan(y.value)) {
            set_number(&drawing->sheet, "gap", ++drawing->gap_count, (double)*x);
            set_number(&drawing->sheet, "gap_panel", drawing->gap_count,
                       (double)drawing->panel_count);
        }
    }
    fputs("\n\n", drawing->sheet.data.out);
}

struct label {
    char *text;
    double middle, height;
    size_t number;
};

static int from_the_top(const void *left, const void *right) {
    const struct label *const a = left, *const b = right;
    return a->middle != b->middle ? (a->middle > b->middle) - (a->middle < b->middle)
                                  : compare_counts(a->number, b->number);
}

/* Each stays as near to its line's end as the others allow. */
static void write_labels(const struct sheet *sheet, struct label *labels, size_t count, double top,
                         double bottom) {
    qsort(labels, count, sizeof *labels, from_the_top);
    for (size_t i = 0; i < count; top = labels[i].middle + labels[i].height / 2, i++)
        labels[i].middle = fmax(labels[i].middle, top + labels[i].height / 2);
    for (size_t i = count; i-- > 0; bottom = labels[i].middle - labels[i].height / 2) {
        labels[i].middle = fmin(labels[i].middle, bottom - labels[i].height / 2);
        set_text(sheet, "line", labels[i].number, labels[i].text);
        set_number(sheet, "label_top", labels[i].number,
                   labels[i].middle - (labels[i].height - LINE_HEIGHT) / 2);
        free(labels[i].text);
    }
}

static void write_panel(struct drawing *drawing, const struct run *run, const struct panel *panel,
                        double top, double bottom) {
    static const char *const quantities[] = {"useful GB/s", "time", "speed-up"};
    const struct sheet *const sheet = &drawing->sheet;
    const size_t p = drawing->panel_count;
    struct label labels[MOST_LINES];
    set_number(sheet, "first", p, (double)drawing->line_count + 1);
    for (size_t l = 0; l < panel->count; l++) {
        const struct line *const line = &panel->lines[l];
        const size_t number = ++drawing->line_count;
        write_points(drawing, line);
        set_number(sheet, "ink", number, panel->has_one_layout ? (double)l : ink_of(line->row));
        set_number(sheet, "lightness", number,
                   panel->has_one_layout ? 0 : lightness_of(run, line->row));
        set_number(sheet, "kernel", number, kernel_of(line->row));
        double height = 0;
        for (size_t i = 0; i < line->count; i++)
            height = isnan(line->points[i].y.value)
                         ? height
                         : height_of(&drawing->scales, line->points[i].y.value);
        char *const text = wrapped(line->label.text, LABEL_LETTERS);
        labels[l] = (struct label){text, bottom - height * (bottom - top),
                                   (double)extent_of(text).lines * (LINE_HEIGHT + 2.5), number};
    }
    set_number(sheet, "last", p, (double)drawing->line_count);
    write_labels(sheet, labels, panel->count, top - LINE_HEIGHT / 2.0, bottom + LINE_HEIGHT);

    const struct row *const row = panel->lines->row;
    const double level = level_of(drawing->lines, panel);
    const bool has_cache = drawing->lines->axis == AXIS_N && row->l2_bytes != NO_COUNT &&
                           row->working_set_bytes != NO_COUNT;
    set_text(sheet, "panel", p,
             phrase("%.40s%s: %s", run->brief,
                    panel->kernels ? phrase(", %s kernels", panel->kernels).text : "",
                    quantities[drawing->lines->quantity])
                 .text);
    set_number(sheet, "level", p, level);
    set_text(sheet, "level_label", p, drawing->lines->quantity == QUANTITY_RATE ? "a copy" : "");
    set_number(sheet, "cache", p,
               has_cache ? (double)row->n * (double)row->l2_bytes / (double)row->working_set_bytes
                         : NAN);
}

/* Also drops the panels that have no line. */
static size_t widest_label(struct lines *lines) {
    size_t widest = 0, kept = 0;
    for (size_t p = 0; p < lines->count; p++) {
        for (size_t l = 0; l < lines->panels[p].count; l++) {
            char *const text = wrapped(lines->panels[p].lines[l].label.text, LABEL_LETTERS);
            widest = extent_of(text).width > widest ? extent_of(text).width : widest;
            free(text);
        }
        lines->panels[kept] = lines->panels[p];
        kept += lines->panels[p].count > 0;
    }
    lines->count = kept;
    return widest;
}

bool draw_lines(struct gallery *gallery, struct figure figure, struct lines *lines) {
    const double plot_width = fmax(120, PANEL_WIDTH - BEFORE - 2 * MARGIN -
                                            (double)widest_label(lines) * letter_width * 1.04);
    struct drawing drawing = {.lines = lines, .scales = find_scales(lines)};
    const size_t across = gallery->for_page || lines->count == 1 ? 1 : PANELS_ACROSS;
    if (drawing.scales.count > 0) {
        drawing.sheet = start_figure(gallery, figure, (double)across * PANEL_WIDTH);
        const struct sheet *const sheet = &drawing.sheet;
        write_scales(sheet, lines, &drawing.scales, plot_width);
        double top = sheet->top - PANEL_HEIGHT;
        for (size_t p = 0; p < lines->count; p++) {
            const double left = (double)(p % across) * PANEL_WIDTH + BEFORE;
            top += p % across ? 0 : PANEL_HEIGHT;
            set_number(sheet, "left", ++drawing.panel_count, left);
            set_number(sheet, "right", p + 1, left + plot_width);
            set_number(sheet, "top", p + 1, top + ABOVE);
            set_number(sheet, "bottom", p + 1, top + PANEL_HEIGHT - BELOW);
            write_panel(&drawing, &gallery->runs->all[lines->panels[p].run], &lines->panels[p],
                        top + ABOVE, top + PANEL_HEIGHT - BELOW);
        }
        set_number(sheet, "panels", 0, (double)lines->count);
        set_number(sheet, "gaps", 0, (double)drawing.gap_count);
        finish_figure(&drawing.sheet, FIGURE_LINES,
                      top + PANEL_HEIGHT + (drawing.gap_count ? LINE_HEIGHT + 4 : 0));
    }
    for (size_t p = 0; p < lines->count; p++)
        for (size_t l = 0; l < lines->panels[p].count; l++)
            free(lines->panels[p].lines[l].points);
    free(lines->panels);
    free(drawing.scales.xs);
    return drawing.scales.count > 0;
}
