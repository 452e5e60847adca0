/* The checks of the experiments on access patterns, against outputs made by plain loops. */
#include "tests/unit/faults/planting.h"

enum { ROWS = 17, COLUMNS = N / ROWS };

static struct pattern pattern;
static struct error check_it(struct records words) {
    return check_pattern(words, &pattern);
}

static unsigned cell(struct array *matrix, int row, int column) {
    row = row < 0 ? 0 : row < ROWS ? row : ROWS - 1;
    column = column < 0 ? 0 : column < COLUMNS ? column : COLUMNS - 1;
    return *word(matrix, (size_t)row * COLUMNS + (size_t)column, 0);
}

static void try_words(void) {
    const struct record_spec words = {LAYOUT_SOA, 1, 1, 1, WORD_BYTES};
    struct array input = filled(words, CONTENT_BITS), poison = filled(words, CONTENT_POISON);
    struct array turned = poison, smoothed = poison, sums = poison, squares = poison;
    for (int row = 0; row < ROWS; row++) {
        *word(&sums, (size_t)row, 0) = 0;
        for (int column = 0; column < COLUMNS; column++) {
            const unsigned own = cell(&input, row, column);
            *word(&turned, (size_t)column * ROWS + (size_t)row, 0) = own;
            *word(&smoothed, (size_t)row * COLUMNS + (size_t)column, 0) =
                own + cell(&input, row - 1, column) + cell(&input, row + 1, column) +
                cell(&input, row, column - 1) + cell(&input, row, column + 1);
            *word(&sums, (size_t)row, 0) += own;
        }
    }
    for (unsigned i = 0; i < N; i++) {
        const unsigned first = i % WARP_LANES * 5;
        *word(&squares, i, 0) = first * first + (first + 1) * (first + 1);
    }

    pattern = (struct pattern){PATTERN_COPY, COLUMNS, ROWS, ROWS, 0, 1, COLUMNS, 0};
    try_faults("transpose", check_it, &poison, &turned);
    expect(check_it(placed(&input)).message, "transpose", "a copy");
    pattern = (struct pattern){PATTERN_FIVE_POINT, ROWS, COLUMNS, COLUMNS, 0, COLUMNS, 1, 0};
    try_faults("five points", check_it, &poison, &smoothed);
    pattern = (struct pattern){PATTERN_TABLE_SUM, 1, N, N, 0, 0, 5, 2};
    try_faults("banks", check_it, &poison, &squares);

    pattern = (struct pattern){PATTERN_ROW_SUM, ROWS, 1, 1, 0, COLUMNS, 1, COLUMNS};
    expect(!check_it(placed(&sums)).message, "row sums", "a correct output");
    *word(&sums, 3, 0) -= cell(&input, 3, COLUMNS - 1);
    expect(check_it(placed(&sums)).message, "row sums", "a row without its last word");

    pattern = (struct pattern){PATTERN_COPY, 1, N - 1, N, 1, 0, 1, 0};
    expect(check_it(placed(&input)).message, "an offset", "a write before the start");
    copy_record(&input, 0, &poison, 0);
    expect(!check_it(placed(&input)).message, "an offset", "a correct output");
}

static unsigned char *channel(struct array *pixels, size_t i, unsigned c) {
    return pixels->bytes + layout_address(&pixels->layout, N, i, c);
}

static void try_pixels(enum layout_kind layout) {
    const struct record_spec planes = {LAYOUT_SOA, 3, 3, 1, WORD_BYTES};
    struct array input = filled((struct record_spec){layout, 3, 3, 1, 1}, CONTENT_BITS),
                 faded = input, poison = filled(planes, CONTENT_POISON), floats = poison;
    for (size_t i = 0; i < N; i++)
        for (unsigned c = 0; c < 3; c++) {
            const int grey = (77 * *channel(&input, i, 0) + 150 * *channel(&input, i, 1) +
                              29 * *channel(&input, i, 2)) >>
                             8;
            *channel(&faded, i, c) = (unsigned char)((*channel(&input, i, c) + grey) >> 1);
            *number(&floats, i, c) = (float)*channel(&input, i, c) / 255;
        }
    try_faults("pixels as floats", check_as_floats, &poison, &floats);
    expect(!check_faded(placed(&faded)).message, "faded pixels", "a correct output");
    expect(check_faded(placed(&input)).message, "faded pixels", "a copy");
    *channel(&faded, N - 1, 2) ^= 1;
    expect(check_faded(placed(&faded)).message, "faded pixels", "one bit of the last");
}

void try_patterns(void) {
    try_words();
    try_pixels(LAYOUT_AOS);
    try_pixels(LAYOUT_SOA);
}
