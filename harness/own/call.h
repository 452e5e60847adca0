/* One call of a variant's function, and what <coalesce/bench.h> does during it. */
#ifndef COALESCE_HARNESS_OWN_CALL_H
#define COALESCE_HARNESS_OWN_CALL_H

#include "harness/experiment.h"
#include "harness/own/outputs.h"

enum purpose { KEEP_OUTPUTS, COMPARE_OUTPUTS, TAKE_SAMPLE };

struct request {
    enum purpose purpose;
    const struct trial *trial;
    const struct variant *variant; /* This is the trial's, or else its experiment's first. */
    struct reference *reference;
    struct timer timer;
};

enum ending { RETURNED, FAILED, SKIPPED, OUT_OF_MEMORY };

struct outcome {
    enum ending ending;
    const char *reason; /* It lasts. */
    size_t useful_bytes;
    size_t array_bytes;
    size_t outputs;
    struct lap lap;
};

struct outcome call_function(struct request request);

/* ---- These are for the CUDA calls that the linker sends through the harness. */

/* Whether the function in hand is being verified, so that its memory should be guarded. */
bool is_verifying(void);
bool is_in_function(void);

void *guarded_cuda_malloc(size_t bytes);
bool guarded_cuda_free(void *memory);
_Noreturn void leave_for_memory(size_t more_bytes);

/* The default stream does not wait for such a stream, so from now on the host has to. */
void note_non_blocking_stream(void);
bool has_non_blocking_stream(void);

#endif
