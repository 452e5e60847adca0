/* Statistics, and findings for an experiment that the code has never heard of. */
#include "tests/support.h"

#include <math.h>

#include "lib/analysis/prose/first_screen.h"
#include "lib/analysis/prose/full_listing.h"
#include "lib/analysis/prose/who_wins.h"

enum { BIG = 1 << 26 };

static void print_all(const void *run) {
    print_findings(stdout, run);
}

static void print_screen(const void *run) {
    print_answers(stdout, run, AS_TEXT);
}

static void print_markdown(const void *run) {
    print_answers(stdout, run, AS_MARKDOWN);
}

static void print_title(const void *run) {
    puts(finding_of(find_headlines(run)->all->curve, 0));
}

#define RUN_OF(all) (&(struct run){.rows = (all), .count = COUNT_OF(all), .name = (char[]){"Card"}})
#define FINDINGS_OF(rows) in_child(print_all, RUN_OF(rows))
#define TITLE_OF(rows) in_child(print_title, RUN_OF(rows))
#define SCREEN_OF(rows) in_child(print_screen, RUN_OF(rows))

TEST(the_interval_of_nine_samples_leaves_out_one_at_each_end) {
    double samples[] = {9, 1, 5, 3, 7, 2, 8, 4, 600};
    const struct interval median = median_of(samples, COUNT_OF(samples));
    assert_true(median.value == 5 && median.low == 2 && median.high == 9);
}

TEST(the_interval_covers_the_true_median) {
    uint64_t dice = 3;
    for (size_t count = 9; count <= 45; count += 12) {
        int covered = 0;
        for (int round = 0; round < 4000; round++) {
            double samples[45];
            for (size_t i = 0; i < count; i++)
                samples[i] = pow(roll(&dice, 1000000) / 1e6, 3);
            const struct interval median = median_of(samples, count);
            covered += median.low <= 0.125 && 0.125 <= median.high;
        }
        assert_in_range(covered, 3760, 3960);
    }
}

TEST(small_or_unseparated_differences_are_ties) {
    assert_int_equal(verdict_of((struct interval){1.029, 1.028, 1.03}), VERDICT_TIE);
    assert_int_equal(verdict_of((struct interval){1.5, 0.99, 2}), VERDICT_TIE);
    assert_int_equal(verdict_of((struct interval){0.5, 0.2, 1.01}), VERDICT_TIE);
    assert_int_equal(verdict_of((struct interval){1.04, 1.01, 1.06}), VERDICT_FASTER);
    assert_int_equal(verdict_of((struct interval){0.96, 0.95, 0.97}), VERDICT_SLOWER);
}

TEST(the_conclusion_follows_the_rows) {
    struct row rows[] = {made_up_row("aos", "", BIG, 8), made_up_row("soa", "aos:layout", BIG, 2)};
    assert_has(FINDINGS_OF(rows).text, "4.00× faster (3.99–4.01)    layout     64 B, n=2^26");
    assert_has(SCREEN_OF(rows).text, "runs novel (64 B)                      SoA 4.0× faster");
    rows[1] = made_up_row("soa", "aos:layout", BIG, 16);
    assert_has(SCREEN_OF(rows).text, "AoS 2.0× faster");
    assert_has(FINDINGS_OF(rows).text, "2.00× slower");
    rows[1].status = "failed";
    assert_has(FINDINGS_OF(rows).text, "nothing to compare");
    assert_has(SCREEN_OF(rows).text, "SoA failed");
}

TEST(the_same_speed_needs_a_narrow_interval) {
    struct row rows[] = {made_up_row("aos", "", BIG, 8), made_up_row("soa", "aos:layout", BIG, 8)};
    assert_has(SCREEN_OF(rows).text, "same speed");
    rows[1].high_ms = 12;
    assert_has(SCREEN_OF(rows).text, "too noisy to tell");
}

TEST(the_headline_is_the_one_that_is_declared) {
    struct row rows[6];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const size_t place = i / 2;
        rows[i] = i % 2 ? made_up_row("soa", "aos:layout", BIG, 1)
                        : made_up_row("aos", "", BIG, 2.0 + (double)place);
        rows[i].record_bytes = rows[i].touched_bytes = 8 << place;
        rows[i].headline = place == 0 ? "does little" : "";
    }
    assert_has(SCREEN_OF(rows).text, "does little                            SoA 2.0× faster");
}

TEST(a_varied_setting_is_told_in_its_order) {
    struct row rows[6];
    const char *const workloads[] = {"depth=9", "depth=10", "depth=200"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = i % 2 ? made_up_row("soa", "aos:layout", BIG, i < 4 ? 1 : 9)
                        : made_up_row("aos", "", BIG, 3);
        rows[i].workload = workloads[i / 2];
    }
    assert_has(TITLE_OF(rows).text,
               "SoA beats AoS up to depth=10 (3.0×); AoS wins at depth=200 (3.0×)");
}

TEST(flagged_rows_feed_no_headline) {
    struct row rows[] = {made_up_row("aos", "", 1024, 3), made_up_row("soa", "aos:layout", 1024, 1),
                         made_up_row("aos", "", BIG, 90), made_up_row("soa", "aos:layout", BIG, 1)};
    rows[3].flags = FLAG_ABOVE_PEAK;
    assert_has(FINDINGS_OF(rows).text, "3.00× faster");
    rows[0].flags = FLAG_CACHE_SIZED;
    assert_has(FINDINGS_OF(rows).text, "[above-peak]");
}

TEST(a_chain_takes_several_causes_apart) {
    struct row rows[] = {made_up_row("a", "", BIG, 8), made_up_row("b", "a:allocation", BIG, 4),
                         made_up_row("c", "d:algorithm b:library", BIG, 4),
                         made_up_row("d", "a:several", BIG, 1)};
    const struct outcome findings = FINDINGS_OF(rows);
    assert_has(findings.text,
               "steps: allocation 2.00× (33%), library 1.00× (0%), algorithm 4.00× (67%)");
    assert_has(findings.text, "allocation costs 4.00 ms per call");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        rows[i].layout = "soa";
    assert_has(SCREEN_OF(rows).text, "novel            d       8.0×  a");
}

TEST(a_crossover_is_named) {
    struct row rows[] = {made_up_row("a", "", 4096, 1), made_up_row("b", "a:algorithm", 4096, 2),
                         made_up_row("a", "", BIG, 8), made_up_row("b", "a:algorithm", BIG, 2)};
    assert_has(FINDINGS_OF(rows).text, "crossover: a wins 1 of 2 cases, up to 64 B, n=2^12");
}

TEST(a_conversion_is_repaid_in_whole_passes) {
    struct row rows[] = {made_up_row("aos", "", BIG, 3), made_up_row("soa", "aos:layout", BIG, 1),
                         made_up_row("slow", "", BIG / 2, 9),
                         made_up_row("fast", "slow:access", BIG / 2, 2.5)};
    for (size_t i = 2; i < 4; i++) {
        rows[i].experiment = "change";
        rows[i].workload = "aos-to-soa";
        rows[i].layout = "soa";
    }
    assert_has(FINDINGS_OF(rows).text, "3 passes repay it where plain SoA wins");
}

TEST(an_unresolved_time_has_no_ratio) {
    struct row rows[] = {made_up_row("a", "", BIG, 8), made_up_row("b", "a:algorithm", BIG, 1e-6)};
    const char *const flags[] = {FLAG_BELOW_RESOLUTION, FLAG_LAUNCH_BOUND " " FLAG_ABOVE_PEAK};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        rows[1].flags = flags[i];
        const struct outcome findings = FINDINGS_OF(rows);
        assert_has(findings.text, "under resolution vs 8.00 ms");
        assert_null(strstr(findings.text, "×"));
    }
}

TEST(a_reason_names_only_what_differs_in_the_direction_of_the_result) {
    struct row rows[] = {made_up_row("aos", "", 1000, 8),
                         made_up_row("soa", "aos:layout", 1000, 2)};
    for (size_t i = 0; i < 2; i++) {
        rows[i].model_load_sectors = rows[i].model_store_sectors = i ? 2000 : 16000;
        rows[i].model_dram_bytes = 128000;
    }
    assert_has(FINDINGS_OF(rows).text,
               "by the model, AoS stores into 16 sectors per record, and SoA 2");
    rows[0].model_dram_bytes = 1000000;
    assert_has(FINDINGS_OF(rows).text, "AoS moves 1000 bytes of DRAM per record, and SoA 128");
    rows[0].median_ms = rows[0].low_ms = rows[0].high_ms = 1;
    assert_null(strstr(FINDINGS_OF(rows).text, "model"));
}

/* The extent also counts the empty line after the last newline. */
static size_t lines_in(const char *text) {
    return extent_of(text).lines - 1;
}

TEST(only_a_full_screen_leaves_out_an_experiment) {
    static struct row rows[2 * SCREEN_LINES];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = made_up_row(i % 2 ? "b" : "a", i % 2 ? "a:pattern" : "", BIG, i % 2 ? 1 : 2);
        rows[i].experiment = text_of("e%zu.", i / 2);
    }
    const struct outcome screen = SCREEN_OF(rows);
    assert_int_equal(lines_in(screen.text), SCREEN_LINES);
    assert_has(screen.text, "There is no room for 4 more.");
    assert_has(in_child(print_markdown, RUN_OF(rows)).text, phrase("e%d.", SCREEN_LINES - 1).text);
}

TEST(one_screen_has_room_for_every_experiment) {
    static struct row rows[12 * 20];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = made_up_row(text_of("v%zu", i % 20), "v0:layout", BIG, 1);
        rows[i].experiment = text_of("e%zu.", i / 20);
    }
    const struct outcome findings = SCREEN_OF(rows);
    assert_in_range(lines_in(findings.text), 12, SCREEN_LINES);
    for (int e = 0; e < 12; e++)
        assert_has(findings.text, phrase("e%d.", e).text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_of_nine_samples_leaves_out_one_at_each_end),
        cmocka_unit_test(the_interval_covers_the_true_median),
        cmocka_unit_test(small_or_unseparated_differences_are_ties),
        cmocka_unit_test(the_conclusion_follows_the_rows),
        cmocka_unit_test(flagged_rows_feed_no_headline),
        cmocka_unit_test(a_chain_takes_several_causes_apart),
        cmocka_unit_test(a_crossover_is_named),
        cmocka_unit_test(a_conversion_is_repaid_in_whole_passes),
        cmocka_unit_test(an_unresolved_time_has_no_ratio),
        cmocka_unit_test(a_reason_names_only_what_differs_in_the_direction_of_the_result),
        cmocka_unit_test(the_same_speed_needs_a_narrow_interval),
        cmocka_unit_test(the_headline_is_the_one_that_is_declared),
        cmocka_unit_test(a_varied_setting_is_told_in_its_order),
        cmocka_unit_test(only_a_full_screen_leaves_out_an_experiment),
        cmocka_unit_test(one_screen_has_room_for_every_experiment),
    };
    return cmocka_run_group_tests_name("findings", tests, NULL, NULL);
}
