#include "tools/trace/answer.h"

#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/base/grid.h"
#include "tools/trace/arrays.h"

enum { MOST_KERNELS_SHOWN = 10, MOST_ARRAYS_SHOWN = 6, NAME_COLUMNS = 56 };
static const double worth_work = 0.03; /* of the program's GPU time */

static bool has_shape(const struct trace_row *row, enum array_shape shape) {
    return same(row->shape, shape_names[shape]);
}

static struct phrase array_words(const struct trace_row *row) {
    const double bytes = (double)row->records * (double)row->record_bytes;
    const struct phrase size =
        bytes < 1e3 ? phrase("%.0f bytes", bytes)
                    : phrase("%s %s", number_phrase(bytes / (bytes < 1e6 ? 1e3 : 1e6)).text,
                             bytes < 1e6 ? "kB" : "MB");
    const struct phrase type = *row->type ? phrase(" (%.40s)", row->type) : phrase("%s", "");
    if (has_shape(row, SHAPE_VALUE))
        return phrase("a few values that all threads share");
    if (has_shape(row, SHAPE_TILES))
        return phrase("%s of %zu-byte records in tiles of %zu", size.text, row->record_bytes,
                      row->tile);
    if (has_shape(row, SHAPE_ROWS))
        return phrase("%s in rows of %zu bytes", size.text, row->record_bytes);
    return phrase("%s of %zu-byte %s%s", size.text, row->record_bytes,
                  has_shape(row, SHAPE_STRUCTS) ? "structs" : "values", type.text);
}

static struct phrase order_words(const struct trace_row *row) {
    if (has_shape(row, SHAPE_ROWS))
        return phrase("with a warp going down a column");
    if (row->reach != NO_COUNT)
        return phrase("nearby, within %zu records", row->reach);
    return phrase("%s", same(row->order, order_names[ORDER_RANDOM]) ? "at random" : "in order");
}

static void add_access(char **text, const char *verb, const char *members, const char *bytes,
                       bool has_parts) {
    if (!*bytes)
        return;
    extend(text, "%s%s", *text ? "; " : "", verb);
    if (has_parts && *members)
        extend(text, " %s", members);
    else if (has_parts)
        extend(text, strlen(bytes) > NAME_COLUMNS ? " bytes here and there" : " bytes %s", bytes);
}

/* The caller frees it. */
static char *use_words(const struct trace_row *row) {
    const bool has_parts =
        has_shape(row, SHAPE_STRUCTS) || has_shape(row, SHAPE_TILES) || *row->type;
    const double sectors = (double)(row->load_sectors + row->store_sectors) / (double)row->requests,
                 fewest = (double)row->fewest_sectors / (double)row->requests;
    char *uses = NULL;
    add_access(&uses, "reads", row->read_members, row->read, has_parts);
    add_access(&uses, "writes", row->written_members, row->written, has_parts);
    add_access(&uses, "adds atomically", row->atomic_members, row->atomic, has_parts);
    char *text =
        text_of("%s, %s: %s%s. %.3g sector%s per request", array_words(row).text,
                order_words(row).text, uses ? uses : "",
                same(row->offsets, OFFSETS_RELATIVE) ? ", counted from the first that is used" : "",
                sectors, sectors < 1.005 ? "" : "s");
    extend(&text, "%s.",
           sectors > 1.1 * fewest ? phrase(", where %.2g would hold those bytes", fewest).text
                                  : ", which is the fewest");
    free(uses);
    return text;
}

/* Columns that are used alike, as most are, share a line. */
static void print_arrays(FILE *out, const struct trace_row *rows, size_t count) {
    char **const words = allocate(count, sizeof *words);
    size_t lines = 0, left_out = 0;
    for (size_t i = 0; i < count; i++)
        words[i] = use_words(&rows[i]);
    for (size_t i = 0; i < count; i++) {
        size_t earlier = 0, later = 0;
        for (size_t other = 0; other < count; other++)
            *(other < i ? &earlier : &later) += other != i && same(words[other], words[i]);
        if (earlier == 0 && lines++ >= MOST_ARRAYS_SHOWN) {
            left_out += later + 1;
        } else if (earlier == 0) {
            char *const text =
                text_of("  array %zu%s, %s", rows[i].array,
                        later ? phrase(" and %zu like it", later).text : "", words[i]);
            print_paragraph(out, text, SCREEN_COLUMNS, AS_TEXT);
            free(text);
        }
    }
    if (left_out)
        fprintf(out, "  and %zu more with less traffic\n", left_out);
    for (size_t i = 0; i < count; i++)
        free(words[i]);
    free(words);
}

static int by_sectors(const void *left, const void *right) {
    const struct trace_row *const a = left, *const b = right;
    const int order =
        compare_counts(b->load_sectors + b->store_sectors, a->load_sectors + a->store_sectors);
    return order ? order : compare_counts(a->array, b->array);
}

static void print_kernel(FILE *out, const struct trace_row *rows, size_t count) {
    const bool is_long = strlen(rows->kernel) > NAME_COLUMNS;
    fprintf(out, "\n%.*s%s: %.*f%% of the time, %zu × %s\n",
            is_long ? NAME_COLUMNS - 3 : NAME_COLUMNS, rows->kernel, is_long ? "..." : "",
            rows->total_ms < 0.01 * rows->program_ms ? 2 : 0,
            100 * rows->total_ms / rows->program_ms, rows->launches,
            time_phrase(rows->total_ms / (double)rows->launches).text);
    if (rows->array == NO_COUNT) {
        fprintf(out, "  %s\n",
                same(rows->status, STATUS_IN_GRAPH) ? "not traced, as it is launched from a graph"
                : same(rows->status, STATUS_TRACED)
                    ? "no loads or stores were seen; textures and bulk copies are not traced"
                    : "not traced");
        return;
    }
    struct trace_row *const sorted =
        memcpy(allocate(count, sizeof *rows), rows, count * sizeof *rows);
    qsort(sorted, count, sizeof *sorted, by_sectors);
    print_arrays(out, sorted, count);
    free(sorted);
}

static double saved_by(const struct trace *trace, const struct trace_row *array) {
    double ms = 0;
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        /* Columns gain only together. */
        if (row->array != NO_COUNT && (row->array == array->array ||
                                       (has_shape(array, SHAPE_COLUMN) &&
                                        has_shape(row, SHAPE_COLUMN) && row->rank == array->rank)))
            ms += row->most_saved_ms;
    return ms;
}

static void print_word(FILE *out, const char *word) {
    const bool is_plain =
        *word &&
        !word[strspn(word,
                     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+,.:/-")];
    fputs(is_plain ? " " : " '", out);
    for (; *word; word++)
        fputs(*word == '\'' ? "'\\''" : (char[]){*word, '\0'}, out);
    fputs(is_plain ? "" : "'", out);
}

static void print_command(FILE *out, const struct trace_row *array, struct next_step next) {
    fputs(next.csv_path
              ? "To find a layout, and then to prove it on the program:\n  coalesce-advise"
              : "To find a layout, trace again with -o trace.csv, and then:\n  coalesce-advise",
          out);
    const bool is_named = next.name && same(next.name, array->type);
    print_word(out, is_named ? next.header : "HEADER");
    fputs(" --struct", out);
    print_word(out, *array->type ? array->type : "NAME");
    fputs(" --trace", out);
    print_word(out, next.csv_path ? next.csv_path : "trace.csv");
    fputs(" --emit layout.h --try 'COMMAND'\n", out);
}

static void print_verdict(FILE *out, const struct trace *trace, struct next_step next) {
    const struct trace_row *best = NULL;
    double most_ms = 0, unseen_ms = 0;
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if (row->array == NO_COUNT)
            unseen_ms += row->total_ms;
        else if (row->most_saved_ms > 0 && saved_by(trace, row) > most_ms)
            most_ms = saved_by(trace, best = row);
    const double total_ms = trace->rows->program_ms;
    char *text = NULL;
    if (unseen_ms > 0.5 * total_ms && most_ms < worth_work * total_ms)
        text = text_of("Too little was traced to tell what a layout could gain.");
    else if (!best || most_ms < worth_work * total_ms)
        text = text_of(
            "Nothing to gain: by its traffic, no array's layout costs %.0f%% of the GPU's time.",
            100 * worth_work);
    else
        text =
            text_of("Array %zu, %s, is worth work. By its traffic, another layout could save at "
                    "most %.0f%% of the GPU's time.%s",
                    best->array, array_words(best).text, 100 * most_ms / total_ms,
                    has_shape(best, SHAPE_ROWS)
                        ? " Transpose it, or give neighbouring threads neighbouring columns."
                    : has_shape(best, SHAPE_STRUCTS)
                        ? ""
                        : " Put the fields that are reached together at random into one struct.");
    if (unseen_ms > worth_work * total_ms)
        extend(&text, " Nothing is known of %.0f%% of the time.", 100 * unseen_ms / total_ms);
    fputc('\n', out);
    print_paragraph(out, text, SCREEN_COLUMNS, AS_TEXT);
    free(text);
    if (best && most_ms >= worth_work * total_ms && has_shape(best, SHAPE_STRUCTS))
        print_command(out, best, next);
}

void print_trace(FILE *out, const struct trace *trace, bool is_filtered, struct next_step next) {
    const struct trace_row *const rows = trace->rows, *const end = rows + trace->count;
    const size_t kernels = end[-1].rank;
    fprintf(out, "\n%zu kernel%s took %s%s%s. A request is one load or store of a warp.\n", kernels,
            kernels == 1 ? "" : "s", time_phrase(rows->program_ms).text,
            *rows->device ? " on " : "", rows->device);
    size_t shown = 0;
    double rest_ms = 0;
    for (const struct trace_row *first = rows, *next_kernel; first < end; first = next_kernel) {
        for (next_kernel = first; next_kernel < end && next_kernel->rank == first->rank;)
            next_kernel++;
        const bool matters = first->total_ms >= 0.01 * first->program_ms;
        const bool is_in_graph = same(first->status, STATUS_IN_GRAPH);
        if (is_in_graph ? shown < (size_t)2 * MOST_KERNELS_SHOWN
                        : shown < MOST_KERNELS_SHOWN &&
                              (matters || (is_filtered && first->array != NO_COUNT)))
            print_kernel(out, first, (size_t)(next_kernel - first)), shown++;
        else
            rest_ms += first->total_ms;
    }
    if (shown < kernels)
        fprintf(out, "\nThe other %zu took %.1f%% of the time; -o lists them.\n", kernels - shown,
                100 * rest_ms / rows->program_ms);
    print_verdict(out, trace, next);
}
