/* The real experiments, as far as they go without a GPU. */
#include "tests/support.h"

#include <stdlib.h>

#include "bench/experiments.h"
#include "harness/plan.h"
#include "kernels/records/catalogue.h"
#include "kernels/records/columns.h"
#include "kernels/records/peers.h"
#include "kernels/records/plain.h"

#define X(name) &name##_experiment,
static const struct experiment *const experiments[] = {EXPERIMENTS(X)};
#undef X

static struct trial planned(const struct experiment *experiment, size_t width, size_t n,
                            const char *variant) {
    const struct selection selection = {
        .sizes = &n, .size_count = 1, .widths = &width, .width_count = 1};
    struct plan plan = {0};
    plan_experiment(&plan, experiment, &selection, (struct room){ON_GPU, 1 << 20, 50 << 20});
    size_t t = 0;
    while (!same(plan.cases[0].trials[t].variant->name, variant))
        t++;
    return plan.cases[0].trials[t];
}

TEST(planned_bytes_are_exact_beyond_32_bits) {
    const struct {
        size_t n;
        const char *note;
    } cases[] = {{(size_t)1 << 30, "needs 12884905984 bytes"},
                 {((size_t)1 << 31) + 1, "needs 25769807872 bytes"},
                 {((size_t)1 << 32) + 1, "needs 51539611648 bytes"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct row row = planned(&rotate_experiment, 12, cases[i].n, "soa-plain").row;
        assert_has(row.note, cases[i].note);
        assert_int_equal(row.useful_bytes, 24 * cases[i].n);
        assert_int_equal(
            planned(&width_experiment, 256, cases[i].n, "aos-plain").row.model_dram_bytes,
            512 * cases[i].n);
    }
}

TEST(sizes_that_indices_cannot_count_are_skipped) {
    assert_has(planned(&sort_experiment, 8, (size_t)1 << 31, "thrust-zip").row.note, "2147483647");
    assert_has(planned(&gather_experiment, 8, (size_t)1 << 32, "aos-plain").row.note, "4294967295");
}

TEST(useful_bytes_have_no_padding_and_no_indices) {
    assert_int_equal(planned(&rotate_experiment, 12, 1000, "aos-padded-plain").row.useful_bytes,
                     24000);
    assert_int_equal(planned(&stride_experiment, 236, 1000, "aos-plain").row.useful_bytes, 8000);
    assert_int_equal(planned(&gather_experiment, 28, 1000, "soa-tuned").row.useful_bytes, 56000);
}

TEST(a_quick_run_has_every_variant_at_two_sizes) {
    const struct experiment *const without_cub[] = {&rotate_experiment, &stride_experiment,
                                                    &gather_experiment};
    const size_t large[] = {1 << 26, 1 << 26, 1 << 22}, widths[] = {1, 3, 3};
    for (size_t e = 0; e < COUNT_OF(without_cub); e++) {
        struct plan plan = {0};
        plan_experiment(&plan, without_cub[e], &(struct selection){.quick = true},
                        (struct room){ON_GPU, SIZE_MAX, 50 << 20});
        for (size_t c = 0; c < 2 * widths[e]; c++)
            assert_int_equal(plan.cases[c].trials->n, c % 2 ? large[e] : 4096);
        assert_int_equal(plan.cases[0].count, without_cub[e]->variant_count);
    }
}

static size_t largest_n(const struct experiment *experiment, bool quick, size_t cache_mib) {
    struct plan plan = {0};
    plan_experiment(&plan, experiment, &(struct selection){.quick = quick},
                    (struct room){ON_GPU, (size_t)24 << 30, cache_mib << 20});
    size_t largest = 0;
    for (size_t c = 0; c < plan.count; c++)
        if (plan.cases[c].trials->series->record_bytes == 64 && !*plan.cases[c].trials->row.note)
            largest = plan.cases[c].trials->n > largest ? plan.cases[c].trials->n : largest;
    return largest;
}

TEST(one_column_outgrows_the_cache_of_every_card) {
    const size_t caches[] = {6, 50, 60, 72, 96, 126};
    for (size_t i = 0; i < 2 * COUNT_OF(caches); i++)
        assert_int_equal(largest_n(&stride_experiment, i % 2, caches[i / 2]),
                         caches[i / 2] > 64 ? 1 << 27 : 1 << 26);
}

TEST(every_table_is_whole_and_every_edge_names_another_variant) {
    for (size_t e = 0; e < COUNT_OF(experiments); e++) {
        const struct experiment *const experiment = experiments[e];
        size_t headlines = 0;
        for (size_t s = 0; s < experiment->series_count; s++)
            headlines += experiment->series[s].headline != NULL;
        assert_true(headlines > 0);
        for (size_t v = 0; v < experiment->variant_count; v++) {
            const struct variant *const variant = &experiment->variants[v];
            assert_true(variant->name && !variant->run != !variant->function);
            assert_int_equal(variant->tile > 1, variant->layout == LAYOUT_AOSOA);
            for (const struct baseline *at = variant->baselines;
                 at < variant->baselines + MOST_BASELINES && at->differs; at++) {
                assert_true(at->variant < experiment->variant_count && at->variant != v);
                const struct variant *const other = &experiment->variants[at->variant];
                if (at->differs == BY_LAYOUT)
                    assert_true(other->api == variant->api && other->tuning == variant->tuning);
                if (at->differs == BY_ALLOCATION)
                    assert_true(other->api == variant->api && other->layout == variant->layout);
                if (at->differs == BY_LIBRARY || at->differs == BY_ACCESS)
                    assert_int_equal(other->layout, variant->layout);
            }
        }
    }
}

/* The linker puts these in place of the steps that a variant takes before it looks for its last
 * kernel. Any other launch fails for want of a GPU, but only once it has found its kernel. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
struct error __wrap_launch_records(void) {
    return NO_ERROR;
}
struct error __wrap_library_invert(void) {
    return NO_ERROR;
}
struct error __wrap_sort_indices(void) {
    return NO_ERROR;
}
struct error __wrap_library_sort(void) {
    return NO_ERROR;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static size_t count_missing_kernels(const struct experiment *experiment) {
    struct plan plan = {0};
    plan_experiment(&plan, experiment, &(struct selection){0},
                    (struct room){ON_GPU, SIZE_MAX, 50 << 20});
    size_t missing = 0;
    for (const struct test_case *at = plan.cases; at < plan.cases + plan.count; at++)
        for (struct trial *trial = at->trials; trial < at->trials + at->count; trial++) {
            /* A function looks up no kernel, and needs a device. */
            if (same(trial->row.status, "skipped") || trial->variant->function)
                continue;
            place_buffers(trial, (unsigned char *)&plan); /* never touched */
            trial->state = allocate(experiment->state_bytes, 1);
            /* An experiment that keeps its own memory cannot start without it. */
            const struct error error =
                experiment == &swap_experiment ? NO_ERROR : run_variant(trial);
            missing += same(trial->row.note, no_such_kernel.message) ||
                       (error.message && same(error.message, no_such_kernel.message));
            free(trial->state);
        }
    return missing;
}

TEST(every_variant_has_a_kernel_at_every_size_and_width_that_it_lists) {
    for (size_t e = 0; e < COUNT_OF(experiments); e++)
        if (count_missing_kernels(experiments[e]) > 0)
            fail_msg("%s lacks a kernel", experiments[e]->name);
    struct experiment odd = fields_experiment;
    struct series series = odd.series[0];
    series.touched_bytes = 20;
    odd.series = &series, odd.series_count = 1;
    assert_int_equal(count_missing_kernels(&odd), odd.variant_count);
}

TEST(a_permutation_between_overlapping_buffers_is_refused) {
    static unsigned char memory[2 * 256 * 64];
    const struct record_spec records = {LAYOUT_AOS, 16, 16, 1, WORD_BYTES};
    const size_t offsets[] = {0, 64, 256 * 64 - 1};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        const struct record_job job = {.in = memory, .out = memory + offsets[i], .n = 256};
        assert_has(gather_plain(records, &job).message, "overlap");
        assert_has(gather_by_columns(records, &job).message, "overlap");
        assert_has(thrust_permute(records, ROUTE_GATHER, &job).message, "overlap");
    }
}

TEST(the_manual_has_every_question_and_variant) {
    size_t size = 0;
    const char *const manual = read_file("docs/experiments.md", 1 << 20, &size);
    for (size_t e = 0; e < COUNT_OF(experiments); e++) {
        assert_has(manual, experiments[e]->question);
        for (size_t v = 0; v < experiments[e]->variant_count; v++)
            assert_has(manual, phrase("`%s`", experiments[e]->variants[v].name).text);
    }
    const char *const format = read_file("docs/csv.md", 1 << 20, &size);
    for (size_t c = 0; c < COLUMNS_IN_ALL; c++)
        assert_has(format, phrase("`%s`", columns[c].name).text);
}

int main(void) {
    setenv("CUDA_VISIBLE_DEVICES", "", 1); /* the made-up buffers must reach no GPU */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planned_bytes_are_exact_beyond_32_bits),
        cmocka_unit_test(sizes_that_indices_cannot_count_are_skipped),
        cmocka_unit_test(useful_bytes_have_no_padding_and_no_indices),
        cmocka_unit_test(a_quick_run_has_every_variant_at_two_sizes),
        cmocka_unit_test(one_column_outgrows_the_cache_of_every_card),
        cmocka_unit_test(every_table_is_whole_and_every_edge_names_another_variant),
        cmocka_unit_test(every_variant_has_a_kernel_at_every_size_and_width_that_it_lists),
        cmocka_unit_test(a_permutation_between_overlapping_buffers_is_refused),
        cmocka_unit_test(the_manual_has_every_question_and_variant),
    };
    return cmocka_run_group_tests_name("experiments", tests, NULL, NULL);
}
