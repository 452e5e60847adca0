#include "bench/patterns.h"

enum { STRIDED, BROADCAST, PADDED };

static const struct variant variants[] = {
    PATTERN(STRIDED, "strided-plain", "lanes that far apart", PLAIN, .api = API_CUDA),
    PATTERN(BROADCAST, "broadcast-plain", "all lanes on one word", PLAIN,
            .baselines = {AGAINST(STRIDED, BY_PATTERN)}, .is_control = in_every_series),
    PATTERN(PADDED, "padded", "padding to an odd distance", TUNED,
            .baselines = {ANSWER_AGAINST(STRIDED, BY_PATTERN)}, .is_control = in_every_series),
};

#define APART(words)                                                                               \
    STEP("step", "distance between lanes in shared memory (words)", words), WORDS_AT(21)

static const struct series series[] = {
    {APART(1)},
    {APART(2)},
    {APART(3)},
    {APART(4)},
    {APART(8)},
    {APART(16)},
    {APART(32), .headline = "reads a column of a shared tile 32 wide"},
    {APART(33)},
};

static size_t in_table(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return thread % WARP_LANES * job->pitch + k;
}

static struct task task_of(size_t variant, const struct series *of, size_t n) {
    struct task task = copy_task(read_banks, 1, n, of->setting);
    task.job.pitch = variant == BROADCAST ? 0 : of->setting | (variant == PADDED);
    task.result = (struct pattern){PATTERN_TABLE_SUM,    1, n, n, .column_step = task.job.pitch,
                                   .length = TABLE_READS};
    task.in_words = task.fetched_words = 0;
    task.read_words = n * TABLE_READS;
    task.loads = (struct accesses){in_table, NULL, n, TABLE_READS, WORD_BYTES};
    return task;
}

const struct experiment banks_experiment = {
    .name = "banks",
    .question = "What do bank conflicts cost?",
    PATTERN_STEPS(task_of),
};
