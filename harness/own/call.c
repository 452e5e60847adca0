#include "harness/own/call.h"

#include <limits.h>
#include <math.h>

#include "harness/own/arrays.h"
#include "harness/own/leaving.h"
#include "lib/base/text.h"

/* Fewer records can be left as they were by right code, as by a sort. */
enum { FEWEST_THAT_MUST_CHANGE = 32 };

enum stage { BEFORE_LOOP, IN_LOOP, AFTER_LOOP };

static struct call {
    struct request request;
    const struct device *device;
    enum stage stage;
    unsigned seeded;
    double tolerance;
    bool has_changed_an_output;
    struct outcome outcome;
} call;

/* The harness's own calls of cudaMalloc, on a variant's behalf, are not the variant's. */
static bool is_variants_turn;
static bool has_seen_non_blocking_stream;

/* Only the first reason is kept, as the others follow from it. */
static void end_as(enum ending ending, const char *reason) {
    if (call.outcome.ending != RETURNED)
        return;
    call.outcome.ending = ending;
    call.outcome.reason = interned(reason);
}

static _Noreturn void leave_as(enum ending ending, const char *reason) {
    end_as(ending, reason);
    is_variants_turn = true;
    leave_variant();
}

static void require(struct error error) {
    if (error.message)
        leave_as(FAILED, error.message);
}

static struct error finish_work(void) {
    const struct error launched = take_last_error(call.device->place);
    const struct error waited = call.device->wait();
    return launched.message ? launched : waited;
}

void leave_for_memory(size_t more_bytes) {
    const size_t bytes = bytes_of_arrays() + more_bytes;
    leave_as(OUT_OF_MEMORY, phrase("needs %zu bytes or more, which do not fit", bytes).text);
}

static void require_outside_loop(const char *name) {
    if (call.stage == IN_LOOP)
        leave_as(FAILED, phrase("%s is inside the timed loop: move it out", name).text);
}

static struct elements elements_of(const void *first, size_t count, coalesce_type type,
                                   size_t stride) {
    if ((unsigned)type > COALESCE_UINT64)
        leave_as(FAILED, phrase("%d is no coalesce_type", (int)type).text);
    return (struct elements){call.device->place, (unsigned char *)first, count, stride, type};
}

static struct elements new_array(const char *name, size_t count, coalesce_type type,
                                 bool will_be_filled) {
    require_outside_loop(name);
    struct elements elements = elements_of(NULL, count, type, 0);
    elements.stride = bytes_of_type(type);
    is_variants_turn = false;
    const struct array *const array = add_array(count, elements.stride);
    is_variants_turn = true;
    if (!array)
        leave_for_memory(0);
    if (!will_be_filled || call.request.purpose != TAKE_SAMPLE)
        require(poison_array(array));
    elements.first = array->first;
    return elements;
}

static unsigned next_key(void) {
    enum { KEYS_OF_A_SEED = 1009 };
    return call.request.trial->seed * KEYS_OF_A_SEED + call.seeded++;
}

/* The function may go on to use the array on any stream. */
static void *once_ready(struct elements elements, struct error queued) {
    require(queued);
    if (has_seen_non_blocking_stream || call.request.purpose != TAKE_SAMPLE)
        require(finish_work());
    return elements.first;
}

void *coalesce_input(coalesce_trial *trial, size_t count, coalesce_type type) {
    (void)trial;
    const struct elements elements = new_array(__func__, count, type, true);
    return once_ready(elements, fill_seeded(elements, next_key()));
}

static void require_countable(const char *name, size_t bound) {
    if (bound > (size_t)UINT_MAX + 1)
        leave_as(SKIPPED, phrase("%s has 32 bits, which do not count to %zu", name, bound).text);
}

unsigned *coalesce_indices(coalesce_trial *trial, size_t count, size_t bound) {
    (void)trial;
    if (bound == 0 && count > 0)
        leave_as(FAILED, "coalesce_indices needs a bound above 0");
    require_countable(__func__, bound);
    const struct elements indices = new_array(__func__, count, COALESCE_UNSIGNED, true);
    return once_ready(indices, fill_indices(indices, bound, next_key()));
}

unsigned *coalesce_permutation(coalesce_trial *trial, size_t count) {
    (void)trial;
    require_countable(__func__, count);
    const struct elements indices = new_array(__func__, count, COALESCE_UNSIGNED, true);
    return once_ready(indices, fill_permutation(indices, next_key()));
}

void *coalesce_array(coalesce_trial *trial, size_t count, coalesce_type type) {
    (void)trial;
    return once_ready(new_array(__func__, count, type, false), NO_ERROR);
}

/* Returns the array that the elements lie in, or NULL if they lie in none. */
static const struct array *require_inside(const char *name, struct elements elements) {
    const size_t width = bytes_of_type(elements.type);
    if (elements.count == 0)
        return NULL;
    if (!elements.first)
        leave_as(FAILED, phrase("%s was given a null pointer", name).text);
    const struct array *const array = array_at(elements.first);
    if (!array)
        return NULL;
    if (elements.stride < width || ((uintptr_t)elements.first | elements.stride) % width != 0)
        leave_as(FAILED, phrase("%s needs elements that are aligned and apart", name).text);
    const size_t room = array->bytes - (size_t)(elements.first - array->first);
    const size_t most = room < width ? 0 : (room - width) / elements.stride + 1;
    if (elements.count > most)
        leave_as(FAILED, phrase("%s was given %zu elements, and array %u has room for %zu", name,
                                elements.count, array->number, most)
                             .text);
    return array;
}

void coalesce_fill(coalesce_trial *trial, void *first, size_t count, coalesce_type type,
                   size_t stride) {
    (void)trial;
    require_outside_loop(__func__);
    const struct elements elements = elements_of(first, count, type, stride);
    const bool is_known = require_inside(__func__, elements) != NULL;
    if (count > 0 && !is_known && !is_device_pointer(elements.place, first))
        leave_as(FAILED, "coalesce_fill needs device memory");
    once_ready(elements, fill_seeded(elements, next_key()));
}

static struct error stop_timer(void) {
    const struct error launched = take_last_error(call.device->place);
    const struct error waited =
        has_seen_non_blocking_stream && call.request.timer.waits ? call.device->wait() : NO_ERROR;
    const struct error stopped = call.device->stop_timer(&call.outcome.lap);
    return launched.message ? launched : waited.message ? waited : stopped;
}

bool coalesce_timed(coalesce_trial *trial) {
    (void)trial;
    const bool is_sampled = call.request.purpose == TAKE_SAMPLE;
    if (call.stage == AFTER_LOOP)
        leave_as(FAILED, "it has a second timed loop: put all the work into one");
    if (call.stage == IN_LOOP) {
        call.stage = AFTER_LOOP;
        require(is_sampled ? stop_timer() : finish_work());
        return false;
    }
    require(finish_work());
    call.stage = IN_LOOP;
    require(is_sampled ? call.device->start_timer(call.request.timer) : take_checksums());
    return true;
}

static struct elements room_for(struct elements elements) {
    struct elements room = elements;
    room.stride = bytes_of_type(elements.type);
    is_variants_turn = false;
    room.first = call.device->allocate(room.count * room.stride + 1);
    is_variants_turn = true;
    if (!room.first)
        leave_for_memory(room.count * room.stride);
    return room;
}

static struct elements uploaded(struct elements on_host) {
    const struct elements copy = new_array("coalesce_output", on_host.count, on_host.type, true);
    require(upload_elements(copy, on_host));
    return copy;
}

void coalesce_strided_output(coalesce_trial *trial, const void *first, size_t count,
                             coalesce_type type, size_t stride) {
    (void)trial;
    if (call.stage != AFTER_LOOP)
        leave_as(FAILED, "coalesce_output belongs after while (coalesce_timed(trial)) { ... }");
    if (call.request.purpose == TAKE_SAMPLE)
        return;
    require(finish_work());
    require(check_guards());
    struct output output = {.elements = elements_of(first, count, type, stride),
                            .number = ++call.outcome.outputs,
                            .tolerance = call.tolerance,
                            .is_first_variants =
                                same(call.request.variant->name, call.request.reference->variant)};
    const struct array *const array = require_inside("coalesce_output", output.elements);
    bool is_changed = true;
    if (array) {
        output.poison = array->poison;
        require(has_changed(array, &is_changed));
    } else if (count > 0 && is_device_pointer(output.elements.place, first)) {
        leave_as(FAILED, "an output lies in memory that cannot be poisoned and guarded: take it "
                         "from coalesce_array or cudaMalloc, inside the function");
    } else {
        output.elements = uploaded(output.elements);
    }
    call.has_changed_an_output = call.has_changed_an_output || is_changed;
    if (call.request.purpose == KEEP_OUTPUTS)
        require(keep_output(call.request.reference, &output, room_for(output.elements)));
    else
        require(compare_output(call.request.reference, &output));
}

void coalesce_output(coalesce_trial *trial, const void *first, size_t count, coalesce_type type) {
    coalesce_strided_output(trial, first, count, type, bytes_of_type(type));
}

void coalesce_tolerance(coalesce_trial *trial, double relative) {
    (void)trial;
    if (!(relative >= 0 && relative < 1))
        leave_as(FAILED, "coalesce_tolerance takes a share from 0 to below 1, such as 1e-3");
    call.tolerance = relative;
}

void coalesce_require(coalesce_trial *trial, int status) {
    (void)trial;
    require(error_of_status(status));
}

void coalesce_skip(coalesce_trial *trial, const char *reason) {
    (void)trial;
    leave_as(SKIPPED, reason && *reason && is_one_line(reason) ? reason : "it skipped this case");
}

/* What can be judged only once the function has returned. */
static struct error check_whole_call(void) {
    const struct reference *const reference = call.request.reference;
    if (call.stage == BEFORE_LOOP)
        return (struct error){"it times nothing: put its work in while (coalesce_timed(trial))"};
    if (call.stage == IN_LOOP)
        return (struct error){"it left the timed loop before coalesce_timed returned false"};
    TRY(finish_work());
    if (call.request.purpose == TAKE_SAMPLE)
        return NO_ERROR;
    TRY(check_guards());
    if (call.request.purpose == KEEP_OUTPUTS)
        return NO_ERROR;
    if (call.outcome.outputs < reference->count)
        return (struct error){
            interned(phrase("it has %zu outputs where %s has %zu", call.outcome.outputs,
                            reference->variant, reference->count)
                         .text)};
    if (call.outcome.outputs > 0 && !call.has_changed_an_output &&
        call.request.trial->n >= FEWEST_THAT_MUST_CHANGE)
        return (struct error){"it wrote nothing: from element 0 on, every output is as it was "
                              "before the timed loop"};
    return NO_ERROR;
}

struct outcome call_function(struct request request) {
    const struct trial *const trial = request.trial;
    call = (struct call){.request = request, .device = trial->device, .tolerance = NAN};
    start_arrays(call.device, request.purpose == KEEP_OUTPUTS ? LARGE_NUMBERS : NOT_NUMBERS);
    coalesce_trial given = {trial->n, trial->series->setting, trial->row.useful_bytes};

    is_variants_turn = true;
    const struct error thrown = call_variant(request.variant->function, &given);
    is_variants_turn = false;

    /* The gate stays closed until the timer is stopped. */
    if (call.stage == IN_LOOP && request.purpose == TAKE_SAMPLE)
        stop_timer();
    const bool has_returned = !thrown.message && call.outcome.ending == RETURNED;
    const struct error error = has_returned ? check_whole_call() : thrown;
    if (error.message)
        end_as(FAILED, error.message);
    if (call.outcome.ending != RETURNED)
        finish_work();
    call.outcome.useful_bytes = given.useful_bytes;
    call.outcome.array_bytes = bytes_of_arrays();
    return call.outcome;
}

bool is_in_function(void) {
    return is_variants_turn;
}

bool is_verifying(void) {
    return is_variants_turn && call.request.purpose != TAKE_SAMPLE;
}

void *guarded_cuda_malloc(size_t bytes) {
    is_variants_turn = false;
    const struct array *const array = add_cuda_malloc_array(bytes);
    is_variants_turn = true;
    if (!array)
        leave_for_memory(0);
    require(poison_array(array));
    require(call.device->wait());
    return array->first;
}

/* This runs in destructors, so it must not leave the function. */
bool guarded_cuda_free(void *memory) {
    const struct array *const array = is_variants_turn ? array_at(memory) : NULL;
    if (array && !array->is_from_cuda_malloc) {
        end_as(FAILED, "it frees an array that is not its own: leave out that cudaFree");
        return true;
    }
    if (array) {
        struct error error = finish_work();
        error = error.message ? error : check_guards_of(array);
        if (error.message)
            end_as(FAILED, error.message);
    }
    return free_cuda_malloc_array(memory);
}

void note_non_blocking_stream(void) {
    has_seen_non_blocking_stream = true;
}

bool has_non_blocking_stream(void) {
    return has_seen_non_blocking_stream;
}
