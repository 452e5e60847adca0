#include "bench/functions.h"

enum { ROW_THREADS, COLUMN_THREADS, ROW_WARPS, ROWS_TUNED, COLUMNS_TUNED, INSIDE, APART };

static bool is_quantised(const struct series *series) {
    return series->setting < 16;
}

static bool is_dense(const struct series *series) {
    return !is_quantised(series);
}

/* A row is a record, so row-major is AoS. */
#define ROW_MAJOR .layout = LAYOUT_AOS, .applies = is_dense
#define COLUMN_MAJOR .layout = LAYOUT_SOA, .applies = is_dense

static const struct variant variants[] = {
    FUNCTION(ROW_THREADS, "rows-thread-plain", "row-major, one thread per row",
             product_rows_by_threads, ROW_MAJOR),
    FUNCTION(COLUMN_THREADS, "columns-thread-plain", "column-major, one thread per row",
             product_columns_by_threads, COLUMN_MAJOR,
             .baselines = {AGAINST(ROW_THREADS, BY_LAYOUT)}),
    FUNCTION(ROW_WARPS, "rows-warp-plain", "row-major, one warp per row", product_rows_by_warps,
             ROW_MAJOR, .baselines = {ANSWER_AGAINST(ROW_THREADS, BY_PATTERN)}),
    FUNCTION(ROWS_TUNED, "rows-tuned", "row-major, tuned", product_rows_tuned, ROW_MAJOR,
             .tuning = TUNED, .baselines = {AGAINST(ROW_WARPS, BY_ACCESS)}),
    FUNCTION(
        COLUMNS_TUNED, "columns-tuned", "column-major, tuned", product_columns_tuned, COLUMN_MAJOR,
        .tuning = TUNED,
        .baselines = {AGAINST(COLUMN_THREADS, BY_ACCESS), ANSWER_AGAINST(ROWS_TUNED, BY_LAYOUT)}),
    FUNCTION(INSIDE, "inside-plain", "scales inside the blocks", product_scales_inside,
             .layout = LAYOUT_AOS, .applies = is_quantised),
    FUNCTION(APART, "apart-plain", "scales apart", product_scales_apart, .layout = LAYOUT_SOA,
             .applies = is_quantised, .baselines = {ANSWER_AGAINST(INSIDE, BY_LAYOUT)}),
};

static const struct series series[] = {
    {.workload = "floats",
     .setting = 32,
     RECORDS_AT(4, 28),
     .headline = "multiplies rows of floats by a vector"},
    {.workload = "halves",
     .setting = 16,
     RECORDS_AT(2, 28),
     .headline = "multiplies rows of halves by a vector"},
    {.workload = "4-bit",
     .setting = 4,
     RECORDS_AT(1, 30),
     .headline = "multiplies 4-bit weights by a vector"},
};

const struct experiment product_experiment = {
    .name = "product",
    .question = "Which layout suits a matrix times a vector?",
    VARIANTS(variants),
    SERIES(series),
    .max_n = (size_t)1 << 32, /* Longer sums would not be exact. */
    .plan = plan_in_dram,
    FUNCTION_STEPS,
};
