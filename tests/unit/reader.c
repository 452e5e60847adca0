/* Files as people bring them. Built with ASan and UBSan. */
#include "tests/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/analysis/prose/full_listing.h"
#include "lib/csv/writer.h"
#include "tools/report/compare.h"

/* Rows last as long as the program, here as in the product. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
const char *__asan_default_options(void) {
    return "detect_leaks=0";
}

static const char label[] = "=1+1, \"é\"; `id`";
static char *original;
static struct phrase path;

static int write_original(void **state) {
    (void)state;
    path = fresh_path("rows.csv");
    const struct claim writer = claim_file(path.text, false);
    start_csv(&writer, &result_schema);
    for (size_t i = 0; i < 4; i++) {
        struct row row = made_up_row(i % 2 ? "soa" : "aos", i % 2 ? "aos:layout" : "",
                                     i < 2 ? 1024 : 67108864, 0.25 * (double)(4 - i));
        row.low_ms -= 1e-6; /* so that it has all its digits */
        row.label = label;
        row.position = i + 1;
        row.target = "sm_90";
        row.timing = TIMING_DEVICE;
        row.order = "sequential";
        row.role = ROLE_SUBJECT;
        write_row(&writer, &result_schema, &row);
    }
    close_csv(&writer);
    size_t size = 0;
    original = read_file(path.text, 1 << 20, &size);
    return 0;
}

static struct runs read_it(void) {
    return read_runs((char *[]){path.text}, 1);
}

static void print_back(const void *unused) {
    (void)unused;
    const struct runs runs = read_it();
    const struct claim out = {"standard output", STDOUT_FILENO};
    write_row(&out, &result_schema, NULL);
    for (size_t r = 0; r < runs.count; r++)
        for (size_t i = 0; i < runs.all[r].count; i++)
            write_row(&out, &result_schema, &runs.all[r].rows[i]);
}

static void save(const char *bytes, size_t size) {
    FILE *const file = create_file(path.text);
    fwrite(bytes, 1, size, file);
    close_file(file, path.text);
}

static struct outcome reading(const char *text) {
    save(text, strlen(text));
    return in_child(print_back, NULL);
}

static char *replaced(const char *text, const char *from, const char *to) {
    char *result = text_of("%s", "");
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from))
        extend(&result, "%.*s%s", (int)(found - text), text, to);
    extend(&result, "%s", text);
    return result;
}

/* Outside quotes. */
static char *with_marks(const char *text, char separator, char decimal) {
    char *const result = text_of("%s", text);
    bool quoted = false;
    for (char *c = result; *c; c++) {
        quoted ^= *c == '"';
        if (!quoted && (*c == ',' || *c == '.'))
            *c = (char)(*c == ',' ? separator : decimal);
    }
    return result;
}

static void assert_unchanged_by(const char *text) {
    assert_string_equal(reading(text).text, original);
}

static void assert_refused(const char *text, int line, const char *cause) {
    const struct outcome outcome = reading(text);
    assert_int_equal(outcome.status, EXIT_BAD_INPUT);
    assert_has(outcome.text, phrase("rows.csv:%d: ", line).text);
    assert_has(outcome.text, cause);
}

TEST(text_survives_and_is_no_formula) {
    assert_has(original, ",\"'=1+1, \"\"é\"\"; `id`\",");
    assert_unchanged_by(original);
    assert_string_equal(read_it().all[0].rows[0].label, label);
    assert_unchanged_by(replaced(original, "'=", "="));
}

TEST(line_ends_marks_and_blank_rows_change_nothing) {
    assert_unchanged_by(text_of("\xEF\xBB\xBF%s", original));
    assert_unchanged_by(replaced(original, "\n", "\r\n"));
    assert_unchanged_by(replaced(original, "\n", "\r"));
    assert_unchanged_by(replaced(original, "\n", "\n\n,,,\n"));
    assert_unchanged_by(text_of("%.*s", (int)strlen(original) - 1, original));
    assert_unchanged_by(text_of("My \"best\" run, with an odd \" in it\n\n%s", original));
}

TEST(semicolons_decimal_commas_and_tabs_change_nothing) {
    assert_unchanged_by(with_marks(original, ';', ','));
    assert_unchanged_by(with_marks(original, ';', '.'));
    assert_unchanged_by(with_marks(original, '\t', '.'));
    assert_unchanged_by(text_of("sep=;\n%s", with_marks(original, ';', ',')));
}

TEST(columns_may_move_multiply_and_change_case) {
    assert_unchanged_by(text_of(",%s", replaced(original, "\n1,", "\n0,1,")));
    assert_unchanged_by(replaced(replaced(original, ",target,", ",target,remark,"), ",sm_90,",
                                 ",sm_90,\"two\nlines\","));
    assert_unchanged_by(
        replaced(replaced(original, "format,run_id", "run_id,format"), "\n1,r1,", "\nr1,1,"));
    char *const capitals = text_of("%s", original);
    for (char *c = capitals; *c != '\n'; c++)
        *c = (char)toupper(*c);
    assert_unchanged_by(capitals);
}

TEST(whole_numbers_may_have_a_zero_fraction) {
    assert_unchanged_by(replaced(original, ",1024,", ",1024.0,"));
    assert_refused(replaced(original, ",1024,", ",1024.5,"), 2, "n '1024.5'");
    assert_refused(replaced(original, ",1024,", ",1.000,"), 2, "separators");
}

TEST(files_joined_with_cat_are_two_runs) {
    char *const second = with_marks(replaced(original, ",r1,", ",r2,"), ';', ',');
    assert_int_equal(reading(text_of("%s\xEF\xBB\xBF%s", original, second)).status, 0);
    const struct runs runs = read_it();
    assert_true(runs.count == 2 && runs.all[0].count == 4 && runs.all[1].count == 4);
    assert_string_not_equal(runs.all[0].name, runs.all[1].name);
}

TEST(a_last_line_cut_anywhere_is_dropped_with_a_warning) {
    const int size = (int)strlen(original);
    const int last = (int)((const char *)memrchr(original, '\n', (size_t)size - 1) - original) + 1;
    for (int cut = last + 1; cut < size - 1; cut++) {
        const struct outcome outcome = reading(text_of("%.*s", cut, original));
        assert_has(outcome.text, "rows.csv:5: warning");
        assert_string_equal(strchr(outcome.text, '\n') + 1, text_of("%.*s", last, original));
    }
}

TEST(what_is_lossy_or_ambiguous_is_refused_with_its_line) {
    assert_refused(replaced(original, ",67108864,", ",6.71E+07,"), 4, "rounded");
    assert_refused(replaced(original, ",median_ms,", ",median,"), 1, "median_ms is missing");
    assert_refused(replaced(original, ",tile,", ",N,"), 1, "n stands twice");
    assert_refused(replaced(original, ",67108864,", ",1024,"), 4, "also on line 2");
    assert_refused(replaced(original, "\n1,", "\n2,"), 2, "newer");
    assert_refused(replaced(original, ",0.75,", ",\"0,75\","), 3, "decimal mark");
    assert_refused(replaced(original, ",0.75,", ",,"), 3, "median_ms");
    assert_refused(replaced(original, ",0.75,", ",-0.75,"), 3, "0 or more");
    assert_refused(replaced(original, ",0.75,", ",0,75,"), 3, "cells");
    assert_refused(replaced(original, ",ok,", ",fine,"), 2, "status");
    assert_refused(replaced(original, "é", "\xE9"), 2, "UTF-8");
    assert_refused(replaced(original, "é", "\xED\xA0\x80"), 2, "UTF-8"); /* a surrogate */
    assert_refused(replaced(original, "é", "\xC0\xAF"), 2, "UTF-8");     /* an overlong slash */
    assert_refused("name,iterations,real_time\nsort,1,2\n", 1, "coalesce-bench");
    assert_refused("", 1, "coalesce-bench");
    assert_refused(text_of("%.*s", (int)strcspn(original, "\n") + 1, original), 1, "no rows");
}

TEST(a_file_over_256_mib_is_refused_unread) {
    assert_int_equal(truncate(path.text, (256 << 20) + 1), 0);
    const struct outcome outcome = in_child(print_back, NULL);
    assert_int_equal(outcome.status, EXIT_BAD_INPUT);
    assert_has(outcome.text, "256 MiB");
}

TEST(a_cell_or_a_line_over_its_limit_is_refused) {
    assert_refused(replaced(original, "é", text_of("%*s", 300 << 10, "x")), 2, "limit of 256 KiB");
    assert_refused(text_of("%s%*s\n", original, 100 << 20, "x"), 6, "limit of 1024 KiB");
    assert_int_equal(reading(replaced(original, "é", text_of("%*s", 128 << 10, "x"))).status, 0);
}

TEST(a_file_may_lack_the_optional_columns_and_no_others) {
    for (size_t c = 0; c < COLUMNS_IN_ALL; c++) {
        char *const padded =
            text_of(",%s", replaced(replaced(original, "\n1,", "\n,1,"), "\n", ",\n"));
        char *const name = strstr(padded, phrase(",%s,", columns[c].name).text);
        name[1] = '?';
        assert_int_equal(reading(padded).status,
                         columns[c].need == COLUMN_OPTIONAL ? EXIT_DONE : EXIT_BAD_INPUT);
        assert_int_equal(columns[c].need == COLUMN_OPTIONAL, c > COLUMN_time);
    }
}

static void report_on_it(const void *unused) {
    (void)unused;
    const struct runs runs = read_runs((char *[]){path.text, path.text}, 2);
    print_findings(stdout, &runs.all[0]);
    print_answers(stdout, &runs.all[0], AS_TEXT);
    compare_runs(&runs, &(struct compare_options){COMPARE_TEXT, true, {.tolerated_percent = 5}});
}

TEST(mutated_files_are_read_or_refused_and_never_crash) {
    static const char inserts[] = "\",;\t\n\r.-e09 :\xEF\xC3";
    uint64_t dice = 4;
    size_t outcomes[EXIT_BAD_INPUT + 1] = {0};
    for (int round = 0; round < 1500; round++) {
        char bytes[4096];
        unsigned size = (unsigned)snprintf(bytes, sizeof bytes, "%s", original);
        for (unsigned edits = 1 + roll(&dice, 3); edits > 0 && size > 0; edits--) {
            const unsigned at = roll(&dice, size),
                           span = roll(&dice, 1 + (size - at) / (1 + roll(&dice, 80)));
            const unsigned edit = roll(&dice, 4);
            if (edit == 0) {
                memmove(bytes + at, bytes + at + span, (size -= span) - at);
            } else if (edit == 1 && size + span < sizeof bytes) {
                memmove(bytes + at + span, bytes + at, size - at);
                size += span;
            } else {
                bytes[at] = inserts[roll(&dice, sizeof inserts)];
            }
        }
        save(bytes, size);
        const struct outcome outcome = in_child(report_on_it, NULL);
        if (outcome.status != EXIT_DONE && outcome.status != EXIT_BAD_INPUT)
            fail_msg("round %d: %s", round, outcome.text);
        outcomes[outcome.status]++;
    }
    assert_true(outcomes[EXIT_DONE] > 50 && outcomes[EXIT_BAD_INPUT] > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_survives_and_is_no_formula),
        cmocka_unit_test(line_ends_marks_and_blank_rows_change_nothing),
        cmocka_unit_test(semicolons_decimal_commas_and_tabs_change_nothing),
        cmocka_unit_test(columns_may_move_multiply_and_change_case),
        cmocka_unit_test(whole_numbers_may_have_a_zero_fraction),
        cmocka_unit_test(files_joined_with_cat_are_two_runs),
        cmocka_unit_test(a_last_line_cut_anywhere_is_dropped_with_a_warning),
        cmocka_unit_test(what_is_lossy_or_ambiguous_is_refused_with_its_line),
        cmocka_unit_test(a_file_over_256_mib_is_refused_unread),
        cmocka_unit_test(a_cell_or_a_line_over_its_limit_is_refused),
        cmocka_unit_test(a_file_may_lack_the_optional_columns_and_no_others),
        cmocka_unit_test(mutated_files_are_read_or_refused_and_never_crash),
    };
    return cmocka_run_group_tests_name("reader", tests, write_original, NULL);
}
