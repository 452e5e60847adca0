/* A trial's buffers as arrays of the built-in records. */
#ifndef COALESCE_BENCH_ARRAYS_H
#define COALESCE_BENCH_ARRAYS_H

#include "base/text.h"
#include "bench/experiments.h"
#include "harness/prediction.h"
#include "kernels/verify/verify.h"
#include "layout/sweep.h"

/* The records that the trial's variant and series describe. */
struct sweep sweep_of(const struct trial *trial);

static inline struct sweep columns_of_words(unsigned count) {
    return (struct sweep){SWEEP_SOA, count, count, 1};
}

/* These point into a table that lasts for the run. */
struct records records_in(const struct trial *trial, size_t buffer, struct sweep sweep);
struct pass pass_over(const struct trial *trial, struct sweep sweep);

size_t array_bytes(const struct trial *trial, struct sweep sweep);

enum { PLAIN, TUNED, THRUST, OTHER_METHODS };

/* Each layout plain and tuned. */
/* clang-format off */
#define RECORD_VARIANTS                                                                            \
    {"aos-plain", "aos", 1, "cuda", "plain", "", 0, PLAIN},                                        \
    {"soa-plain", "soa", 1, "cuda", "plain", "aos-plain:layout", 0, PLAIN},                        \
    {"aos-tuned", "aos", 1, "cuda", "tuned", "aos-plain:access", 0, TUNED},                        \
    {"soa-tuned", "soa", 1, "cuda", "tuned", "soa-plain:access aos-tuned:layout", 0, TUNED},       \
    {"aosoa-plain", "aosoa", 32, "cuda", "plain", "aos-plain:layout", 0, PLAIN},                   \
    {"aosoa-tuned", "aosoa", 32, "cuda", "tuned", "aosoa-plain:access aos-tuned:layout", 0, TUNED},\
    {"aos-padded-plain", "aos-padded", 1, "cuda", "plain", "aos-plain:alignment", 0, PLAIN}

/* Every width at n = 2^power, and 64 bytes over growing n. `touched` maps a width to its part. */
#define WIDTH_SERIES(workload, touched, power)                                                     \
    {workload, 8, touched(8), 0, power, power},     {workload, 12, touched(12), 0, power, power},  \
    {workload, 16, touched(16), 0, power, power},   {workload, 28, touched(28), 0, power, power},  \
    {workload, 32, touched(32), 0, power, power},   {workload, 64, touched(64), 0, 10, power},     \
    {workload, 128, touched(128), 0, power, power}, {workload, 236, touched(236), 0, power, power},\
    {workload, 256, touched(256), 0, power, power}
/* clang-format on */
#define WHOLE(bytes) (bytes)

#endif
