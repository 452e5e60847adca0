#include "bench/functions.h"

enum { REGISTERS, CHECKED_REGISTERS, ASYNC, CHECKED_ASYNC, BULK, CHECKED_BULK, AHEAD };

#define WAY(variant, code, words, function, ...)                                                   \
    FUNCTION(variant, code, words, function, .layout = LAYOUT_SOA, __VA_ARGS__)

static const struct variant variants[] = {
    WAY(REGISTERS, "registers-plain", "registers", loads_by_registers, .tuning = PLAIN),
    WAY(CHECKED_REGISTERS, "registers-checked-plain", "registers, with a bounds check",
        loads_by_registers_checked, .baselines = {AGAINST(REGISTERS, BY_ALGORITHM)}),
    WAY(ASYNC, "async-plain", "cp.async", loads_asynchronously,
        .baselines = {AGAINST(REGISTERS, BY_ACCESS)}),
    WAY(CHECKED_ASYNC, "async-checked-plain", "cp.async, with a bounds check",
        loads_asynchronously_checked, .baselines = {AGAINST(ASYNC, BY_ALGORITHM)}),
    WAY(BULK, "bulk-plain", "a bulk copy", loads_in_bulk,
        .baselines = {ANSWER_AGAINST(REGISTERS, BY_ACCESS)}),
    WAY(CHECKED_BULK, "bulk-checked-plain", "a bulk copy, with a bounds check",
        loads_in_bulk_checked, .baselines = {AGAINST(BULK, BY_ALGORITHM)}),
    WAY(AHEAD, "tuned", "several bulk copies in flight", loads_tuned, .tuning = TUNED,
        .baselines = {ANSWER_AGAINST(BULK, BY_ACCESS)}),
};

#define WARPS(count) STEP("warps", "warps on an SM", count), RECORDS_AT(VECTOR_BYTES, 25)

static const struct series series[] = {
    {WARPS(4), .headline = "loads tiles with 4 warps on an SM"},
    {WARPS(8)},
    {WARPS(16)},
    {WARPS(32), .headline = "loads tiles with 32 warps on an SM"},
};

const struct experiment loads_experiment = {
    .name = "loads",
    .question = "Through registers, cp.async or a bulk copy?",
    VARIANTS(variants),
    SERIES(series),
    .plan = plan_in_dram,
    FUNCTION_STEPS,
};
