#include "table/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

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

void print_csv_cell(FILE *out, const struct row *row, enum column_id column) {
    const void *const cell = cell_of(row, column);
    if (columns[column].type == COLUMN_TEXT)
        print_csv_text(out, *(const cell_TEXT *)cell);
    else if (columns[column].type == COLUMN_COUNT && count_of(row, column) != NO_COUNT)
        fprintf(out, "%zu", count_of(row, column));
    else if (columns[column].type == COLUMN_REAL && isfinite(*(const cell_REAL *)cell))
        fprintf(out, "%.6g", *(const cell_REAL *)cell);
}

static _Noreturn void cannot_write(const struct csv_writer *writer) {
    die(EXIT_FAILED, "cannot write %s: %s; free some space or choose another file with -o",
        writer->path, strerror(errno));
}

/* One system call a line, unless the disk fills up; then the stump is cut off again. */
static void append_whole(const struct csv_writer *writer, const char *line, size_t size) {
    const off_t start = lseek(writer->descriptor, 0, SEEK_CUR);
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(writer->descriptor, line + done, size - done);
        if (written < 0) {
            const int cause = errno;
            if (done > 0 && ftruncate(writer->descriptor, start) != 0)
                notice("the last line of %s is incomplete", writer->path);
            errno = cause;
            cannot_write(writer);
        }
        done += (size_t)written;
    }
}

/* The header, if there is no row. */
void write_row(const struct csv_writer *writer, const struct row *row) {
    char *line = NULL;
    size_t size = 0;
    FILE *const out = open_memstream(&line, &size);
    if (!out)
        cannot_write(writer);
    for (enum column_id column = 0; column < COLUMNS_IN_ALL; column++) {
        if (row)
            print_csv_cell(out, row, column);
        else
            fputs(columns[column].name, out);
        fputc(column + 1 < COLUMNS_IN_ALL ? ',' : '\n', out);
    }
    close_file(out, writer->path);
    append_whole(writer, line, size);
    free(line);
}

struct csv_writer open_csv(const char *path) {
    make_parent_folders(path);
    const struct csv_writer writer = {open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
                                      path};
    if (writer.descriptor < 0)
        cannot_write(&writer);
    write_row(&writer, NULL);
    return writer;
}

void close_csv(const struct csv_writer *writer) {
    if (close(writer->descriptor) != 0)
        cannot_write(writer);
}
