#include "tools/report/figures/lines.h"

#include <math.h>
#include <stdlib.h>

#include "lib/analysis/prose/labels.h"
#include "lib/analysis/prose/number_format.h"
#include "tools/report/figures/scales.h"

/* These are in pixels, but for the letters. */
enum {
    PLOT_HEIGHT = 240,
    ABOVE = 32,
    BELOW = 50,
    BEFORE = 62,
    LEADER = 22,
    LABEL_LETTERS = 20,
    PANELS_ACROSS = 2
};
static const double label_line_height = LINE_HEIGHT + 2.5;

struct panel *add_panel(struct lines *lines, struct phrase title, enum lines_differ differ) {
    APPEND(lines->panels, lines->count, (struct panel){.title = title, .differ = differ});
    return &lines->panels[lines->count - 1];
}

void add_point(struct panel *panel, struct phrase label, struct entry entry,
               struct line_point point) {
    if (point.x == NO_COUNT)
        return;
    size_t l = 0;
    while (l < panel->count && !same(panel->lines[l].label.text, label.text))
        l++;
    if (l == panel->count)
        APPEND(panel->lines, panel->count, (struct line){.label = label, .run = entry.run});
    panel->lines[l].row = entry.row;
    if (!(point.y.low > 0 && isfinite(point.y.high)))
        point.y = (struct interval){NAN, NAN, NAN};
    APPEND(panel->lines[l].points, panel->lines[l].count, point);
}

struct look {
    enum ink ink;
    size_t dash;
    size_t marker;
};

/* A layout has its colour, and a kind of kernel its dash, until two lines would have both alike. */
static struct look look_of(const struct panel *panel, size_t number) {
    const struct line *const line = &panel->lines[number];
    if (panel->differ != IN_LAYOUT) {
        const size_t nth = panel->differ == IN_RUN ? line->run : number;
        return (struct look){nth_ink(nth), nth / DISTINCT_INKS, nth};
    }
    size_t namesakes = 0;
    for (const struct line *earlier = panel->lines; earlier < line; earlier++)
        namesakes += ink_of(earlier->row) == ink_of(line->row);
    return (struct look){ink_of(line->row), namesakes, number};
}

struct drawing {
    struct sheet sheet;
    const struct lines *lines;
    struct scales scales;
    size_t panel_count, line_count, gap_count;
};

/* A variant that has most of the places is missing those that it lacks. Others are just sparse, and
 * each card has its own sizes. */
static void write_points(struct drawing *drawing, const struct line *line) {
    const bool has_own_places = drawing->lines->panels->differ == IN_RUN;
    const struct scales *const scales = &drawing->scales;
    const struct line_point *next = line->points, *const end = next + line->count;
    for (const size_t *x = scales->xs; x < scales->xs + scales->count && next < end; x++) {
        const bool is_there = next->x == *x;
        const struct interval y = is_there ? next->y : (struct interval){NAN, NAN, NAN};
        while (next < end && next->x <= *x)
            next++;
        if (!is_there &&
            (has_own_places || next == line->points || 3 * line->count < 2 * scales->count))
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
        set_number(sheet, "label_middle", labels[i].number, labels[i].middle);
        set_number(sheet, "label_top", labels[i].number,
                   labels[i].middle - (labels[i].height - LINE_HEIGHT) / 2);
        free(labels[i].text);
    }
}

static struct label write_line(struct drawing *drawing, const struct panel *panel, size_t l,
                               double top, double bottom) {
    const struct sheet *const sheet = &drawing->sheet;
    const struct line *const line = &panel->lines[l];
    const struct look look = look_of(panel, l);
    const size_t number = ++drawing->line_count;
    struct line_point end = {0, {NAN, NAN, NAN}};
    for (size_t i = 0; i < line->count; i++)
        end = isnan(line->points[i].y.value) ? end : line->points[i];
    write_points(drawing, line);
    set_number(sheet, "ink", number, look.ink);
    set_number(sheet, "dash", number, (double)look.dash);
    set_number(sheet, "marker", number, (double)look.marker);
    set_number(sheet, "end_x", number, (double)end.x);
    set_number(sheet, "end_y", number, end.y.value);
    char *const text = wrapped(line->label.text, LABEL_LETTERS);
    const double height = isnan(end.y.value) ? 0 : height_of(&drawing->scales, end.y.value);
    return (struct label){text, bottom - height * (bottom - top),
                          (double)extent_of(text).lines * label_line_height, number};
}

static void write_panel(struct drawing *drawing, const struct panel *panel, double top,
                        double bottom) {
    const struct sheet *const sheet = &drawing->sheet;
    const size_t p = drawing->panel_count;
    struct label *const labels = allocate(panel->count, sizeof *labels);
    set_number(sheet, "first", p, (double)drawing->line_count + 1);
    for (size_t l = 0; l < panel->count; l++)
        labels[l] = write_line(drawing, panel, l, top, bottom);
    set_number(sheet, "last", p, (double)drawing->line_count);
    write_labels(sheet, labels, panel->count, top - LINE_HEIGHT / 2.0, bottom + LINE_HEIGHT / 2.0);
    free(labels);

    const struct row *const row = panel->lines->row;
    const bool has_cache = drawing->lines->axis == AXIS_N && panel->differ != IN_RUN &&
                           row->l2_bytes != NO_COUNT && row->working_set_bytes != NO_COUNT;
    set_number(sheet, "level", p, level_of(drawing->lines, panel));
    set_text(sheet, "level_label", p, drawing->lines->quantity == QUANTITY_RATE ? "a copy" : "");
    set_number(sheet, "cache", p,
               has_cache ? (double)row->n * (double)row->l2_bytes / (double)row->working_set_bytes
                         : NAN);
}

static void drop_empty_panels(struct lines *lines) {
    size_t kept = 0;
    for (size_t p = 0; p < lines->count; p++)
        if (lines->panels[p].count > 0)
            lines->panels[kept++] = lines->panels[p];
    lines->count = kept;
}

/* The widest label, and the most lines of labels that a panel has. */
static struct extent label_extent(const struct lines *lines) {
    struct extent most = {0};
    for (const struct panel *panel = lines->panels; panel < lines->panels + lines->count; panel++) {
        size_t stacked = 0;
        for (size_t l = 0; l < panel->count; l++) {
            char *const text = wrapped(panel->lines[l].label.text, LABEL_LETTERS);
            most.width = extent_of(text).width > most.width ? extent_of(text).width : most.width;
            stacked += extent_of(text).lines;
            free(text);
        }
        most.lines = stacked > most.lines ? stacked : most.lines;
    }
    return most;
}

static char *panel_title(const struct lines *lines, const struct panel *panel, double width) {
    static const char *const quantities[] = {"useful GB/s", "time", "speed-up"};
    return wrapped(phrase("%s%s%s", panel->title.text, *panel->title.text ? ": " : "",
                          quantities[lines->quantity])
                       .text,
                   (size_t)((width - 2 * MARGIN) / letter_width));
}

static void write_panels(struct drawing *drawing, const struct gallery *gallery, size_t across,
                         double panel_width) {
    const struct sheet *const sheet = &drawing->sheet;
    const struct lines *const lines = drawing->lines;
    const struct extent labels = label_extent(lines);
    const double plot_width = fmax(120, panel_width - BEFORE - LEADER - MARGIN -
                                            (double)labels.width * letter_width * 1.06);
    const size_t rows = (lines->count + across - 1) / across;
    double above = ABOVE;
    for (size_t p = 0; p < lines->count; p++) {
        char *const title = panel_title(lines, &lines->panels[p], panel_width);
        set_text(sheet, "panel", p + 1, title);
        above = fmax(above, ABOVE + (double)(extent_of(title).lines - 1) * label_line_height);
        free(title);
    }
    const double room =
        gallery->width
            ? (sheet->width * gallery->height / gallery->width - sheet->top) / (double)rows -
                  above - BELOW
            : PLOT_HEIGHT;
    const double plot_height =
        fmax(fmax(room, PLOT_HEIGHT / 2.0), (double)labels.lines * label_line_height);
    const double panel_height = above + plot_height + BELOW;
    write_scales(sheet, lines, &drawing->scales, plot_width);
    for (size_t p = 0; p < lines->count; p++) {
        const size_t rows_above = p / across;
        const double left = (double)(p % across) * panel_width + BEFORE;
        const double top = sheet->top + (double)rows_above * panel_height;
        set_number(sheet, "left", ++drawing->panel_count, left);
        set_number(sheet, "right", p + 1, left + plot_width);
        set_number(sheet, "panel_top", p + 1, top + MARGIN);
        set_number(sheet, "top", p + 1, top + above);
        set_number(sheet, "bottom", p + 1, top + above + plot_height);
        write_panel(drawing, &lines->panels[p], top + above, top + above + plot_height);
    }
    const double bottom = sheet->top + (double)rows * panel_height;
    set_number(sheet, "panels", 0, (double)lines->count);
    set_number(sheet, "gaps", 0, (double)drawing->gap_count);
    set_number(sheet, "legend_top", 0, bottom + 5);
    finish_figure(&drawing->sheet, FIGURE_LINES,
                  bottom + (drawing->gap_count ? LINE_HEIGHT + 4 : 0));
}

bool draw_lines(struct gallery *gallery, struct figure figure, struct lines *lines) {
    enum { ALONE_WIDTH = 680, SHARED_WIDTH = 480 };
    drop_empty_panels(lines);
    struct drawing drawing = {.lines = lines, .scales = find_scales(lines)};
    if (drawing.scales.count > 0) {
        const size_t across = lines->count == 1 ? 1 : PANELS_ACROSS;
        const double panel_width = across == 1 ? ALONE_WIDTH : SHARED_WIDTH;
        drawing.sheet = start_figure(gallery, figure, (double)across * panel_width);
        write_panels(&drawing, gallery, across, panel_width);
    }
    for (size_t p = 0; p < lines->count; p++) {
        for (size_t l = 0; l < lines->panels[p].count; l++)
            free(lines->panels[p].lines[l].points);
        free(lines->panels[p].lines);
    }
    free(lines->panels);
    free(drawing.scales.xs);
    return drawing.scales.count > 0;
}
