/* Which results count as the same. */
#include <limits.h>
#include <math.h>
#include <stddef.h>

#include "tests/support.h"
#include "tools/advise/agreement.h"
#include "tools/advise/outputs.h"

enum { COUNT = 1000, RUNS = 3, JUDGED = RUNS };

struct grain {
    float height;
    char kind;
    double age;
    void *next;
    unsigned flags : 3;
};

static struct leaf leaves[] = {
    {"height", .type = "float", .offset = offsetof(struct grain, height), .size = 4},
    {"kind", .type = "char", .offset = offsetof(struct grain, kind), .size = 1},
    {"age", .type = "double", .offset = offsetof(struct grain, age), .size = 8},
    {"next", .offset = offsetof(struct grain, next), .size = 8, .is_pointer = true},
    {"flags", .type = "unsigned", .offset = 24, .size = 4, .bit_count = 3},
};
static const struct record record = {"grain", .size = sizeof(struct grain), .leaves = leaves,
                                     .leaf_count = COUNT_OF(leaves)};

static struct grain grains[RUNS + 1][COUNT];
static float floats[RUNS + 1][COUNT];
static double doubles[RUNS + 1][COUNT];
static unsigned words[RUNS + 1][COUNT];
static struct truth truth;

static void start(double tolerance) {
    truth = (struct truth){&record, tolerance, .count = RUNS};
    for (size_t run = 0; run <= RUNS; run++)
        for (unsigned i = 0; i < COUNT; i++) {
            memset(&grains[run][i], run == JUDGED ? 0xA8 : 0, sizeof grains[run][i]);
            grains[run][i].height = floats[run][i] = (float)sin(i) * 100;
            grains[run][i].age = doubles[run][i] = sin(i) * 100;
            grains[run][i].kind = (char)i;
            grains[run][i].flags = i % 8;
            words[run][i] = i * 2654435761U;
        }
}

/* The judged run copies its bytes in two pieces, as the pointer may. */
static struct agreement judge(const void *runs, size_t size, bool holds_records) {
    static struct copy copies[RUNS];
    const unsigned char *const bytes = runs;
    for (size_t run = 0; run < RUNS; run++) {
        copies[run] = (struct copy){bytes + run * size, size, 0, false};
        truth.runs[run] = (struct results){&copies[run], 1, size, false, false};
    }
    const unsigned char *const judged = bytes + JUDGED * size;
    struct copy pieces[] = {{judged, size / 2, 0, holds_records},
                            {judged + size / 2, size / 2, size / 2, holds_records}};
    return compare_results(&truth, &(struct results){pieces, 2, size, false, false});
}
#define JUDGE(runs, holds_records) judge(runs, sizeof(runs)[0], holds_records)

static void assert_agrees(struct agreement agreement) {
    assert_string_equal(agreement.difference.text, "");
    assert_false(is_inconclusive(&agreement));
}

TEST(holes_and_pointers_and_spare_bits_do_not_count) {
    start(0);
    assert_agrees(JUDGE(grains, true));
    assert_has(JUDGE(grains, false).difference.text, "the value at byte 4");
}

TEST(the_first_record_that_differs_is_named_with_its_member) {
    start(0);
    grains[JUDGED][900].height = 1;
    grains[JUDGED][7].flags = 2;
    assert_has(JUDGE(grains, true).difference.text, "flags of record 7 is 2 in place of 7");
    grains[JUDGED][3].age = NAN;
    assert_has(JUDGE(grains, true).difference.text, "age of record 3 is nan");
}

TEST(floats_agree_on_one_side_of_the_tolerance) {
    const double tolerances[] = {0, 1e-3};
    for (size_t t = 0; t < COUNT_OF(tolerances); t++)
        for (int is_beyond = 0; is_beyond < 2; is_beyond++) {
            const double share = is_beyond ? 1.1 : 0.9;
            start(tolerances[t]);
            floats[JUDGED][11] *= (float)(1 + share * (t ? tolerances[t] : 1e-5));
            doubles[JUDGED][11] *= 1 + share * (t ? tolerances[t] : 1e-11);
            grains[JUDGED][11].height = floats[JUDGED][11];
            assert_int_equal(*JUDGE(floats, false).difference.text != 0, is_beyond);
            assert_int_equal(*JUDGE(doubles, false).difference.text != 0, is_beyond);
            assert_int_equal(*JUDGE(grains, true).difference.text != 0, is_beyond);
        }
}

TEST(a_huge_number_hides_no_difference_in_the_others) {
    start(0);
    for (size_t run = 0; run <= RUNS; run++)
        grains[run][0].height = 1e30F;
    grains[JUDGED][11].height *= 1.001F;
    assert_has(JUDGE(grains, true).difference.text, "height of record 11");
}

TEST(integers_have_to_be_exact) {
    start(0);
    words[JUDGED][500]++;
    assert_has(JUDGE(words, false).difference.text, "the value at byte 2000");
    for (size_t run = 0; run <= RUNS; run++)
        for (unsigned i = 0; i < COUNT; i++)
            words[run][i] = 1000000 * (i % 100) + (run == JUDGED && i == 99);
    assert_has(JUDGE(words, false).difference.text, "is 99000001 in place of 99000000");
}

TEST(the_noise_of_one_racy_sum_counts_for_its_neighbours) {
    start(0);
    floats[1][11] *= 1.00005F;
    floats[JUDGED][14] *= 1.0002F;
    assert_agrees(JUDGE(floats, false));
    assert_true(varies(&truth));
    floats[JUDGED][14] *= 1.001F;
    assert_has(JUDGE(floats, false).difference.text, "at byte 56");
}

TEST(results_that_vary_by_themselves_prove_nothing) {
    for (unsigned unsteady = 9; unsteady <= 11; unsteady += 2) {
        start(0);
        for (unsigned i = 0; i < unsteady; i++) {
            floats[1][i] += 50;
            floats[JUDGED][i] -= 50;
        }
        const struct agreement agreement = JUDGE(floats, false);
        assert_string_equal(agreement.difference.text, "");
        assert_int_equal(is_inconclusive(&agreement), unsteady == 11);
    }
}

TEST(results_that_are_mostly_nan_prove_nothing) {
    for (unsigned lost = COUNT / 2; lost <= COUNT / 2 + 1; lost++) {
        start(0);
        for (unsigned i = 0; i < lost; i++) {
            doubles[0][i] = -NAN;
            memcpy(&floats[0][i], &(int){INT_MAX}, sizeof(float));
            words[0][i] = INT_MAX;
        }
        JUDGE(doubles, false);
        assert_int_equal(obstacle_in(&truth) != NULL, lost > COUNT / 2);
        JUDGE(floats, false);
        assert_int_equal(obstacle_in(&truth) != NULL, lost > COUNT / 2);
        /* These are the distances of a search that has reached few nodes. */
        words[0][COUNT - 1] = 3;
        JUDGE(words, false);
        assert_null(obstacle_in(&truth));
    }
}

TEST(printed_lines_are_shown_unless_they_vary_by_themselves) {
    struct known_output known = {0};
    learn_output(&known, "took 12 ms\nenergy 1.5\n");
    learn_output(&known, "took 13 ms\nenergy 1.5\n");
    assert_string_equal(news_in(&known, "took 7 ms\nenergy 1.5\n").text, "");
    assert_string_equal(news_in(&known, "took 7 ms\nenergy -7\n").text,
                        "printed \"energy -7\" in place of \"energy 1.5\"");
    assert_string_equal(news_in(&known, "energy 1.5\nWARNING\n").text, "also printed \"WARNING\"");
    assert_string_equal(news_in(&known, "").text, "did not print \"energy 1.5\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holes_and_pointers_and_spare_bits_do_not_count),
        cmocka_unit_test(the_first_record_that_differs_is_named_with_its_member),
        cmocka_unit_test(floats_agree_on_one_side_of_the_tolerance),
        cmocka_unit_test(a_huge_number_hides_no_difference_in_the_others),
        cmocka_unit_test(integers_have_to_be_exact),
        cmocka_unit_test(the_noise_of_one_racy_sum_counts_for_its_neighbours),
        cmocka_unit_test(results_that_vary_by_themselves_prove_nothing),
        cmocka_unit_test(results_that_are_mostly_nan_prove_nothing),
        cmocka_unit_test(printed_lines_are_shown_unless_they_vary_by_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
