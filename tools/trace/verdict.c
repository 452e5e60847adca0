#include "tools/trace/verdict.h"

#include <stdlib.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/base/grid.h"

enum { MOST_VERDICTS = 3, MOST_NUMBERED = 4, WIDEST_COALESCED_RUN = 2 };
static const double worth_work = 0.03; /* of the program's GPU time */

static const char *const fixes[] = {
    [NO_FAULT] = "Put the fields that are reached together at random into one struct. "
                 "`coalesce-bench gather` measures that.",
    [FAULT_DOWN_COLUMNS] =
        "Lanes run down a column: let threadIdx.x run along the row, or turn the "
        "array with coalesce::transpose. `coalesce-bench matrix` measures that.",
    [FAULT_CHUNKS] = "Each thread has a contiguous chunk: interleave the threads, or give each row "
                     "a warp. `coalesce-bench chunk row-sum` measures that.",
    [FAULT_MISALIGNED] = "Requests start off a sector: align the start, and pad the rows as "
                         "cudaMallocPitch does. `coalesce-bench access` measures that.",
    [FAULT_NARROW] = "The elements are narrow: give each thread 4 to 16 bytes of them, in one "
                     "vector. `coalesce-bench access pixels` measures that.",
};

struct phrase array_words(const struct trace_row *row) {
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
    if (has_shape(row, SHAPE_ROWS) || has_fault(row, FAULT_CHUNKS))
        return phrase("%s in %s of %zu bytes", size.text,
                      has_shape(row, SHAPE_ROWS) ? "rows" : "chunks", row->record_bytes);
    return phrase("%s of %zu-byte %s%s", size.text, row->record_bytes,
                  has_shape(row, SHAPE_STRUCTS) ? "structs" : "values", type.text);
}

static bool is_structs(const struct trace_row *row) {
    return has_shape(row, SHAPE_STRUCTS) && has_fault(row, NO_FAULT);
}

/* Arrays of one struct have one layout. Plain arrays are mended a kernel at a time. */
static bool is_one_decision(const struct trace_row *a, const struct trace_row *b) {
    if (b->array == NO_COUNT || is_structs(a) != is_structs(b))
        return false;
    if (!is_structs(a))
        return a->rank == b->rank && same(a->fault, b->fault);
    const bool are_as_long = fabs((double)a->records / (double)b->records - 1) < 0.05;
    return a->record_bytes == b->record_bytes && same(struct_of(a), struct_of(b)) &&
           (*struct_of(a) || a->array == b->array || are_as_long);
}

struct decision {
    const struct trace_row *lead, *largest;
    size_t numbers[MOST_NUMBERED], array_count;
    size_t per_thread; /* the most structs in a row that a thread has */
    double least_ms, most_ms;
};

/* Of the rows that no earlier decision has taken. */
static struct decision decide(const struct trace *trace, size_t lead, bool *is_taken) {
    struct decision decision = {.lead = &trace->rows[lead], .largest = &trace->rows[lead]};
    for (size_t i = lead; i < trace->count; i++) {
        const struct trace_row *const row = &trace->rows[i];
        if (is_taken[i] || !is_one_decision(decision.lead, row))
            continue;
        bool is_new = true;
        for (size_t before = lead; before < i; before++)
            is_new = is_new && !(trace->rows[before].array == row->array &&
                                 is_one_decision(decision.lead, &trace->rows[before]));
        if (is_new && decision.array_count++ < MOST_NUMBERED)
            decision.numbers[decision.array_count - 1] = row->array;
        if (row->records * row->record_bytes >
            decision.largest->records * decision.largest->record_bytes)
            decision.largest = row;
        if (row->per_thread != NO_COUNT && row->per_thread > decision.per_thread)
            decision.per_thread = row->per_thread;
        decision.least_ms += row->least_saved_ms;
        decision.most_ms += row->most_saved_ms;
        is_taken[i] = true;
    }
    return decision;
}

static int by_saving(const void *left, const void *right) {
    const struct decision *const a = left, *const b = right;
    const double more = a->least_ms + a->most_ms - b->least_ms - b->most_ms;
    return more != 0 ? (more < 0) - (more > 0) : (a->lead > b->lead) - (a->lead < b->lead);
}

static void print_word(FILE *out, const char *word) {
    char *const quoted = shell_quoted(word);
    fprintf(out, " %s", quoted);
    free(quoted);
}

static void print_command(FILE *out, const struct trace_row *array, struct next_step next) {
    fputs(next.csv_path
              ? "To find a layout, and then to prove it on the program:\n  coalesce-advise"
              : "To find a layout, trace again with -o trace.csv, and then:\n  coalesce-advise",
          out);
    const bool is_named = next.name && same(next.name, array->type);
    print_word(out, is_named ? next.header : "HEADER");
    fputs(" --struct", out);
    print_word(out, *struct_of(array) ? struct_of(array) : "NAME");
    fputs(" --trace", out);
    print_word(out, next.csv_path ? next.csv_path : "trace.csv");
    fputs(" --emit layout.h --try 'COMMAND'\n", out);
}

static void say(FILE *out, char *text) {
    fputc('\n', out);
    print_paragraph(out, text, SCREEN_COLUMNS, AS_TEXT);
    free(text);
}

static void print_decision(FILE *out, const struct decision *decision) {
    const struct trace_row *const lead = decision->lead;
    const size_t count = decision->array_count;
    char *text = text_of("Array%s", count > 1 ? "s" : "");
    for (size_t i = 0; i < count && i < MOST_NUMBERED; i++)
        extend(&text, "%s%zu",
               i == 0           ? " "
               : i + 1 == count ? " and "
                                : ", ",
               decision->numbers[i]);
    if (count > MOST_NUMBERED)
        extend(&text, " and %zu more", count - MOST_NUMBERED);
    extend(
        &text, ", %s%s, %s worth work. %s would make the program's kernels an estimated %s faster.",
        count > 1 ? "each up to " : "", array_words(decision->largest).text,
        !is_sure_gain(decision->least_ms, lead->program_ms) ? "may be"
        : count > 1                                         ? "are"
                                                            : "is",
        is_structs(lead) ? (count > 1 ? "One other layout for all" : "Another layout") : "The fix",
        gain_phrase(decision->least_ms, decision->most_ms, lead->program_ms).text);
    for (size_t fault = 0; fault < COUNT_OF(fixes) && !is_structs(lead); fault++)
        if (has_fault(lead, (enum fault)fault))
            extend(&text, " %s", fixes[fault]);
    if (decision->per_thread > WIDEST_COALESCED_RUN)
        extend(&text,
               " But a thread has up to %zu of them in a row, which no layout coalesces: "
               "interleaving the threads may gain more. `coalesce-bench chunk` measures that.",
               decision->per_thread);
    say(out, text);
}

static void print_contention(FILE *out, const struct trace *trace) {
    size_t said_of = 0;
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if (has_fault(row, FAULT_CONTENDED) && row->rank != said_of &&
            row->total_ms > worth_work * row->program_ms) {
            said_of = row->rank;
            say(out,
                text_of("%.80s, %.0f%% of the time, waits for atomics on a few addresses, in array "
                        "%zu. No layout mends that: add up within each warp or block first.",
                        row->kernel, 100 * row->total_ms / row->program_ms, row->array));
        }
}

static void print_small_blocks(FILE *out, const struct trace *trace) {
    const double most = 0.75;
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if ((row == trace->rows || row[-1].rank != row->rank) && row->blocks != NO_COUNT &&
            (double)row->blocks * (double)row->launches * BLOCK_START_MS > most * row->total_ms &&
            row->total_ms > worth_work * row->program_ms)
            say(out,
                text_of(
                    "%.80s, %.0f%% of the time, has %zu blocks, and takes about as long as "
                    "the GPU needs to start them. No layout mends that: give each block more work.",
                    row->kernel, 100 * row->total_ms / row->program_ms, row->blocks));
}

void print_verdict(FILE *out, const struct trace *trace, struct next_step next) {
    const double total_ms = trace->rows->program_ms;
    bool *const is_taken = allocate(trace->count, sizeof *is_taken);
    struct decision *const decisions = allocate(trace->count, sizeof *decisions);
    size_t count = 0;
    double unseen_ms = 0;
    for (size_t i = 0; i < trace->count; i++) {
        unseen_ms += trace->rows[i].array == NO_COUNT ? trace->rows[i].total_ms : 0;
        if (trace->rows[i].array == NO_COUNT || is_taken[i])
            continue;
        decisions[count] = decide(trace, i, is_taken);
        /* Aligning never gains much, however slow the kernel. */
        count += decisions[count].most_ms >=
                 (has_fault(&trace->rows[i], FAULT_MISALIGNED) ? 2 : 1) * worth_work * total_ms;
    }
    qsort(decisions, count, sizeof *decisions, by_saving);
    const struct trace_row *structs = NULL;
    for (size_t d = 0; d < count && d < MOST_VERDICTS; d++) {
        print_decision(out, &decisions[d]);
        structs = !structs && is_structs(decisions[d].lead) ? decisions[d].lead : structs;
    }
    if (count == 0)
        say(out, unseen_ms > 0.5 * total_ms
                     ? text_of("Too little was traced to tell what a layout could gain.")
                     : text_of("Nothing to gain: by its traffic, no array's layout costs more than "
                               "a few per cent of the GPU's time."));
    print_contention(out, trace);
    print_small_blocks(out, trace);
    if (unseen_ms > worth_work * total_ms)
        fprintf(out, "Nothing is known of %.0f%% of the time.\n", 100 * unseen_ms / total_ms);
    if (structs)
        print_command(out, structs, next);
    free(decisions);
    free(is_taken);
}
