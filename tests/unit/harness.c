/* The harness, with a made-up device and experiment whose times and faults the tests choose. */
#include "tests/support.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "harness/runner.h"

enum { CACHE_BYTES = 1 << 20, BYTES_A_RECORD = 1024 };

static struct world {
    size_t free_bytes, cache_bytes;
    double work_ms;    /* what the work in hand has taken */
    double slowdown;   /* from the first check on */
    double variant_ms; /* times one more than the variant's number */
    bool consumes_input, dirty, ran_dirty;
    const char *wrong_variant, *skip_reason, *planning_error;
    size_t runs, fail_at_run, signal_at_run;
    int signal;
    bool checked, failure_sticks;
    char order[256]; /* each change of variant */
} world;

static size_t free_bytes(void) {
    return world.free_bytes;
}
static void *pretend_to_allocate(size_t bytes) {
    return bytes <= world.free_bytes ? &world : NULL;
}
static void pretend_to_release(void *memory) {
    (void)memory;
}
static struct error idle(void) {
    return (struct error){
        world.failure_sticks && world.runs >= world.fail_at_run ? "an illegal access" : NULL};
}
static struct error launch(void) {
    return world.work_ms = 0.003, NO_ERROR;
}
static struct error flush(void) {
    return world.work_ms = 0.04, NO_ERROR;
}

static struct error copy(void *to, const void *from, size_t bytes) {
    (void)to, (void)from;
    world.work_ms = 2 * (double)bytes / 900e6;
    return NO_ERROR;
}

static struct error start_timer(struct timer timer) {
    (void)timer;
    world.work_ms = 0;
    return NO_ERROR;
}

static struct error stop_timer(struct lap *lap) {
    lap->ms = 0.001 + world.work_ms * (world.checked ? world.slowdown : 1);
    return NO_ERROR;
}

static struct error plan(struct trial *trial) {
    trial->buffers[0].bytes = trial->row.useful_bytes = trial->row.working_set_bytes =
        trial->n * trial->series->record_bytes;
    return NO_ERROR;
}

static struct error prepare(struct trial *trial) {
    return (void)trial, world.dirty = false, NO_ERROR;
}

static struct error run(struct trial *trial) {
    const size_t length = strlen(world.order);
    if (length + 1 < sizeof world.order &&
        (length == 0 || world.order[length - 1] != *trial->variant->name))
        world.order[length] = *trial->variant->name;
    world.ran_dirty |= world.dirty;
    world.dirty = true;
    world.work_ms = world.variant_ms * (*trial->variant->name - 'a' + 1);
    if (++world.runs == world.signal_at_run)
        raise(world.signal);
    return (struct error){world.runs == world.fail_at_run ? "the launch failed" : NULL};
}

static struct error check(struct trial *trial) {
    world.checked = true;
    return (struct error){same(trial->variant->name, world.wrong_variant) ? "wrong output" : NULL};
}

static struct skip skip_reason(const struct series *series) {
    return (void)series, (struct skip){world.skip_reason};
}

static struct error plan_c(struct trial *trial) {
    return (void)trial, (struct error){world.planning_error};
}

static const struct variant variants[] = {
    {.name = "a", .run = run},
    {.name = "b", .baselines = {AGAINST(0, BY_LAYOUT)}, .run = run, .skip_reason = skip_reason},
    {.name = "c", .baselines = {AGAINST(0, BY_LAYOUT)}, .run = run, .plan = plan_c}};
static const struct series series[] = {
    {.workload = "sequential",
     .record_bytes = BYTES_A_RECORD,
     .touched_bytes = 4,
     .first = 20,
     .last = 20},
    {.workload = "sequential", .record_bytes = 16, .touched_bytes = 4, .first = 20, .last = 20}};

static int reset(void **state) {
    (void)state;
    world = (struct world){.free_bytes = (size_t)8 << 30,
                           .cache_bytes = CACHE_BYTES,
                           .slowdown = 1,
                           .variant_ms = 2,
                           .wrong_variant = ""};
    return 0;
}

static struct run measure(size_t n, const char *csv) {
    struct device device = {ON_GPU,
                            unknown_row(),
                            free_bytes,
                            pretend_to_allocate,
                            pretend_to_release,
                            idle,
                            start_timer,
                            stop_timer,
                            copy,
                            flush,
                            launch};
    device.facts.l2_bytes = world.cache_bytes;
    device.facts.card = "GPU-1234abcd";
    device.facts.peak_gb_per_s = 1000;
    const struct experiment experiment = {"toy",
                                          "",
                                          VARIANTS(variants),
                                          SERIES(series),
                                          .plan = plan,
                                          .prepare = prepare,
                                          .consumes_input = world.consumes_input,
                                          .check = check};
    struct plan cases = {0};
    plan_experiment(&cases, &experiment, &(struct selection){.sizes = &n, .size_count = n > 0},
                    room_on(&device));
    return run_plan(&cases, &device,
                    &(struct run_options){.csv = claim_file(csv, false), .label = ""});
}

TEST(a_row_has_the_median_and_the_rates) {
    const struct row row = measure(0, NULL).rows[1];
    assert_string_equal(row.status, "ok");
    assert_string_equal(row.flags, "");
    assert_int_equal(row.samples, 6);
    assert_true(fabs(row.median_ms - 4.001) < 1e-9);
    assert_true(fabs(row.gb_per_s - 1073.741824 / 4.001) < 1e-6);
    assert_true(fabs(row.copy_gb_per_s - 900) < 1);
}

TEST(checks_come_first_and_rounds_rotate) {
    measure(0, NULL);
    assert_memory_equal(world.order, "abcabcbcacab", 12);
}

TEST(a_wrong_result_is_a_failed_row_with_no_time) {
    world.wrong_variant = "b";
    const struct run result = measure(0, NULL);
    assert_string_equal(result.rows[1].status, "failed");
    assert_true(isnan(result.rows[1].median_ms) && isnan(result.rows[1].gb_per_s));
    assert_true(any_failed(&result) && row_is_ok(&result.rows[2]));
}

TEST(a_skip_reason_skips_a_row_and_an_error_in_planning_fails_it) {
    world.skip_reason = "needs a newer library";
    assert_false(any_failed((struct run[]){measure(0, NULL)}));
    world.planning_error = "invalid argument";
    const struct run result = measure(0, NULL);
    assert_string_equal(result.rows[1].status, "skipped");
    assert_string_equal(result.rows[1].note, "needs a newer library");
    assert_string_equal(result.rows[2].status, "failed");
    assert_true(any_failed(&result) && row_is_ok(&result.rows[0]));
}

TEST(a_failed_sample_sticks_though_later_ones_would_pass) {
    world.fail_at_run = 7;
    const struct run result = measure(0, NULL);
    assert_string_equal(result.rows[0].note, "the launch failed");
    assert_true(isnan(result.rows[0].median_ms) && row_is_ok(&result.rows[1]));
}

TEST(consumed_input_is_restored_before_every_sample) {
    measure(0, NULL);
    assert_true(world.ran_dirty);
    reset(NULL);
    world.consumes_input = true;
    measure(0, NULL);
    assert_false(world.ran_dirty);
}

TEST(short_memory_skips_with_the_bytes_and_steps_every_width_down_the_ladder) {
    world.free_bytes = 100 << 20;
    const struct run result = measure(0, NULL);
    const size_t sizes[] = {1 << 16, 1 << 20, 1 << 16, 1 << 20};
    assert_int_equal(result.count, 3 * COUNT_OF(sizes));
    for (size_t i = 0; i < result.count; i++) {
        assert_int_equal(result.rows[i].n, sizes[i / 3]);
        assert_string_equal(result.rows[i].status, i / 3 == 1 ? "skipped" : "ok");
    }
    assert_string_equal(result.rows[3].note, "needs 1073741824 bytes and 104857600 are free");
    assert_false(any_failed(&result));
}

TEST(implausible_rows_are_flagged) {
    assert_string_equal(measure(4095, NULL).rows[0].flags, FLAG_CACHE_SIZED);
    world.variant_ms = 1;
    assert_string_equal(measure(0, NULL).rows[0].flags, FLAG_ABOVE_PEAK);
    world.variant_ms = 0.01;
    assert_string_equal(measure(4096, NULL).rows[0].flags, FLAG_LAUNCH_BOUND);
    world.variant_ms = 0;
    const struct row row = measure(4096, NULL).rows[0];
    assert_string_equal(row.flags, FLAG_BELOW_RESOLUTION);
    assert_true(isnan(row.gb_per_s));
}

TEST(a_throttled_device_gives_flagged_rows_in_bounded_time) {
    world.slowdown = 3;
    assert_string_equal(measure(0, NULL).rows[0].flags, FLAG_THROTTLED);
    assert_int_equal(world.runs, 6 * (2 + 6));
}

static void measure_into(const void *path) {
    measure(0, path);
}

static void measure_onto_a_small_disk(const void *path) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1400, 1400});
    measure(0, path);
}

static size_t whole_lines_in(const char *path) {
    size_t size = 0;
    char *const text = read_file(path, 1 << 20, &size);
    assert_int_equal(text[size - 1], '\n');
    const size_t lines = extent_of(text).lines - 1;
    free(text);
    return lines;
}

TEST(a_signal_leaves_the_finished_rows) {
    const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        world.signal = signals[i];
        world.signal_at_run = 40;
        const struct phrase path = fresh_path("stopped.csv");
        assert_int_equal(in_child(measure_into, path.text).status,
                         signals[i] == SIGKILL ? -1 : EXIT_INTERRUPTED);
        assert_int_equal(whole_lines_in(path.text), 1 + 3);
    }
}

TEST(a_fault_in_the_middle_of_a_case_is_laid_on_its_variant_alone) {
    world.failure_sticks = true;
    world.fail_at_run = 10; /* b's first timed round */
    const struct phrase path = fresh_path("fault.csv");
    const struct outcome outcome = in_child(measure_into, path.text);
    assert_int_equal(outcome.status, EXIT_FAILED);
    assert_has(outcome.text, "stopped working (the launch failed, in toy/b) after 3 rows");
    size_t size = 0;
    const char *const text = read_file(path.text, 1 << 20, &size);
    assert_has(strstr(text, ",a,"), ",skipped,\"the device had stopped working");
    assert_has(strstr(text, ",b,"), ",failed,the launch failed,");
    assert_has(strstr(text, ",c,"), ",skipped,");
    assert_null(strstr(text, ",ok,"));
}

TEST(a_larger_cache_adds_sizes_that_outgrow_it_where_memory_allows) {
    world.cache_bytes = 12 << 20;
    world.free_bytes = (size_t)3 << 30;
    const struct run result = measure(0, NULL);
    const size_t sizes[] = {1 << 20, 1 << 21, 1 << 20, 1 << 21, 1 << 22};
    assert_int_equal(result.count, 3 * COUNT_OF(sizes));
    for (size_t i = 0; i < result.count; i++)
        assert_true(result.rows[i].n == sizes[i / 3] && row_is_ok(&result.rows[i]));
    assert_false(row_has_flag(&result.rows[result.count - 1], FLAG_CACHE_SIZED));
}

TEST(a_column_keeps_its_value_whether_it_is_the_trials_or_the_runs) {
    const struct row row = measure(0, NULL).rows[4];
    assert_string_equal(row.timing, TIMING_DEVICE);
    assert_string_equal(row.card, "GPU-1234abcd");
    assert_int_equal(row.position, 5);
}

TEST(a_full_disk_is_an_error_and_leaves_whole_lines) {
    const struct phrase path = fresh_path("full.csv");
    const struct outcome outcome = in_child(measure_onto_a_small_disk, path.text);
    assert_int_equal(outcome.status, EXIT_FAILED);
    assert_has(outcome.text, "cannot write");
    assert_in_range(whole_lines_in(path.text), 2, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_row_has_the_median_and_the_rates, reset),
        cmocka_unit_test_setup(checks_come_first_and_rounds_rotate, reset),
        cmocka_unit_test_setup(a_wrong_result_is_a_failed_row_with_no_time, reset),
        cmocka_unit_test_setup(a_skip_reason_skips_a_row_and_an_error_in_planning_fails_it, reset),
        cmocka_unit_test_setup(a_failed_sample_sticks_though_later_ones_would_pass, reset),
        cmocka_unit_test_setup(consumed_input_is_restored_before_every_sample, reset),
        cmocka_unit_test_setup(
            short_memory_skips_with_the_bytes_and_steps_every_width_down_the_ladder, reset),
        cmocka_unit_test_setup(implausible_rows_are_flagged, reset),
        cmocka_unit_test_setup(a_throttled_device_gives_flagged_rows_in_bounded_time, reset),
        cmocka_unit_test_setup(a_signal_leaves_the_finished_rows, reset),
        cmocka_unit_test_setup(a_fault_in_the_middle_of_a_case_is_laid_on_its_variant_alone, reset),
        cmocka_unit_test_setup(a_larger_cache_adds_sizes_that_outgrow_it_where_memory_allows,
                               reset),
        cmocka_unit_test_setup(a_column_keeps_its_value_whether_it_is_the_trials_or_the_runs,
                               reset),
        cmocka_unit_test_setup(a_full_disk_is_an_error_and_leaves_whole_lines, reset),
    };
    return cmocka_run_group_tests_name("harness", tests, NULL, NULL);
}
