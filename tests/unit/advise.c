/* The advisor's search, its run-time kernels and its answer, on made-up records and times. */
#include "tests/support.h"

#include <stdlib.h>

#include "tools/advise/answer.h"
#include "tools/advise/compile.h"
#include "tools/advise/declaration.h"

static struct record record;
static struct workload workload;
static struct study study;
static struct scores scores;

static void start_study(uint64_t *dice, unsigned count, bool packed) {
    record = (struct record){.name = "thing", .align = packed ? 1 : 8, .count = count};
    unsigned end = 0;
    for (unsigned s = 0; s < count; s++) {
        const unsigned size = dice ? 1U << roll(dice, 4) : 4,
                       offset = packed ? end : (unsigned)round_up(end, size);
        record.scalars[s] = (struct scalar){.path = text_of("m%u[%u]", s / 2, s % 2),
                                            .offset = offset,
                                            .size = size,
                                            .unit = s,
                                            .unit_align = size,
                                            .member = s % 2 ? record.scalars[s - 1].offset : offset,
                                            .member_align = 1};
        const struct leaf leaf = {.path = record.scalars[s].path, .offset = offset, .size = size};
        APPEND(record.leaves, record.leaf_count, leaf);
        end = offset + size;
    }
    record.size = (unsigned)round_up(end, record.align);
}

static void search(const char *first, const char *second) {
    workload = parse_workload(&record, (const char *[]){first, second}, 2, 1 << 20);
    study = (struct study){&record, &workload, list_candidates(&record, &workload), 0};
    scores = predict_scores(&study);
}

static size_t named(const char *name) {
    return find_candidate(&study.candidates, "", name);
}

TEST(no_candidate_overlaps_or_misaligns_a_scalar) {
    enum { N = 300 };
    uint64_t dice = 5;
    for (int round = 0; round < 20; round++) {
        start_study(&dice, 8 + roll(&dice, 20), round % 4 == 0);
        search("a:read=m0,m2[1];write=m1", "b:read=m1,m3;order=random");
        for (size_t c = DECLARED_SORTED + 1; c < study.candidates.count; c++) {
            const struct coalesce_layout *const layout = &study.candidates.all[c].layout;
            bool *const taken = allocate(layout_bytes(layout, N), sizeof(bool));
            for (size_t k = 0; k < (size_t)N * record.count; k++) {
                const unsigned f = (unsigned)(k / N), size = record.scalars[f].size;
                const size_t at = layout_address(layout, N, k % N, f);
                assert_true(at % size == 0 && at + size <= layout_bytes(layout, N));
                assert_null(memchr(taken + at, true, size));
                memset(taken + at, true, size);
            }
            free(taken);
        }
    }
}

TEST(the_model_favours_a_split_for_one_sparse_and_one_random_kernel) {
    start_study(NULL, 32, false);
    search("scan:read=m0[0];weight=4", "visit:read=m1,m2,m3,m4,m5,m6,m7,m8;order=random");
    assert_int_equal(study.candidates.all[scores.all[0].candidate].family, LAYOUT_SPLIT);
    scores = shortlist(&study, scores, named("aosoa8"));
    assert_true(score_of(scores, 0) && score_of(scores, named("soa")) &&
                score_of(scores, named("aosoa8")));
    assert_null(score_of(scores, named("aosoa128")));
}

TEST(the_run_time_kernels_compile_for_old_and_new_gpus) {
    uint64_t dice = 6;
    const char *const layouts[] = {"aos", "soa", "aosoa8", "split-mixed"};
    for (size_t i = 0; i < 2 * COUNT_OF(layouts); i++) {
        start_study(&dice, 12, i == 0);
        search("a:read=all;write=m1", "b:read=m0[1],m4;order=random");
        const struct coalesce_layout *const layout =
            &study.candidates.all[named(layouts[i / 2])].layout;
        const struct usage *const usage = &workload.kernels[i % 2].usage;
        const enum route route = i % 2 ? ROUTE_BOTH : ROUTE_STRAIGHT;
        struct compiled kernel = {.layout = layout, .usage = usage, .route = route};
        compile_kernel(&kernel, i / 2 % 2 ? 75 : 90);
        assert_memory_equal(kernel.image, "\177ELF", 4);
    }
}

TEST(a_kernel_that_writes_nothing_still_loads_what_the_model_counts) {
    start_study(NULL, 16, false);
    search("a:read=m0,m1,m5[1]", "b:read=all");
    struct compiled kernel = {.layout = &study.candidates.all[named("aos16")].layout,
                              .usage = &workload.kernels[0].usage};
    compile_kernel(&kernel, 79); /* no such GPU, so the result is PTX */
    const char *const vector = strstr(kernel.image, "ld.global.v4");
    assert_non_null(vector);
    const char *const scalar = strstr(vector + 1, "ld.global.");
    assert_non_null(scalar);
    assert_null(strstr(scalar + 1, "ld.global."));
}

static void print_answer(const void *unused) {
    (void)unused,
        printf("[%s]", study.candidates.all[answer_from_times(stdout, &study, scores)].name);
}

static void add_score(const char *layout, double a_ms, double b_ms) {
    struct score score = *score_of(predict_scores(&study), named(layout));
    const double times[] = {a_ms, b_ms};
    for (size_t k = 0; k < COUNT_OF(times); k++) {
        score.kernel_ms[k] = times[k];
        score.kernel_low_ms[k] = 0.999 * times[k];
        score.kernel_high_ms[k] = 1.001 * times[k];
    }
    score.conversion_ms = 20;
    APPEND(scores.all, scores.count, score);
}

static void start_timing(const char *first, const char *second) {
    start_study(NULL, 16, false);
    search(first, second);
    scores = (struct scores){.cache_bytes = 20 << 20};
}

static struct outcome answer(void) {
    add_up(&study, &scores);
    rank_by_time(scores);
    return in_child(print_answer, NULL);
}

/* The total times of the current layout, which takes 10, after each change. */
static struct outcome answer_for(double aligned, double soa, double members) {
    start_timing("a:read=all;write=all", "b:read=all;write=all;weight=3");
    const struct {
        const char *layout;
        double ms;
    } all[] = {{"aos", 10}, {"aligned", aligned}, {"soa", soa}, {"members", members}};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        add_score(all[i].layout, all[i].ms / 4, all[i].ms / 4);
    return answer();
}

TEST(the_fastest_is_recommended_with_its_reason_and_payback) {
    const struct outcome said = answer_for(9, 2, 4);
    assert_ptr_equal(strstr(said.text, "These times are of model kernels"), said.text);
    assert_has(said.text, "real gain can be nil");
    assert_has(said.text, "2. Change the layout: 5.00× faster, as soa.");
    assert_has(said.text, "Why: b gains most, from 2.50 ms to 500 µs:\n     by the model, 2 stored "
                          "sectors per record in place of 8");
    assert_has(said.text, "3 passes");
    assert_has(said.text, "Recommendation: change the layout");
}

TEST(a_tie_keeps_the_layout_and_a_near_tie_takes_the_simpler) {
    assert_has(answer_for(9.9, 9.8, 9.9).text, "keep your layout (aos)");
    assert_has(answer_for(10, 2.01, 2).text, "[soa]");
}

TEST(the_cheapest_fix_that_gets_most_of_the_gain_comes_first) {
    struct outcome said = answer_for(2.6, 2.1, 4);
    assert_has(said.text, "struct alignas(16) thing { ... };   // 64 bytes, as now");
    assert_has(said.text, "Recommendation: change the declaration, which gets 94%");
    said = answer_for(6, 2, 4);
    assert_has(said.text, "Recommendation: change the layout, which gets 100%");
}

TEST(a_column_that_now_fits_the_cache_is_the_reason) {
    start_timing("a:read=m0[0];order=random", "b:read=m1");
    add_score("aos", 3, 1);
    add_score("soa", 1, 1);
    assert_has(answer().text, "4.19 MB in place of 33.6, which fits L2");
}

/* a runs from the cache, faster than any model kernel, so a fifth of its 10 ms can count. Of b's
 * 50 ms its model kernel explains 5. */
TEST(a_traced_kernel_is_credited_with_no_more_than_it_took_or_its_model_kernel_explains) {
    start_timing("a:read=m0;weight=100", "b:read=m1;weight=5");
    workload.program_ms = 100;
    workload.kernels[0].measured_ms = 10;
    workload.kernels[1].measured_ms = 50;
    add_score("aos", 1, 1);
    add_score("soa", 0.5, 0.2);
    add_up(&study, &scores);
    assert_float_equal(scores.all[0].total_ms.value, 100, 1e-3);
    assert_float_equal(scores.all[1].total_ms.value, 100 - 2 - 4, 1e-3);
}

TEST(a_traced_program_is_not_denied_a_gain_that_model_kernels_lack) {
    for (int is_traced = 0; is_traced < 2; is_traced++) {
        start_timing("a:read=m0", "b:read=m1");
        workload.is_traced = is_traced;
        add_score("aos", 1, 1);
        add_score("soa", 1, 1);
        assert_has(answer().text, is_traced ? "your program may" : "keep your layout");
    }
}

TEST(a_kernel_that_a_trace_has_not_timed_counts_as_its_model_kernel) {
    start_timing("timed:read=m0", "untimed:read=m1");
    workload.is_traced = true;
    workload.program_ms = workload.kernels[0].measured_ms = 1;
    add_score("aos", 1, 4);
    add_score("soa", 1, 2);
    add_up(&study, &scores);
    assert_float_equal(scores.all[0].total_ms.value, 5, 1e-3);
    assert_float_equal(scores.all[1].total_ms.value, 3, 1e-3);
}

/* Its loads and its stores are of two arrays, and together took 6 ms. */
TEST(a_traced_kernel_gets_no_faster_than_its_best_model_kernels) {
    start_timing("loads:read=m0", "stores:write=m1");
    workload.program_ms = 6;
    for (size_t k = 0; k < 2; k++)
        workload.kernels[k].rank = 1, workload.kernels[k].measured_ms = 3;
    add_score("aos", 1, 9);
    add_score("soa", 1, 1);
    add_up(&study, &scores);
    assert_float_equal(scores.all[0].total_ms.value, 6, 1e-3);
    assert_float_equal(scores.all[1].total_ms.value, 2, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_candidate_overlaps_or_misaligns_a_scalar),
        cmocka_unit_test(the_model_favours_a_split_for_one_sparse_and_one_random_kernel),
        cmocka_unit_test(the_run_time_kernels_compile_for_old_and_new_gpus),
        cmocka_unit_test(a_kernel_that_writes_nothing_still_loads_what_the_model_counts),
        cmocka_unit_test(the_fastest_is_recommended_with_its_reason_and_payback),
        cmocka_unit_test(a_tie_keeps_the_layout_and_a_near_tie_takes_the_simpler),
        cmocka_unit_test(the_cheapest_fix_that_gets_most_of_the_gain_comes_first),
        cmocka_unit_test(a_column_that_now_fits_the_cache_is_the_reason),
        cmocka_unit_test(
            a_traced_kernel_is_credited_with_no_more_than_it_took_or_its_model_kernel_explains),
        cmocka_unit_test(a_traced_program_is_not_denied_a_gain_that_model_kernels_lack),
        cmocka_unit_test(a_kernel_that_a_trace_has_not_timed_counts_as_its_model_kernel),
        cmocka_unit_test(a_traced_kernel_gets_no_faster_than_its_best_model_kernels),
    };
    return cmocka_run_group_tests_name("advise", tests, NULL, NULL);
}
