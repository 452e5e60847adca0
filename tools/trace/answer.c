#include "tools/trace/answer.h"

#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/base/grid.h"

enum { MOST_KERNELS_SHOWN = 10, MOST_ARRAYS_SHOWN = 6, NAME_COLUMNS = 56 };

static struct phrase order_words(const struct trace_row *row) {
    if (has_fault(row, FAULT_DOWN_COLUMNS))
        return phrase("with lanes running down a column");
    if (has_fault(row, FAULT_CHUNKS))
        return phrase("a contiguous chunk per thread");
    if (has_fault(row, FAULT_MISALIGNED))
        return phrase("in order, from a start or in rows that are not aligned");
    if (row->per_thread != NO_COUNT)
        return phrase("%zu in a row per thread", row->per_thread);
    if (row->reach != NO_COUNT)
        return phrase("nearby, within %zu records", row->reach);
    return phrase("%s", same(row->order, order_names[ORDER_RANDOM]) ? "at random" : "in order");
}

static void add_access(char **text, const char *verb, const char *members, const char *bytes,
                       bool has_parts) {
    if (!*bytes)
        return;
    extend(text, "%s%s", *text ? "; " : "", verb);
    const char *const cut =
        strlen(members) > SCREEN_COLUMNS ? memrchr(members, ',', NAME_COLUMNS) : NULL;
    if (has_parts && cut)
        extend(text, " %.*s and more", (int)(cut - members), members);
    else if (has_parts && *members)
        extend(text, " %s", members);
    else if (has_parts)
        extend(text, strlen(bytes) > NAME_COLUMNS ? " bytes here and there" : " bytes %s", bytes);
}

/* The caller frees it. */
static char *use_words(const struct trace_row *row) {
    const bool has_parts = (has_shape(row, SHAPE_STRUCTS) && !has_fault(row, FAULT_CHUNKS)) ||
                           has_shape(row, SHAPE_TILES) || *row->type;
    const double sectors = (double)(row->load_sectors + row->store_sectors) / (double)row->requests,
                 fewest = (double)row->fewest_sectors / (double)row->requests;
    char *uses = NULL;
    add_access(&uses, "reads", row->read_members, row->read, has_parts);
    add_access(&uses, "writes", row->written_members, row->written, has_parts);
    add_access(&uses, has_parts ? "has atomics on" : "has atomics", row->atomic_members,
               row->atomic, has_parts);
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
        fprintf(out, "  %s%s\n",
                same(rows->status, STATUS_TRACED) ? "" : "not traced: ", rows->reason);
        return;
    }
    struct trace_row *const sorted =
        memcpy(allocate(count, sizeof *rows), rows, count * sizeof *rows);
    qsort(sorted, count, sizeof *sorted, by_sectors);
    print_arrays(out, sorted, count);
    free(sorted);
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
        const bool has_failed = !same(first->status, STATUS_TRACED) &&
                                !same(first->reason, REASON_FILTERED) &&
                                !same(first->reason, REASON_MINOR);
        if (has_failed ||
            (shown < MOST_KERNELS_SHOWN && (matters || (is_filtered && first->array != NO_COUNT))))
            print_kernel(out, first, (size_t)(next_kernel - first)), shown++;
        else
            rest_ms += first->total_ms;
    }
    if (shown < kernels)
        fprintf(out, "\nThe other %zu took %.1f%% of the time; -o lists them.\n", kernels - shown,
                100 * rest_ms / rows->program_ms);
    print_verdict(out, trace, next);
}
