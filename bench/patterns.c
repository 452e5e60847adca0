#include "bench/patterns.h"

#include <math.h>

enum { TEMPORARY = OTHER_BUFFERS };

size_t own_element(const void *context, size_t thread, size_t k) {
    const struct pattern_job *const job = context;
    return (void)k, thread < job->rows * job->columns ? thread : NO_ACCESS;
}

size_t side_of(size_t n) {
    return (size_t)sqrt((double)n);
}

struct task copy_task(struct error (*kernel)(const struct pattern_job *), size_t rows, size_t width,
                      unsigned setting) {
    const size_t n = rows * width;
    const struct accesses in_order = {own_element, NULL, n, 1, WORD_BYTES};
    return (struct task){kernel,
                         {.rows = rows, .columns = width, .pitch = width, .setting = setting},
                         {PATTERN_COPY, rows, width, width, .row_step = width, .column_step = 1},
                         n,
                         n,
                         n,
                         n,
                         in_order,
                         in_order};
}

static struct task task_of(struct trial *trial) {
    const struct patterned *const experiment = trial->context;
    struct task task = experiment->task_of((size_t)(trial->variant - experiment->variants),
                                           trial->series, trial->n);
    task.job.in = (const unsigned *)trial->buffers[SOURCE].memory;
    task.job.out = (unsigned *)trial->buffers[TARGET].memory;
    task.job.temporary = &trial->buffers[TEMPORARY];
    return task;
}

static struct records words_in(const struct trial *trial, size_t buffer, size_t count) {
    struct records words = records_in(trial, buffer, columns_of_words(1));
    words.n = count;
    return words;
}

static void predict(struct row *row, struct task *task) {
    task->loads.context = task->stores.context = &task->job;
    const struct request_counts loads = count_requests(&task->loads);
    const bool loads_shared_memory = task->fetched_words == 0;
    row->model_load_requests = loads_shared_memory ? 0 : loads.requests;
    row->model_load_sectors = loads_shared_memory ? 0 : loads.sectors;
    row->model_bank_conflicts = loads_shared_memory ? loads.bank_conflicts : NO_COUNT;
    row->model_store_sectors = count_requests(&task->stores).sectors;
    row->model_dram_bytes = row->working_set_bytes; /* each byte once, which is the least */
}

struct error plan_pattern(struct trial *trial) {
    struct task task = task_of(trial);
    const size_t written_words = task.result.rows * task.result.columns;
    trial->buffers[SOURCE].bytes = coalesce_capacity(task.in_words) * WORD_BYTES;
    trial->buffers[TARGET].bytes = coalesce_capacity(task.out_words) * WORD_BYTES;
    trial->row.useful_bytes = (task.read_words + written_words) * WORD_BYTES;
    trial->row.working_set_bytes =
        task.fetched_words ? (task.fetched_words + written_words) * WORD_BYTES : NO_COUNT;
    if (trial->variant->tuning == PLAIN)
        predict(&trial->row, &task);
    return NO_ERROR;
}

struct error prepare_pattern(struct trial *trial) {
    const struct task task = task_of(trial);
    if (trial->checking)
        TRY(fill_records(words_in(trial, TARGET, task.out_words), CONTENT_POISON));
    return task.in_words ? fill_records(words_in(trial, SOURCE, task.in_words), CONTENT_BITS)
                         : NO_ERROR;
}

struct error run_pattern(struct trial *trial) {
    const struct task task = task_of(trial);
    return task.kernel(&task.job);
}

struct error check_pattern_of(struct trial *trial) {
    const struct task task = task_of(trial);
    return check_pattern(words_in(trial, TARGET, task.out_words), &task.result);
}
