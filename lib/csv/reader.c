#include "lib/csv/reader.h"

#include <csv.h>
#include <stdlib.h>

#include "lib/base/files.h"
#include "lib/base/text.h"
#include "lib/csv/cells.h"

enum { LARGEST_FILE_BYTES = 256 << 20, HEADER_WITHIN_LINES = 20, MOST_CELLS = 4096 };
/* A label is a command line's argument, and Linux allows those 128 KiB. */
enum { LONGEST_CELL_KIB = 256, LONGEST_LINE_KIB = 1024 };
enum { FEWEST_KNOWN_NAMES = 5, NOT_OURS = MOST_CELLS };
static const char byte_order_mark[] = "\xEF\xBB\xBF";

struct reader {
    const char *path;
    const struct schema *schema;
    row_taker *take;
    void *context;
    size_t line, record_line; /* the one being read, and the one on which the record began */
    struct csv_parser parser;

    /* The record in hand: cells, each ended by a NUL, back to back. */
    char *bytes;
    size_t used, starts[MOST_CELLS], cell_count;
    bool complete;

    size_t header[MOST_CELLS], header_count; /* the column of each cell */
    size_t headers;                          /* so far */
    char decimal_mark;
    void *row, *above;
    size_t row_count;
};

#define REFUSE(reader, line, format, ...)                                                          \
    die(EXIT_BAD_INPUT, "%s:%zu: " format, (reader)->path, (size_t)(line), __VA_ARGS__)

static void on_cell(void *text, size_t size, void *context) {
    struct reader *const reader = context;
    if (reader->cell_count == MOST_CELLS)
        REFUSE(reader, reader->line, "more than %d cells: this is not a result file", MOST_CELLS);
    if (size > LONGEST_CELL_KIB << 10)
        REFUSE(reader, reader->record_line,
               "a cell is longer than the limit of %d KiB; look for a stray quote",
               LONGEST_CELL_KIB);
    reader->starts[reader->cell_count++] = reader->used;
    if (size > 0)
        memcpy(reader->bytes + reader->used, text, size);
    reader->used += size;
    reader->bytes[reader->used++] = '\0';
}

static void on_record(int terminator, void *context) {
    (void)terminator;
    ((struct reader *)context)->complete = true;
}

static char *cell_text(const struct reader *reader, size_t cell) {
    return reader->bytes + reader->starts[cell];
}

static size_t column_named(const struct schema *schema, const char *name) {
    for (size_t column = 0; column < schema->count; column++)
        if (strcasecmp(name, schema->columns[column].name) == 0)
            return column;
    return NOT_OURS;
}

static void clear_record(struct reader *reader) {
    reader->used = reader->cell_count = 0;
    reader->complete = false;
    reader->record_line = reader->line;
}

/* The separator with which a line is our header, or 0 if it is none. */
static unsigned char header_separator(struct reader *reader, const char *line, size_t size) {
    for (const char *separator = ",;\t"; *separator; separator++) {
        struct csv_parser trial;
        if (csv_init(&trial, 0) != 0)
            die_out_of_memory();
        csv_set_delim(&trial, (unsigned char)*separator);
        csv_parse(&trial, line, size, on_cell, NULL, reader);
        csv_fini(&trial, on_cell, NULL, reader);
        csv_free(&trial);
        size_t known = 0;
        for (size_t cell = 0; cell < reader->cell_count; cell++)
            known += column_named(reader->schema, cell_text(reader, cell)) != NOT_OURS;
        if (known >= FEWEST_KNOWN_NAMES)
            return (unsigned char)*separator;
        clear_record(reader);
    }
    return 0;
}

static void take_header(struct reader *reader, unsigned char separator) {
    csv_set_delim(&reader->parser, separator);
    reader->headers++;
    reader->decimal_mark = 0;
    reader->header_count = reader->cell_count;
    const struct column *const columns = reader->schema->columns;
    bool seen[NOT_OURS + 1] = {false};
    for (size_t cell = 0; cell < reader->cell_count; cell++) {
        const size_t column = reader->header[cell] =
            column_named(reader->schema, cell_text(reader, cell));
        if (column != NOT_OURS && seen[column])
            REFUSE(reader, reader->line, "the column %s stands twice; delete one",
                   columns[column].name);
        seen[column] = true;
    }
    for (size_t column = 0; column < reader->schema->count; column++)
        if (!seen[column] && columns[column].need == COLUMN_REQUIRED)
            REFUSE(reader, reader->line,
                   "the column %s is missing; export all columns of what %s wrote",
                   columns[column].name, reader->schema->writer);
    clear_record(reader);
}

static bool is_blank(const struct reader *reader) {
    return reader->used == reader->cell_count;
}

/* A later format may mean anything by its other cells, so its version is looked at first. */
static void refuse_newer_format(const struct reader *reader) {
    for (size_t cell = 0; cell < reader->header_count && cell < reader->cell_count; cell++)
        if (reader->header[cell] == 0 &&
            strtoull(cell_text(reader, cell), NULL, 10) > reader->schema->format)
            REFUSE(reader, reader->record_line,
                   "format %.20s is newer than this program's %zu; update Coalesce",
                   cell_text(reader, cell), reader->schema->format);
}

static void take_row(struct reader *reader) {
    const size_t line = reader->record_line;
    refuse_newer_format(reader);
    if (reader->cell_count != reader->header_count)
        REFUSE(reader, line, "%zu cells under a header of %zu; look for a stray quote or separator",
               reader->cell_count, reader->header_count);
    const struct column *const columns = reader->schema->columns;
    memcpy(reader->row, reader->schema->unknown_row, reader->schema->row_size);
    for (size_t cell = 0; cell < reader->cell_count; cell++) {
        const size_t column = reader->header[cell];
        char *const text = cell_text(reader, cell);
        const char *const problem = column == NOT_OURS
                                        ? NULL
                                        : parse_cell(reader->row, &columns[column], text,
                                                     reader->above, &reader->decimal_mark);
        if (problem)
            REFUSE(reader, line, "%s '%.40s' %s", columns[column].name,
                   is_one_line(text) ? text : "...", problem);
    }
    const char *const problem = reader->take(reader->context, reader->row, line, reader->headers);
    if (problem)
        REFUSE(reader, line, "%s", problem);
    memcpy(reader->above, reader->row, reader->schema->row_size);
    reader->row_count++;
}

/* Whether the text has a cell that only a header would have. */
static bool may_be_header(const char *name, const char *line, size_t size) {
    const ptrdiff_t before = strchr(name, '_') - name;
    for (const char *mark = line; (mark = memchr(mark, '_', size - (size_t)(mark - line))); mark++)
        if (mark - line >= before && strncasecmp(mark - before, name, strlen(name)) == 0)
            return true;
    return false;
}

static void take_line(struct reader *reader, const char *line, size_t size) {
    const bool between_records = reader->record_line == reader->line;
    if (between_records && strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark), size -= strlen(byte_order_mark);
    if (between_records &&
        (reader->header_count == 0 || may_be_header(reader->schema->header_mark, line, size))) {
        const unsigned char separator = header_separator(reader, line, size);
        if (separator)
            take_header(reader, separator);
        if (separator || reader->header_count == 0) {
            reader->record_line++;
            return;
        }
    }
    if (csv_parse(&reader->parser, line, size, on_cell, on_record, reader) != size)
        REFUSE(reader, reader->line, "%s",
               "a quote in the middle of a cell; double it, or remove it");
    if (!reader->complete)
        return;
    if (!is_blank(reader))
        take_row(reader);
    clear_record(reader);
    reader->record_line++;
}

/* Whether a last line with no line end has all of its last cell, going by the cell above it. That
 * tells only if the cell is the run's, or the last of the list, which mostly repeats. */
static bool last_cell_is_whole(const struct reader *reader) {
    const size_t last = reader->header_count - 1, column = reader->header[last];
    if (column == NOT_OURS || reader->row_count == 0 ||
        (reader->schema->columns[column].scope != SCOPE_RUN && column + 1 < reader->schema->count))
        return true;
    const struct phrase whole = phrase_in(reader->above, &reader->schema->columns[column]);
    const char *const text = cell_text(reader, last);
    return strlen(text) >= strlen(whole.text) || strncmp(text, whole.text, strlen(text)) != 0;
}

static void take_last_record(struct reader *reader) {
    const bool closed = csv_fini(&reader->parser, on_cell, on_record, reader) == 0;
    if (!closed && reader->record_line < reader->line)
        REFUSE(reader, reader->record_line, "%s", "a quote opens here and never closes");
    if (closed && is_blank(reader))
        return;
    if (closed && reader->cell_count >= reader->header_count && last_cell_is_whole(reader))
        take_row(reader);
    else
        notice("%s:%zu: warning: the last line is cut short, and was dropped", reader->path,
               reader->record_line);
}

static size_t line_at(const char *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

void read_rows(const char *path, const struct schema *schema, row_taker *take, void *context) {
    struct reader *const reader = allocate(1, sizeof *reader);
    reader->path = path;
    reader->schema = schema;
    reader->take = take;
    reader->context = context;
    reader->row = allocate(1, schema->row_size);
    reader->above = memcpy(allocate(1, schema->row_size), schema->unknown_row, schema->row_size);
    size_t size = 0;
    char *const text = read_file(reader->path, LARGEST_FILE_BYTES, &size);
    const size_t valid = utf8_prefix(text, strlen(text));
    const bool cut_in_a_character = size - valid < 4 && !strchr(text + valid, '\n');
    if (valid < size && !cut_in_a_character)
        REFUSE(reader, line_at(text, valid), "%s", "this is not UTF-8 text; save it as CSV UTF-8");
    text[size = valid] = '\0';

    reader->bytes = allocate(size + MOST_CELLS + 1, 1);
    if (csv_init(&reader->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) != 0)
        die_out_of_memory();
    csv_set_blk_size(&reader->parser, size + 1); /* its buffer would otherwise grow in tiny steps */
    reader->record_line = 1;
    for (const char *line = text, *end; *line; line = end) {
        end = line + strcspn(line, "\r\n");
        end += *end == '\r';
        end += *end == '\n';
        if (++reader->line > HEADER_WITHIN_LINES && reader->header_count == 0)
            break;
        if (end - line > LONGEST_LINE_KIB << 10)
            REFUSE(reader, reader->line,
                   "the line is longer than the limit of %d KiB: this is not a result file",
                   LONGEST_LINE_KIB);
        take_line(reader, line, (size_t)(end - line));
    }
    if (reader->header_count == 0)
        REFUSE(reader, 1, "no header of ours: expected a CSV that %s wrote", schema->writer);
    take_last_record(reader);
    if (reader->row_count == 0)
        REFUSE(reader, reader->line, "%s", "there is a header, but no rows");
    csv_free(&reader->parser);
    free(reader->row);
    free(reader->above);
    free(reader->bytes);
    free(reader);
    free(text);
}
