/* What the tracer concludes from accesses and times. */
#include "tests/support.h"

#include "tools/trace/gain.h"
#include "tools/trace/verdict.h"

static struct trace_row rows[4];
static struct trace trace = {rows, 0};

/* One array of a kernel that takes 40 of the program's 100 ms. */
static struct trace_row *add_row(enum array_shape shape, enum fault fault, double least_ms) {
    struct trace_row *const row = &rows[trace.count++];
    *row = *(const struct trace_row *)trace_schema.unknown_row;
    row->rank = row->array = trace.count;
    row->kernel = "step";
    row->total_ms = 40, row->program_ms = 100;
    row->shape = shape_names[shape], row->fault = fault_names[fault];
    row->records = 1 << 20, row->record_bytes = 48;
    row->least_saved_ms = least_ms, row->most_saved_ms = 30;
    return row;
}

static void print(const void *unused) {
    (void)unused;
    print_verdict(stdout, &trace, (struct next_step){0});
}

/* On one line. It leaves no rows. */
static struct outcome verdict(void) {
    struct outcome outcome = in_child(print, NULL);
    char *to = outcome.text;
    for (const char *from = to; *from; from++)
        if (!strchr("\n ", *from) || !strchr("\n ", from[1]))
            *to++ = (char)(*from == '\n' ? ' ' : *from);
    *to = '\0';
    trace.count = 0;
    return outcome;
}

TEST(arrays_of_one_struct_are_one_decision_and_of_two_structs_two) {
    add_row(SHAPE_STRUCTS, NO_FAULT, 20)->type = "atom";
    add_row(SHAPE_STRUCTS, NO_FAULT, 20)->type = "atom";
    assert_has(verdict().text,
               "for all would make the program's kernels an estimated 1.6× to 2.5×");
    add_row(SHAPE_STRUCTS, NO_FAULT, 20)->type = "atom";
    add_row(SHAPE_STRUCTS, NO_FAULT, 20)->type = "site";
    const struct outcome apart = verdict();
    assert_has(apart.text, "(atom), is worth work");
    assert_has(apart.text, "(site), is worth work");
}

TEST(a_range_that_starts_at_nothing_promises_nothing) {
    add_row(SHAPE_STRUCTS, NO_FAULT, 8);
    const struct outcome unsure = verdict();
    assert_has(unsure.text, "may be worth work");
    assert_has(unsure.text, "1.0× to 1.5×");
}

TEST(a_fault_of_a_plain_array_gets_its_own_fix_and_no_advice_on_structs) {
    const struct {
        enum array_shape shape;
        enum fault fault;
        const char *fix, *experiment;
    } cases[] = {{SHAPE_ROWS, FAULT_DOWN_COLUMNS, "coalesce::transpose", "bench matrix"},
                 {SHAPE_STRUCTS, FAULT_CHUNKS, "interleave", "bench chunk"},
                 {SHAPE_COLUMN, FAULT_MISALIGNED, "cudaMallocPitch", "bench access"},
                 {SHAPE_COLUMN, FAULT_NARROW, "4 to 16 bytes", "bench access pixels"},
                 {SHAPE_COLUMN, FAULT_CONTENDED, "atomics on a few addresses", "No layout"}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        add_row(cases[c].shape, cases[c].fault, 20)->most_saved_ms =
            cases[c].fault == FAULT_CONTENDED ? 0 : 30;
        const struct outcome said = verdict();
        assert_has(said.text, cases[c].fix);
        assert_has(said.text, cases[c].experiment);
        assert_null(strstr(said.text, "coalesce-advise"));
    }
}

TEST(a_run_of_structs_per_thread_is_named_unless_a_layout_can_coalesce_it) {
    add_row(SHAPE_STRUCTS, NO_FAULT, 20)->per_thread = 9;
    assert_has(verdict().text, "a thread has up to 9 of them in a row");
    add_row(SHAPE_STRUCTS, NO_FAULT, 20)->per_thread = 2;
    assert_null(strstr(verdict().text, "in a row"));
}

TEST(a_kernel_that_waits_for_its_blocks_to_start_is_named) {
    for (int is_bound = 0; is_bound < 2; is_bound++) {
        struct trace_row *const row = add_row(SHAPE_STRUCTS, NO_FAULT, 0);
        row->launches = is_bound ? 60 : 30, row->blocks = 1 << 20;
        assert_int_equal(strstr(verdict().text, "has 1048576 blocks") != NULL, is_bound);
    }
}

/* A kernel of 1 ms reads 16 bytes of each of 2^24 structs at random, in four loads. No layout
 * spares it any of DRAM, but one vector would spare it three of four sectors. */
static struct saving saving_at_random(uint64_t blocks) {
    enum { RECORDS = 1 << 24, RECORD_BYTES = 64 };
    struct byte_visits bytes[RECORD_BYTES] = {0};
    for (size_t byte = 0; byte < 16; byte++)
        bytes[byte].by[ACCESS_READ] = RECORDS;
    struct array_use use = {.shape = SHAPE_STRUCTS,
                            .end = (uint64_t)RECORDS * RECORD_BYTES,
                            .record_bytes = RECORD_BYTES,
                            .order = ORDER_RANDOM,
                            .bytes = bytes,
                            .byte_count = RECORD_BYTES,
                            .instructions = 4,
                            .load_sectors = 4.0 * RECORDS,
                            .visits = RECORDS};
    return estimate_saving((struct array_uses){&use, 1}, 0, 1, blocks,
                           &(struct device_times){.bytes_a_second = 3000000000000});
}

TEST(only_the_high_end_counts_sectors_that_could_hide_behind_dram) {
    assert_float_equal(saving_at_random(1).least, 0, 1e-3);
    assert_float_equal(saving_at_random(1).most, 0.447, 1e-3);
}

TEST(no_estimate_leaves_a_kernel_less_time_than_its_blocks_need_to_start) {
    assert_float_equal(saving_at_random(1500000).most, 0.1, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_of_one_struct_are_one_decision_and_of_two_structs_two),
        cmocka_unit_test(a_range_that_starts_at_nothing_promises_nothing),
        cmocka_unit_test(a_fault_of_a_plain_array_gets_its_own_fix_and_no_advice_on_structs),
        cmocka_unit_test(a_run_of_structs_per_thread_is_named_unless_a_layout_can_coalesce_it),
        cmocka_unit_test(a_kernel_that_waits_for_its_blocks_to_start_is_named),
        cmocka_unit_test(only_the_high_end_counts_sectors_that_could_hide_behind_dram),
        cmocka_unit_test(no_estimate_leaves_a_kernel_less_time_than_its_blocks_need_to_start),
    };
    return cmocka_run_group_tests_name("verdict", tests, NULL, NULL);
}
