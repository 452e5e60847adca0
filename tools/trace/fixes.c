#include "tools/trace/fixes.h"

#include <stdlib.h>

#include "lib/model/layout.h"
#include "lib/trace/names.h"
#include "tools/trace/source.h"

enum { MOST_NAMED_KERNELS = 3, LONGEST_MEMBERS = 70, LONGEST_CHUNK = 256 };

struct phrase array_words(const struct trace_row *finding) {
    if (!*finding->parameter)
        return phrase("%s", *finding->name                 ? finding->name
                            : is_pytorchs(finding->symbol) ? "a tensor"
                                                           : "an array");
    if (starts_with(finding->name, finding->parameter) || !starts_with(finding->name, "`"))
        return phrase("%s", finding->parameter);
    return phrase("%s (that is, %s)", finding->parameter, finding->name);
}

static bool is_coalesced(const struct trace_row *row) {
    return (double)(row->load_sectors + row->store_sectors) < 1.4 * (double)row->fewest_sectors;
}

static bool is_of_an_array(const struct trace_row *row) {
    return !is_a_finding(row) && row->array != NO_COUNT;
}

/* Whether much of the kernel's other traffic runs along threadIdx.x as it is. */
static bool has_coalesced_rows(const struct trace *trace, const struct trace_row *finding) {
    double sectors = 0;
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if (is_of_an_array(row) && row->rank == finding->rank && is_coalesced(row) &&
            row->fewest_sectors > 2 * row->requests)
            sectors += (double)row->fewest_sectors;
    return sectors > 0.5 * (double)finding->line_least_traffic;
}

/* With a quarter of the threads that it can hold, a GPU has too little in flight. */
static bool has_a_small_grid(const struct trace_row *finding) {
    return 4 * finding->threads <= finding->device_threads;
}

static bool has_a_finding(const struct trace *trace, const struct trace_row *array) {
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if (is_a_finding(row) && row->rank == array->rank && row->array == array->array)
            return true;
    return false;
}

/* The caller frees it. NULL if there are none. */
static char *other_users(const struct trace *trace, const struct trace_row *finding,
                         bool only_coalesced) {
    struct texts kernels = {0};
    for (const struct trace_row *row = trace->rows; row < trace->rows + trace->count; row++)
        if (is_of_an_array(row) && row->array == finding->array &&
            !same(row->kernel, finding->kernel) && !has_text(kernels, row->kernel) &&
            (!only_coalesced || (is_coalesced(row) && !has_a_finding(trace, row))))
            ADD_TEXT(kernels, row->kernel);
    char *names = NULL;
    for (size_t k = 0; k < kernels.count && k < MOST_NAMED_KERNELS; k++)
        extend(&names, "%s%.40s",
               k == 0                   ? ""
               : k + 1 == kernels.count ? " and "
                                        : ", ",
               kernels.all[k]);
    if (kernels.count > MOST_NAMED_KERNELS)
        extend(&names, " and %zu more", kernels.count - MOST_NAMED_KERNELS);
    free((void *)kernels.all);
    return names;
}

/* This goes before a fix that changes an array, or could tempt one to. */
static void add_other_users(char **text, const struct trace *trace,
                            const struct trace_row *finding) {
    char *const content = other_users(trace, finding, true);
    char *const all = other_users(trace, finding, false);
    if (content)
        extend(text, " It is coalesced as it is in %s.", content);
    if (all && (!content || !same(all, content)))
        extend(text, " Changing it also changes %s.", all);
    free(content);
    free(all);
}

static void add_members(char **text, const char *verb, const char *members, const char *bytes,
                        const char **joint) {
    if (!*bytes)
        return;
    const char *const shown = *members ? members : bytes;
    const bool is_long = strlen(shown) > LONGEST_MEMBERS;
    const char *const cut = is_long ? memrchr(shown, ' ', LONGEST_MEMBERS) : NULL;
    extend(text, "%s %s %s%.*s%s", *joint, verb, *members ? "" : "bytes ",
           cut ? (int)(cut - shown) : LONGEST_MEMBERS, shown, is_long ? " and more" : "");
    *joint = " and";
}

static char *struct_words(const struct trace_row *finding) {
    char *text = text_of("The lanes are in different %zu-byte structs", finding->record_bytes);
    if (*struct_of(finding))
        extend(&text, " (%.40s)", struct_of(finding));
    extend(&text, " of %s", array_words(finding).text);
    const char *joint = ", of which the kernel";
    add_members(&text, "reads", finding->read_members, finding->read, &joint);
    add_members(&text, "writes", finding->written_members, finding->written, &joint);
    add_members(&text, "has atomics on", finding->atomic_members, finding->atomic, &joint);
    extend(&text, "%s.",
           same(finding->offsets, OFFSETS_RELATIVE) ? ", counted from the first that is used" : "");
    return text;
}

/* L1 then serves the later requests, and the suite measures no loss. */
static bool reads_whole_small_records(const struct trace_row *finding) {
    return finding->record_bytes <= SECTOR_BYTES && same(finding->access, "loads") &&
           same(finding->read, phrase("0..%zu", finding->record_bytes - 1).text);
}

static char *fix_for_structs(const struct trace *trace, const struct trace_row *finding) {
    char *text = struct_words(finding);
    add_other_users(&text, trace, finding);
    if (reads_whole_small_records(finding))
        extend(&text, " All its bytes are read, so L1 serves most of those sectors.");
    if (finding->per_thread != NO_COUNT && finding->per_thread > 2)
        extend(&text,
               " Each thread has %zu in a row, which no layout coalesces, so interleave the "
               "threads first: coalesce-bench chunk",
               finding->per_thread);
    else
        extend(&text, " Give the members that are used arrays of their own: coalesce-bench fields");
    return text;
}

static char *fix_for_rows(const struct trace *trace, const struct trace_row *finding) {
    const bool is_a_chunk =
        same(finding->shape, shape_names[SHAPE_STRUCTS]) && finding->record_bytes <= LONGEST_CHUNK;
    char *text = text_of("Each thread goes along its own %s of %s", is_a_chunk ? "chunk" : "row",
                         array_words(finding).text);
    if (has_a_small_grid(finding))
        extend(&text, ", and the grid has only %zu threads where the GPU holds %zu",
               finding->threads, finding->device_threads);
    extend(&text, ".");
    char *const content = other_users(trace, finding, true);
    if (content)
        extend(&text, " Keep the array as it is, since it is coalesced in %s.", content);
    free(content);
    if (is_a_chunk && finding->record_bytes < LINE_BYTES)
        extend(&text, " Interleave the threads, or load 16 bytes at a time: coalesce-bench chunk");
    else
        extend(&text,
               " Give each %s a warp, whose lanes go along it together: coalesce-bench row-sum",
               is_a_chunk ? "chunk" : "row");
    return text;
}

static char *fix_for_columns(const struct trace *trace, const struct trace_row *finding) {
    char *text = text_of("Lanes run down a column of %s.", array_words(finding).text);
    if (!has_coalesced_rows(trace, finding)) {
        extend(&text, " Let threadIdx.x run along the row: coalesce-bench matrix");
        return text;
    }
    add_other_users(&text, trace, finding);
    extend(&text, " The kernel's other arrays are coalesced, so let threadIdx.x run along the row "
                  "only for this "
                  "access, through a tile in shared memory, or keep the array transposed: "
                  "coalesce-bench transpose");
    return text;
}

static char *fix_for_scattering(const struct trace *trace, const struct trace_row *finding) {
    if (same(finding->shape, shape_names[SHAPE_STRUCTS]) && *struct_of(finding)) {
        char *text = struct_words(finding);
        add_other_users(&text, trace, finding);
        extend(&text, " They come in no order, so keep those members together, aligned for loads "
                      "of 16 bytes, or "
                      "sort the indices: coalesce-bench gather");
        return text;
    }
    return text_of("The lanes go to scattered places of %s. Sort or bin the work, so that "
                   "neighbouring threads have "
                   "neighbouring elements: coalesce-bench %s",
                   array_words(finding).text,
                   same(finding->access, "loads") ? "gather" : "scatter");
}

static char *fix_in_python(const struct trace_row *finding) {
    const bool is_strided =
        has_cause(finding, CAUSE_STRUCTS) || has_cause(finding, CAUSE_DOWN_COLUMNS) ||
        has_cause(finding, CAUSE_ROW_PER_THREAD) || has_cause(finding, CAUSE_STRIDED);
    if (!is_pytorchs(finding->symbol))
        return is_strided ? text_of("Neighbouring elements of this block are far apart in %s. Let "
                                    "tl.arange run along the axis "
                                    "whose stride is 1, and tl.program_id along the other.",
                                    array_words(finding).text)
                          : NULL;
    if (matches(finding->kernel, "[Ii]ndex|[Gg]ather|[Ss]catter|[Ee]mbedding|take|put") &&
        (is_strided || has_cause(finding, CAUSE_SCATTERED)))
        return text_of("It picks single elements, as indexing the last dimension does. Index the "
                       "first dimension of a tensor "
                       "whose rows are contiguous, such as table.t().contiguous(), made once.");
    if (is_strided || has_cause(finding, CAUSE_SCATTERED))
        return text_of(
            "One of its tensors is not contiguous in the order of the others: it is transposed, "
            "sliced or in another "
            "memory format. Give them one layout where they are made, with .contiguous() or "
            ".contiguous(memory_format=torch.channels_last).");
    return text_of(
        "This is inside PyTorch's own kernel. Only other shapes, or another operation, change it.");
}

char *cause_and_fix(const struct trace *trace, const struct trace_row *finding) {
    char *text =
        is_pytorchs(finding->symbol) || is_python(finding->file) ? fix_in_python(finding) : NULL;
    if (text)
        return text;
    const struct phrase array = array_words(finding);
    enum cause cause = 0;
    while (cause_names[cause + 1] && !has_cause(finding, cause))
        cause++;
    switch (cause) {
    case CAUSE_STRUCTS: return fix_for_structs(trace, finding);
    case CAUSE_DOWN_COLUMNS: return fix_for_columns(trace, finding);
    case CAUSE_ROW_PER_THREAD: return fix_for_rows(trace, finding);
    case CAUSE_SCATTERED: return fix_for_scattering(trace, finding);
    case CAUSE_STRIDED:
        text = text_of("The lanes skip elements of %s.", array.text);
        add_other_users(&text, trace, finding);
        extend(&text,
               "%s Keep the elements that are used together in an array of their own, or load them "
               "as one vector: "
               "coalesce-bench access",
               reads_whole_small_records(finding)
                   ? " All are read, so L1 serves most of those sectors."
                   : "");
        return text;
    case CAUSE_NARROW_BLOCK:
        return text_of("The block is so narrow that a warp has a few elements of several rows of "
                       "%s. Make blockDim.x 32: "
                       "coalesce-bench matrix",
                       array.text);
    case CAUSE_IDLE_LANES:
        return text_of("Only scattered lanes take part, each with its own element of %s. Compact "
                       "the work, so that "
                       "neighbouring threads all have some: coalesce-bench access",
                       array.text);
    case CAUSE_MISALIGNED:
        return text_of("A warp's part of %s starts inside a sector. Align the start, and pad rows "
                       "to 32 bytes as "
                       "cudaMallocPitch does: coalesce-bench access",
                       array.text);
    case CAUSE_BANK_CONFLICT:
        return text_of("Lanes want different words of one bank of shared memory: a %.0f-way bank "
                       "conflict. Pad each row to an odd "
                       "number of elements, or swizzle the index: coalesce-bench banks",
                       (double)finding->line_traffic / (double)finding->line_least_traffic);
    case CAUSE_LOCAL_MEMORY:
        return text_of(
            "An array lives in local memory, or registers were spilled. Give it constant indices "
            "by unrolling "
            "its loops, or move it to shared memory; nvcc -Xptxas -v tells the two apart.");
    case CAUSE_CONTENDED:
        return text_of("Atomics on one address take turns, in any layout of %s. Add up within each "
                       "warp or block first: "
                       "coalesce-bench deposit",
                       array.text);
    case CAUSE_FEW_THREADS: break;
    }
    return text_of("%s, and the GPU holds %zu. Share the loop among more threads, such as a warp "
                   "for each of these: "
                   "coalesce-bench occupancy",
                   finding->threads == 1
                       ? "One thread does all the work"
                       : phrase("Only %zu threads do all the work", finding->threads).text,
                   finding->device_threads);
}
