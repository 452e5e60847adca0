#include "harness/own/steps.h"

#include "harness/own/arrays.h"
#include "harness/own/call.h"
#include "lib/base/text.h"

/* Work that is quadratic in n takes 16 times as long at the next size. */
static const double longest_ms_before_growing = 250;

/* The first variant's outputs in the case that is being measured. */
static struct {
    bool is_made;
    bool is_reported; /* It has a row of its own. */
    struct reference reference;
    struct outcome outcome; /* This is of its second run, which was compared with its first. */
} first;

/* The case in which a sample last took too long for n to grow. */
static struct {
    const struct series *series;
    size_t n;
    double ms;
} slow;

/* The variants that have been seen to wait for the GPU. Finding that out takes some time. */
static const struct variant **waiting;
static size_t waiting_count;

struct error plan_function(struct trial *trial) {
    trial->row.useful_bytes = trial->n * trial->series->touched_bytes;
    /* Until the function has run, all that is known is that a byte may count twice. */
    trial->row.working_set_bytes = trial->row.useful_bytes / 2;
    return NO_ERROR;
}

/* The variant that the others of this case are compared with. */
static const struct variant *first_variant(const struct trial *trial) {
    const struct variant *variant = trial->experiment->variants;
    while (variant->applies && !variant->applies(trial->series))
        variant++;
    return variant;
}

/* The memory that is kept from other variants may be in the way of this one's. */
static struct outcome call_with_room(struct request request) {
    const struct outcome outcome = call_function(request);
    if (outcome.ending != OUT_OF_MEMORY)
        return outcome;
    release_arrays();
    if (request.purpose == KEEP_OUTPUTS)
        release_reference(request.reference, request.trial->device);
    return call_function(request);
}

static struct outcome verify(const struct trial *trial, const struct variant *variant,
                             enum purpose purpose) {
    return call_with_room((struct request){
        .purpose = purpose, .trial = trial, .variant = variant, .reference = &first.reference});
}

static struct error skipped(struct trial *trial, const char *reason) {
    trial->row.status = "skipped";
    return (struct error){interned(reason)};
}

static struct error error_of(struct trial *trial, struct outcome outcome) {
    if (outcome.ending == RETURNED)
        return NO_ERROR;
    return outcome.ending == FAILED ? (struct error){outcome.reason}
                                    : skipped(trial, outcome.reason);
}

/* It runs twice, on different poisons. So what it leaves unwritten, or to chance, shows. */
static void make_reference(const struct trial *trial) {
    const struct variant *const variant = first_variant(trial);
    first.is_made = true;
    first.is_reported = trial->variant == variant;
    first.reference.variant = variant->name;
    first.outcome = verify(trial, variant, KEEP_OUTPUTS);
    if (first.outcome.ending == RETURNED)
        first.outcome = verify(trial, variant, COMPARE_OUTPUTS);
    if (first.outcome.ending == RETURNED && first.outcome.outputs == 0 &&
        trial->experiment->variant_count > 1)
        first.outcome = (struct outcome){
            .ending = FAILED, .reason = "it has no output: call coalesce_output after its loop"};
}

/* With no reference, a variant cannot be verified, and so gets no time. */
static struct error without_reference(struct trial *trial) {
    if (trial->variant == first_variant(trial) || first.outcome.ending != FAILED)
        return error_of(trial, first.outcome);
    const char *const name = first.reference.variant;
    if (first.is_reported)
        return skipped(trial, phrase("it cannot be compared, as %s has failed", name).text);
    const struct phrase reason =
        phrase("it cannot be compared, as %s has failed: %s", name, first.outcome.reason);
    return (struct error){interned(reason.text)};
}

struct error check_function(struct trial *trial) {
    if (trial->series == slow.series && trial->n > slow.n && !trial->is_asked_for)
        return skipped(trial, phrase("a sample took %.0f ms at n = %zu; --n measures larger sizes",
                                     slow.ms, slow.n)
                                  .text);
    if (!first.is_made)
        make_reference(trial);
    if (first.outcome.ending != RETURNED)
        return without_reference(trial);

    const bool is_first = trial->variant == first_variant(trial);
    const struct outcome outcome =
        is_first ? first.outcome : verify(trial, trial->variant, COMPARE_OUTPUTS);
    TRY(error_of(trial, outcome));
    if (trial->experiment->variant_count == 1)
        trial->row.note = NOTE_NOT_COMPARED;
    trial->row.useful_bytes = outcome.useful_bytes;
    if (trial->row.working_set_bytes != NO_COUNT)
        trial->row.working_set_bytes =
            outcome.array_bytes < outcome.useful_bytes ? outcome.array_bytes : outcome.useful_bytes;
    return NO_ERROR;
}

static bool is_known_to_wait(const struct variant *variant) {
    for (size_t v = 0; v < waiting_count; v++)
        if (waiting[v] == variant)
            return true;
    return false;
}

static struct outcome take_sample(struct trial *trial, bool cold) {
    trial->waits = trial->waits || has_non_blocking_stream() || is_known_to_wait(trial->variant);
    if (trial->waits)
        trial->row.timing = TIMING_HOST;
    return call_with_room((struct request){.purpose = TAKE_SAMPLE,
                                           .trial = trial,
                                           .variant = trial->variant,
                                           .reference = &first.reference,
                                           .timer = {trial->waits, cold}});
}

struct error sample_function_once(struct trial *trial, bool cold, double *ms) {
    struct function_state *const state = trial->state;
    struct outcome outcome = take_sample(trial, cold);
    /* The host may only have been held up, so the pilot has to wait twice. */
    if (state->samples++ == 0 && outcome.ending == RETURNED && outcome.lap.has_waited) {
        outcome = take_sample(trial, cold);
        if (outcome.lap.has_waited)
            APPEND(waiting, waiting_count, trial->variant);
    }
    *ms = outcome.lap.ms;
    if (*ms > longest_ms_before_growing) {
        slow.series = trial->series;
        slow.n = trial->n;
        slow.ms = *ms;
    }
    return error_of(trial, outcome);
}

void finish_functions(const struct device *device) {
    release_reference(&first.reference, device);
    release_arrays();
    first.is_made = false;
}
