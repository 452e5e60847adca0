/* <coalesce/bench.h> from C, with the host's memory and loops in place of a GPU's. */
#include "tests/support.h"

#include <math.h>

#include "coalesce/bench.h"
#include "harness/own/declared.h"

enum { N = 1000, BAD = 617 };

/* A variant doubles its input, and then has `fault` spoil that. */
static void (*fault)(coalesce_trial *t, const float *in, float *out);

static void double_it(coalesce_trial *t, bool is_faulty) {
    const float *const in = coalesce_input(t, t->n, COALESCE_FLOAT);
    float *const out = coalesce_array(t, t->n, COALESCE_FLOAT);
    while (coalesce_timed(t)) {
        for (size_t i = 0; i < t->n; i++)
            if (!is_faulty || i != BAD)
                out[i] = 2 * in[i];
        if (is_faulty)
            fault(t, in, out);
    }
    coalesce_output(t, out, t->n, COALESCE_FLOAT);
}

static void right(coalesce_trial *t) {
    double_it(t, false);
}

static void faulty(coalesce_trial *t) {
    double_it(t, true);
}

/* The rows of one case of these functions. */
static const struct row *measured(coalesce_variant *first, coalesce_variant *second, size_t n) {
    static coalesce_variant *functions[2];
    static coalesce_experiment declared = {"toy", "Which?", 8, "first, second", functions, 2};
    functions[0] = first;
    functions[1] = second;
    declared.variant_count = second ? 2 : 1;
    coalesce_add_experiment(&declared, coalesce_this_build());
    struct plan plan = {0};
    const struct selection selection = {.sizes = &n, .size_count = 1, .seed = 3};
    plan_experiment(&plan, declared_suite().experiments[0], &selection,
                    (struct room){ON_GPU, SIZE_MAX, 1});
    const struct device device = open_cpu();
    return run_plan(&plan, &device, &(struct run_options){.label = "", .check_only = true}).rows;
}

static void assert_fails(const struct row *row, const char *note) {
    assert_has(row->note, note);
    assert_string_equal(row->status, "failed");
    assert_true(isnan(row->median_ms));
}

static void assert_verified(const struct row *row) {
    assert_string_equal(row->note, NOTE_VERIFIED);
}

#define UNUSED __attribute__((unused))
#define FAULT(name, ...)                                                                           \
    static void name(UNUSED coalesce_trial *t, UNUSED const float *in, UNUSED float *out) {        \
        __VA_ARGS__;                                                                               \
    }
FAULT(leaves_one_out, (void)0)
FAULT(is_slightly_off, out[BAD] = 2 * in[BAD] * (1 + 4e-6F))
FAULT(is_off, out[BAD] = 2 * in[BAD] + 3e-5F)
FAULT(is_off_and_says_so, coalesce_tolerance(t, 1e-4); out[BAD] = 2 * in[BAD] + 3e-5F)
FAULT(adds_to_poison, out[BAD] = sqrtf(-in[BAD]))
FAULT(overruns, out[BAD] = 2 * in[BAD]; out[N + 2] = 0)
FAULT(underruns, out[BAD] = 2 * in[BAD]; out[-1] = 0)
FAULT(copies_a_guard, out[BAD] = 2 * in[BAD]; memcpy(out + N, in + N, sizeof *out))
FAULT(cannot_launch, coalesce_require(t, 9))
FAULT(allocates_while_timed, coalesce_array(t, 1, COALESCE_INT))

TEST(a_wrong_variant_fails_with_its_first_wrong_element) {
    const struct {
        void (*fault)(coalesce_trial *, const float *, float *);
        const char *note;
    } cases[] = {
        {leaves_one_out, "element 617 of output 1 was not written (1 of 1000 are wrong)"},
        {is_off, "where first has"},
        {adds_to_poison, "element 617 of output 1 is NaN"},
        {overruns, "out of bounds: to element 1002 of array 2, which has 1000"},
        {underruns, "out of bounds: to element -1 of array 2"},
        {copies_a_guard, "out of bounds: to element 1000 of array 2"},
        {cannot_launch, "invalid configuration"},
        {allocates_while_timed, "coalesce_array is inside the timed loop"},
    };
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        fault = cases[c].fault;
        const struct row *const rows = measured(right, faulty, N);
        assert_verified(&rows[0]);
        assert_fails(&rows[1], cases[c].note);
    }
}

TEST(floats_agree_within_a_tolerance_that_can_be_changed) {
    fault = is_slightly_off;
    assert_verified(&measured(right, faulty, N)[1]);
    fault = is_off_and_says_so;
    assert_verified(&measured(right, faulty, N)[1]);
    assert_verified(&measured(faulty, right, N)[1]);
}

TEST(a_wrong_first_variant_fails_and_the_others_get_no_time) {
    fault = leaves_one_out;
    const struct row *const rows = measured(faulty, faulty, N);
    assert_fails(&rows[0], "element 617 of output 1 was not written");
    assert_string_equal(rows[1].status, "skipped");
    assert_fails(measured(faulty, NULL, N), "was not written");
    assert_has(measured(right, NULL, N)->note, "nothing was compared");
}

static void idles(coalesce_trial *t) {
    const int *const numbers = coalesce_input(t, t->n, COALESCE_INT);
    while (coalesce_timed(t))
        continue;
    coalesce_output(t, numbers, t->n, COALESCE_INT);
}

static void skips_odd_bytes(coalesce_trial *t) {
    unsigned char *const bytes = coalesce_array(t, t->n, COALESCE_BYTE);
    while (coalesce_timed(t))
        for (size_t i = 0; i < t->n; i += 2)
            bytes[i] = 0xFF;
    coalesce_output(t, bytes, t->n, COALESCE_BYTE);
}

static void has_no_loop(coalesce_trial *t) {
    (void)t;
}

static void breaks_out(coalesce_trial *t) {
    coalesce_timed(t);
}

static void has_no_output(coalesce_trial *t) {
    while (coalesce_timed(t))
        continue;
}

static void outputs_too_much(coalesce_trial *t) {
    const float *const numbers = coalesce_input(t, t->n, COALESCE_FLOAT);
    has_no_output(t);
    coalesce_output(t, numbers + 1, t->n, COALESCE_FLOAT);
}

TEST(what_cannot_be_verified_fails_also_where_all_variants_agree) {
    assert_fails(measured(idles, idles, N), "it wrote nothing");
    assert_fails(measured(skips_odd_bytes, skips_odd_bytes, N),
                 "element 1 of output 1 was not written (500 of");
    assert_fails(measured(has_no_loop, has_no_loop, N), "it times nothing");
    assert_fails(measured(breaks_out, breaks_out, N), "it left the timed loop");
    assert_fails(measured(has_no_output, has_no_output, N), "it has no output");
    assert_fails(&measured(right, has_no_output, N)[1], "it has 0 outputs where first has 1");
    assert_fails(&measured(right, idles, N)[1], "1000 32-bit integers where first has 1000 floats");
    assert_fails(measured(outputs_too_much, NULL, N), "array 1 has room for 999");
}

TEST(a_size_that_does_not_fit_is_skipped) {
    const struct row *const rows = measured(right, right, (size_t)1 << 50);
    for (size_t v = 0; v < 2; v++) {
        assert_string_equal(rows[v].status, "skipped");
        assert_has(rows[v].note, "needs 4503599627370496 bytes");
    }
}

static void looks_at_its_input(coalesce_trial *t) {
    enum { BOUND = 7 };
    const float *const floats = coalesce_input(t, t->n, COALESCE_FLOAT);
    const float *const others = coalesce_input(t, t->n, COALESCE_FLOAT);
    const unsigned *const indices = coalesce_indices(t, t->n, BOUND);
    const unsigned *const permutation = coalesce_permutation(t, t->n);
    unsigned counts[BOUND] = {0};
    bool is_named[N] = {false};
    size_t unmoved = 0;
    size_t alike = 0;
    while (coalesce_timed(t))
        for (size_t i = 0; i < t->n; i++) {
            assert_true(floats[i] > 0 && floats[i] <= 1);
            assert_in_range(indices[i], 0, BOUND - 1);
            assert_in_range(permutation[i], 0, N - 1);
            assert_false(is_named[permutation[i]]);
            is_named[permutation[i]] = true;
            counts[indices[i]]++;
            unmoved += permutation[i] == i;
            alike += floats[i] == others[i];
        }
    assert_true(unmoved < 10 && alike == 0);
    for (size_t k = 0; k < BOUND; k++)
        assert_in_range(counts[k], 100, 190);
    coalesce_output(t, counts, BOUND, COALESCE_UNSIGNED);
}

TEST(inputs_are_what_their_names_say_and_an_output_may_be_on_the_host) {
    assert_verified(&measured(looks_at_its_input, looks_at_its_input, N)[1]);
}

static void doubles_a_member(coalesce_trial *t) {
    struct {
        double other;
        float value;
    } *const structs = coalesce_array(t, 2 * t->n, COALESCE_DOUBLE);
    coalesce_fill(t, &structs->value, t->n, COALESCE_FLOAT, sizeof *structs);
    while (coalesce_timed(t))
        for (size_t i = 0; i < t->n; i++)
            structs[i].value *= 2;
    coalesce_strided_output(t, &structs->value, t->n, COALESCE_FLOAT, sizeof *structs);
}

TEST(a_member_of_structs_compares_with_a_column) {
    assert_verified(&measured(right, doubles_a_member, N)[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_variant_fails_with_its_first_wrong_element),
        cmocka_unit_test(floats_agree_within_a_tolerance_that_can_be_changed),
        cmocka_unit_test(a_wrong_first_variant_fails_and_the_others_get_no_time),
        cmocka_unit_test(what_cannot_be_verified_fails_also_where_all_variants_agree),
        cmocka_unit_test(a_size_that_does_not_fit_is_skipped),
        cmocka_unit_test(inputs_are_what_their_names_say_and_an_output_may_be_on_the_host),
        cmocka_unit_test(a_member_of_structs_compares_with_a_column),
    };
    return cmocka_run_group_tests_name("own", tests, NULL, NULL);
}
