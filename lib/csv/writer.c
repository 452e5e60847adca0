#include "lib/csv/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/files.h"
#include "lib/base/text.h"

void print_csv_text(FILE *out, const char *text) {
    const bool quoted = strpbrk(text, ",;\"\t\r\n") != NULL;
    if (quoted)
        fputc('"', out);
    if (*text && strchr(FORMULA_STARTS, *text))
        fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    if (quoted)
        fputc('"', out);
}

void print_csv_cell(FILE *out, const void *row, const struct column *column) {
    if (column->type == COLUMN_TEXT) /* it may be longer than a phrase */
        print_csv_text(out, *(const cell_TEXT *)((const char *)row + column->offset));
    else
        fputs(phrase_in(row, column).text, out);
}

/* One system call a line, unless the disk fills up; then the stump is cut off again. */
static void append_whole(const struct claim *file, const char *line, size_t size) {
    const off_t start = lseek(file->descriptor, 0, SEEK_CUR);
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file->descriptor, line + done, size - done);
        if (written < 0) {
            const int cause = errno;
            if (done > 0 && ftruncate(file->descriptor, start) != 0)
                notice("the last line of %s is incomplete", file->path);
            errno = cause;
            die_unwritable(file->path);
        }
        done += (size_t)written;
    }
}

/* The header, if there is no row. */
void write_row(const struct claim *file, const struct schema *schema, const void *row) {
    char *line = NULL;
    size_t size = 0;
    FILE *const out = open_memstream(&line, &size);
    if (!out)
        die_unwritable(file->path);
    for (size_t column = 0; column < schema->count; column++) {
        if (row)
            print_csv_cell(out, row, &schema->columns[column]);
        else
            fputs(schema->columns[column].name, out);
        fputc(column + 1 < schema->count ? ',' : '\n', out);
    }
    close_file(out, file->path);
    append_whole(file, line, size);
    free(line);
}

void start_csv(const struct claim *file, const struct schema *schema) {
    start_claimed(file);
    write_row(file, schema, NULL);
}

void close_csv(const struct claim *file) {
    if (close(file->descriptor) != 0)
        die_unwritable(file->path);
}
