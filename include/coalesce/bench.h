/* Times variants of your own kernel against each other, and checks that they agree.
 *
 *   static void first(coalesce_trial *t) {
 *       float *x = (float *)coalesce_input(t, t->n, COALESCE_FLOAT);
 *       while (coalesce_timed(t))
 *           scale<<<(t->n + 255) / 256, 256>>>(x, t->n);
 *       coalesce_output(t, x, t->n, COALESCE_FLOAT);
 *   }
 *   COALESCE_EXPERIMENT(scaling, "Which is faster?", 8, first, second);
 *
 * Run it with `coalesce-bench FILE.cu`. docs/own.md has the rest. This is C11, C++17 and CUDA. */
#ifndef COALESCE_BENCH_H
#define COALESCE_BENCH_H

#include <stdbool.h>
#include <stddef.h>

#include "coalesce/version.h"

#ifdef __CUDACC__
#include <cub/version.cuh>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A variant's function gets one of these. It is called afresh for every sample, so work that
 * consumes its input always finds it as it was. */
typedef struct coalesce_trial {
    size_t n;            /* The number of records grows from case to case. */
    unsigned setting;    /* This is a value of COALESCE_SETTING, or else 0. */
    size_t useful_bytes; /* Rates count these. Set it where it is not n times the experiment's. */
} coalesce_trial;

typedef enum coalesce_type {
    COALESCE_FLOAT,
    COALESCE_DOUBLE,
    COALESCE_HALF,
    COALESCE_BFLOAT16,
    COALESCE_INT8,
    COALESCE_INT16,
    COALESCE_INT32,
    COALESCE_INT64,
    COALESCE_UINT8,
    COALESCE_UINT16,
    COALESCE_UINT32,
    COALESCE_UINT64,
    COALESCE_INT = COALESCE_INT32,
    COALESCE_UNSIGNED = COALESCE_UINT32,
    COALESCE_BYTE = COALESCE_UINT8
} coalesce_type;

/* ---- Before the loop. Arrays are in device memory, and last until the function returns. The k-th
 * seeded call of every variant gives the same values. */

/* Floats are in (0, 1], and integers have all their bits at random. */
void *coalesce_input(coalesce_trial *trial, size_t count, coalesce_type type);

/* These are random numbers below `bound`, with repeats. */
unsigned *coalesce_indices(coalesce_trial *trial, size_t count, size_t bound);

/* This has each number below `count` once, in random order. */
unsigned *coalesce_permutation(coalesce_trial *trial, size_t count);

/* This is room for an output or for scratch. It is poisoned, so clear it if you add to it. */
void *coalesce_array(coalesce_trial *trial, size_t count, coalesce_type type);

/* Puts the values of coalesce_input into device memory that you have, `stride` bytes apart. */
void coalesce_fill(coalesce_trial *trial, void *first, size_t count, coalesce_type type,
                   size_t stride);

/* ---- The body of `while (coalesce_timed(trial))` is timed, and nothing else is. */

bool coalesce_timed(coalesce_trial *trial);

/* ---- After the loop. The k-th output is compared with the first variant's k-th. It lies in one of
 * the arrays above, in memory from cudaMalloc, or on the host. */

void coalesce_output(coalesce_trial *trial, const void *first, size_t count, coalesce_type type);

/* The same for elements that are `stride` bytes apart, such as one member of each struct. */
void coalesce_strided_output(coalesce_trial *trial, const void *first, size_t count,
                             coalesce_type type, size_t stride);

/* ---- Anywhere. */

/* Floats of later outputs may differ by this share of their size. By default it is 1e-5, and 1e-12
 * for doubles, 2e-3 for halves and 2e-2 for bfloat16. What the first variant sets holds for all. */
void coalesce_tolerance(coalesce_trial *trial, double relative);

/* Takes a cudaError_t. Any but cudaSuccess fails the variant, and does not return. */
void coalesce_require(coalesce_trial *trial, int status);

/* Makes this case a skipped row, and does not return. */
__attribute__((noreturn)) void coalesce_skip(coalesce_trial *trial, const char *reason);

/* ---- What the macros below are made of. */

typedef void coalesce_variant(coalesce_trial *trial);

/* What compiled a file, for the CSV. */
typedef struct coalesce_build {
    const void *kernel;
    int nvcc_major, nvcc_minor, nvcc_build;
    int cccl;
} coalesce_build;

typedef struct coalesce_experiment {
    const char *name;
    const char *question;
    size_t useful_bytes;
    const char *variant_names;
    coalesce_variant *const *variants;
    size_t variant_count;
} coalesce_experiment;

void coalesce_add_experiment(const coalesce_experiment *experiment, coalesce_build build);
void coalesce_add_setting(const coalesce_experiment *experiment, const char *name,
                          const unsigned *values, size_t count);
void coalesce_add_sizes(const coalesce_experiment *experiment, size_t smallest, size_t largest);

#ifdef __cplusplus
}
#endif

/* Declares an experiment. Each record has `useful_bytes` that must be read or written, with those
 * that are both counted twice. The variants' functions follow, and the first is the baseline. */
#define COALESCE_EXPERIMENT(name, question, useful_bytes, ...)                                     \
    static coalesce_variant *const coalesce_variants_##name[] = {__VA_ARGS__};                     \
    static const coalesce_experiment coalesce_experiment_##name = {                                \
        #name,                                                                                     \
        question,                                                                                  \
        useful_bytes,                                                                              \
        #__VA_ARGS__,                                                                              \
        coalesce_variants_##name,                                                                  \
        COALESCE_COUNT(coalesce_variants_##name)};                                                 \
    COALESCE_AT_START(coalesce_declare_##name) {                                                   \
        coalesce_add_experiment(&coalesce_experiment_##name, coalesce_this_build());               \
    }                                                                                              \
    COALESCE_SEMICOLON

/* After it, this measures the experiment at each of some values, which trial->setting holds. */
#define COALESCE_SETTING(experiment, name, ...)                                                    \
    COALESCE_AT_START(coalesce_vary_##experiment) {                                                \
        static const unsigned values[] = {__VA_ARGS__};                                            \
        coalesce_add_setting(&coalesce_experiment_##experiment, #name, values,                     \
                             COALESCE_COUNT(values));                                              \
    }                                                                                              \
    COALESCE_SEMICOLON

/* And this bounds n, which grows fourfold, by two powers of two. */
#define COALESCE_SIZES(experiment, smallest, largest)                                              \
    COALESCE_AT_START(coalesce_bound_##experiment) {                                               \
        coalesce_add_sizes(&coalesce_experiment_##experiment, smallest, largest);                  \
    }                                                                                              \
    COALESCE_SEMICOLON

#define COALESCE_AT_START(function) __attribute__((constructor)) static void function(void)
#define COALESCE_COUNT(array) (sizeof(array) / sizeof *(array))
#define COALESCE_SEMICOLON struct coalesce_needs_a_semicolon

#ifdef __CUDACC__
/* The target of this kernel is that of the file's own. */
static __global__ void coalesce_empty_kernel() {}
#endif

#ifdef __NVCC__
static inline coalesce_build coalesce_this_build(void) {
    return {reinterpret_cast<const void *>(coalesce_empty_kernel), __CUDACC_VER_MAJOR__,
            __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__, CUB_VERSION};
}
#else
static inline coalesce_build coalesce_this_build(void) {
    const coalesce_build unknown = {NULL, 0, 0, 0, 0};
    return unknown;
}
#endif

#ifdef __cplusplus
#include "coalesce/detail/typed_bench.cuh"
#endif

#endif
