#include "tools/trace/injected/kernels.h"

#include <regex.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "lib/trace/names.h"

/* A much larger grid always makes a new kind, as the first launches are often a warm-up. */
enum { USUAL_KINDS = 6, MOST_KINDS = 16, MUCH_LARGER = 4, MOST_ATTEMPTS = 2 };
enum { MOST_PARAMETERS = 256, MOST_WORDS = 1024 };

/* Once a kernel has cost this much, only a much larger launch of it is traced. */
static const uint64_t enough_tracing_ns = 500000000;

struct parameter {
    size_t offset;
    size_t bytes;
};

struct kernel {
    uint64_t hash;
    CUfunction handle;
    bool in_graphs;

    unsigned generation;
    struct parameter *parameters;
    size_t parameter_count;
    size_t word_count;

    bool is_chosen;
    struct kind kinds[MOST_KINDS];
    size_t kind_count;
    uint64_t launches;
    uint64_t traced_launches;
    uint64_t most_traced_threads;
    uint64_t tracing_ns;
};

static void *kernels; /* This is a tree. */
static atomic_uint generation = 1;

void forget_handles(void) {
    generation++;
}

static int by_identity(const void *left, const void *right) {
    const struct kernel *const a = left;
    const struct kernel *const b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    if (a->handle != b->handle)
        return a->handle < b->handle ? -1 : 1;
    return a->in_graphs - b->in_graphs;
}

static bool is_chosen(const char *symbol) {
    const char *const filter = getenv(FILTER_VARIABLE);
    if (!filter || !*filter)
        return true;
    char *const names[] = {readable_name(symbol), short_name(symbol)};
    const bool is_found = matches(names[0], filter) || matches(names[1], filter);
    free(names[0]);
    free(names[1]);
    return is_found;
}

/* This also loads the function, so that no timed launch has to. */
static void read_parameters(struct kernel *kernel, const struct kernel_call *call) {
    CUfunction function = function_of(call);
    kernel->generation = generation;
    kernel->parameter_count = 0;
    struct parameter next;
    while (driver.parameter_of && kernel->parameter_count < MOST_PARAMETERS &&
           driver.parameter_of(function, kernel->parameter_count, &next.offset, &next.bytes) ==
               CUDA_SUCCESS) {
        APPEND(kernel->parameters, kernel->parameter_count, next);
        const size_t words = (next.offset + next.bytes + 7) / 8 * 2;
        if (kernel->kind_count == 0)
            kernel->word_count = words < MOST_WORDS ? words : MOST_WORDS;
    }
}

static struct kernel *kernel_of(const struct kernel_call *call, bool in_graphs) {
    struct kernel key;
    key.hash = hash_of_symbol(call->symbol);
    key.handle = call->handle;
    key.in_graphs = in_graphs;
    struct kernel *const *const found = tfind(&key, &kernels, by_identity);
    struct kernel *const kernel = found ? *found : allocate(1, sizeof *kernel);
    if (!found) {
        *kernel =
            (struct kernel){key.hash, key.handle, in_graphs, .is_chosen = is_chosen(call->symbol)};
        if (!tsearch(kernel, &kernels, by_identity))
            die_out_of_memory();
    }
    if (kernel->generation != generation)
        read_parameters(kernel, call);
    return kernel;
}

/* NULL if the call has none. */
static const char *value_of(const struct kernel *kernel, const struct kernel_call *call, size_t p) {
    for (void **at = call->extra; at && at[0] != CU_LAUNCH_PARAM_END; at += 2)
        if (at[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            return (const char *)at[1] + kernel->parameters[p].offset;
    return call->parameters ? call->parameters[p] : NULL;
}

static bool may_be_an_address(uint64_t value) {
    return value >= (uint64_t)1 << 32 && value < (uint64_t)1 << 57;
}

/* Two small numbers also look like an address, but not like one where Linux maps memory. */
static bool is_a_mapped_address(uint64_t value) {
    return value >= (uint64_t)1 << 44 && value < (uint64_t)1 << 48;
}

static void read_words(const struct kernel *kernel, const struct kernel_call *call,
                       uint32_t *words) {
    const size_t room = kernel->word_count * sizeof *words;
    memset(words, 0, room);
    for (size_t p = 0; p < kernel->parameter_count; p++) {
        const struct parameter parameter = kernel->parameters[p];
        const char *const value = value_of(kernel, call, p);
        if (value && parameter.offset + parameter.bytes <= room)
            memcpy((char *)words + parameter.offset, value, parameter.bytes);
    }
    for (size_t w = 0; w < kernel->word_count; w += 2)
        if (is_a_mapped_address((uint64_t)words[w + 1] << 32 | words[w]))
            memset(&words[w], 0, 2 * sizeof *words);
}

static uint64_t threads_in(const struct kernel_times *times) {
    return times->blocks * times->threads;
}

/* Grids count for more than parameters, in whose padding there may be anything. */
static double distance_to(const struct kind *kind, const struct kernel_call *call,
                          const uint32_t *words) {
    const double own = (double)(call->blocks * call->threads);
    const double other = (double)threads_in(kind->times);
    double distance = MOST_WORDS * ((own > other ? own / other : other / own) - 1);
    distance += kind->times->threads != call->threads;
    for (size_t w = 0; w < kind->kernel->word_count; w++)
        distance += words[w] != kind->words[w];
    return distance;
}

static struct kind *add_kind(struct kernel *kernel, const struct kernel_call *call,
                             const uint32_t *words) {
    struct kernel_times *const times = add_kernel(call->symbol, kernel->in_graphs);
    if (!times)
        return NULL;
    times->blocks = call->blocks;
    times->threads = call->threads;
    times->reason = kernel->is_chosen ? NOT_YET_TRACED : IS_FILTERED_OUT;
    struct kind *const kind = &kernel->kinds[kernel->kind_count++];
    *kind = (struct kind){kernel, times, allocate(kernel->word_count, sizeof *words), 0};
    memcpy(kind->words, words, kernel->word_count * sizeof *words);
    return kind;
}

struct kind *kind_of_launch(const struct kernel_call *call, bool in_graphs) {
    static uint32_t words[MOST_WORDS];
    if (!call->symbol || call->blocks * call->threads == 0)
        return NULL;
    struct kernel *const kernel = kernel_of(call, in_graphs);
    kernel->launches++;
    read_words(kernel, call, words);
    struct kind *nearest = NULL;
    double least = 0;
    uint64_t most_threads = 0;
    for (struct kind *at = kernel->kinds; at < kernel->kinds + kernel->kind_count; at++) {
        const double distance = distance_to(at, call, words);
        if (!nearest || distance <= least) {
            nearest = at;
            least = distance;
        }
        if (threads_in(at->times) > most_threads)
            most_threads = threads_in(at->times);
    }
    const bool is_much_larger = call->blocks * call->threads >= MUCH_LARGER * most_threads;
    const size_t room = is_much_larger ? MOST_KINDS : USUAL_KINDS;
    return (!nearest || least > 0) && kernel->kind_count < room ? add_kind(kernel, call, words)
                                                                : nearest;
}

bool should_trace(const struct kind *kind, bool has_watchdog) {
    const struct kernel *const kernel = kind->kernel;
    const struct timing timing = kind->times->timing;
    const uint64_t reason = kind->times->reason;
    if (reason != NOT_YET_TRACED &&
        (reason != DEVICE_STAYED_BUSY || kind->attempts >= MOST_ATTEMPTS))
        return false;
    if (has_watchdog && (timing.covered_turns == 0 ||
                         timing.covered_ns / timing.covered_turns > LONGEST_UNDER_A_WATCHDOG_NS))
        return false;
    if (threads_in(kind->times) >= MUCH_LARGER * kernel->most_traced_threads)
        return true;
    /* A further kind is timed first, and tracing leaves most launches to be timed. */
    return timing.turns > 0 && kernel->launches > 2 * kernel->traced_launches + 1 &&
           kernel->tracing_ns < enough_tracing_ns;
}

void note_tracing(struct kind *kind, enum untraced_reason outcome, uint64_t ns) {
    struct kernel *const kernel = kind->kernel;
    kind->times->reason = outcome;
    kind->attempts++;
    kernel->tracing_ns += ns;
    if (outcome == DEVICE_STAYED_BUSY)
        return;
    kernel->traced_launches++;
    if (threads_in(kind->times) > kernel->most_traced_threads)
        kernel->most_traced_threads = threads_in(kind->times);
}

static void add_argument(struct launch_header *header, struct argument argument) {
    bool is_new = may_be_an_address(argument.address);
    for (size_t a = 0; a < header->argument_count; a++)
        is_new = is_new && header->arguments[a].address != argument.address;
    if (is_new && header->argument_count < MOST_ARGUMENTS)
        header->arguments[header->argument_count++] = argument;
}

struct launch_header header_of(const struct kind *kind, const struct kernel_call *call) {
    const struct kernel *const kernel = kind->kernel;
    struct launch_header header = {.hash = kernel->hash,
                                   .process = table->process,
                                   .kernel = (uint64_t)(kind->times - table->kernels),
                                   .blocks = call->blocks,
                                   .threads = call->threads,
                                   .block_width = call->block_width,
                                   .is_flat = call->is_flat};
    for (size_t p = 0; p < kernel->parameter_count; p++) {
        const char *const value = value_of(kernel, call, p);
        const size_t bytes = value ? kernel->parameters[p].bytes : 0;
        for (size_t at = 0; at + sizeof(uint64_t) <= bytes; at += sizeof(uint64_t)) {
            struct argument argument = {0, (uint32_t)p, bytes == sizeof(uint64_t)};
            memcpy(&argument.address, value + at, sizeof(uint64_t));
            add_argument(&header, argument);
        }
    }
    return header;
}
