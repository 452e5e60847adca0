/* A trial's buffers as arrays of the built-in records,
 * and the variants that most experiments have. */
#ifndef COALESCE_BENCH_ARRAYS_H
#define COALESCE_BENCH_ARRAYS_H

#include "bench/experiments.h"
#include "harness/prediction.h"
#include "kernels/verify/verify.h"
#include "lib/base/text.h"
#include "lib/model/record_spec.h"

/* The records that the trial's variant and series describe. */
struct record_spec spec_of(const struct trial *trial);

static inline struct record_spec columns_of_words(unsigned count) {
    return (struct record_spec){LAYOUT_SOA, count, count, 1, WORD_BYTES};
}

static inline struct record_spec structs_of_words(unsigned count) {
    return (struct record_spec){LAYOUT_AOS, count, count, 1, WORD_BYTES};
}

/* These point into a table that lasts for the run. */
struct records records_in(const struct trial *trial, size_t buffer, struct record_spec spec);
struct pass pass_over(const struct trial *trial, struct record_spec spec);

size_t array_bytes(const struct trial *trial, struct record_spec spec);

/* For the experiments that move records from one buffer into another. */
enum { SOURCE, TARGET, OTHER_BUFFERS };

/* Fills the source, and for a check poisons the target. */
struct error prepare_copy(struct trial *trial, struct record_spec from, struct record_spec to,
                          enum content content);

/* Each layout with a plain and a tuned kernel. VARIANT(name, further fields) is one's table entry.
 */
enum { AOS_PLAIN, SOA_PLAIN, AOS_TUNED, SOA_TUNED, FOUR_VARIANTS };
enum { AOSOA_PLAIN = FOUR_VARIANTS, AOSOA_TUNED, SIX_VARIANTS };
enum { AOS_PADDED_PLAIN = SIX_VARIANTS, SEVEN_VARIANTS };
#define VARIANT(variant, ...) [variant] = {variant##_FIELDS, __VA_ARGS__}

/* clang-format off */
#define AOS_PLAIN_FIELDS .name = "aos-plain", .layout = LAYOUT_AOS, .tuning = PLAIN
#define SOA_PLAIN_FIELDS .name = "soa-plain", .layout = LAYOUT_SOA, .tuning = PLAIN,               \
    .baselines = {AGAINST(AOS_PLAIN, BY_LAYOUT)}
#define AOS_TUNED_FIELDS .name = "aos-tuned", .layout = LAYOUT_AOS, .tuning = TUNED,               \
    .baselines = {AGAINST(AOS_PLAIN, BY_ACCESS)}
#define SOA_TUNED_FIELDS .name = "soa-tuned", .layout = LAYOUT_SOA, .tuning = TUNED,               \
    .baselines = {AGAINST(SOA_PLAIN, BY_ACCESS), AGAINST(AOS_TUNED, BY_LAYOUT)}
#define AOSOA_PLAIN_FIELDS .name = "aosoa-plain", .layout = LAYOUT_AOSOA, .tile = WARP_LANES,      \
    .tuning = PLAIN, .baselines = {AGAINST(AOS_PLAIN, BY_LAYOUT)}
#define AOSOA_TUNED_FIELDS .name = "aosoa-tuned", .layout = LAYOUT_AOSOA, .tile = WARP_LANES,      \
    .tuning = TUNED, .baselines = {AGAINST(AOSOA_PLAIN, BY_ACCESS), AGAINST(AOS_TUNED, BY_LAYOUT)}
#define AOS_PADDED_PLAIN_FIELDS .name = "aos-padded-plain", .layout = LAYOUT_AOS_PADDED,           \
    .tuning = PLAIN, .baselines = {AGAINST(AOS_PLAIN, BY_ALIGNMENT)}

/* Every width at n = 2^power, and 64 bytes over growing n, which is the headline. `touched` maps a
 * width to its part, and the rest are fields that all the series share. */
#define EVERY_WIDTH(touched, power, words, ...)                                                    \
    AT_WIDTH(8, touched, power, power, __VA_ARGS__),                                               \
    AT_WIDTH(12, touched, power, power, __VA_ARGS__),                                              \
    AT_WIDTH(16, touched, power, power, __VA_ARGS__),                                              \
    AT_WIDTH(28, touched, power, power, __VA_ARGS__),                                              \
    AT_WIDTH(32, touched, power, power, __VA_ARGS__),                                              \
    AT_WIDTH(64, touched, 10, power, .headline = (words), __VA_ARGS__),                            \
    AT_WIDTH(128, touched, power, power, __VA_ARGS__),                                             \
    AT_WIDTH(236, touched, power, power, __VA_ARGS__),                                             \
    AT_WIDTH(256, touched, power, power, __VA_ARGS__)
#define AT_WIDTH(bytes, touched, from, to, ...)                                                    \
    {.record_bytes = (bytes), .touched_bytes = touched(bytes), .first = (from), .last = (to),      \
     __VA_ARGS__}
/* clang-format on */
#define WHOLE(bytes) (bytes)
#define ONE_FIELD(bytes) WORD_BYTES

/* One value of a setting that is varied. The report makes an axis of workloads called name=number.
 */
#define STEP(name, words, value)                                                                   \
    .workload = name "=" #value, .varies = (words), .setting = (value), .is_a_step = true

#define IN_ORDER .workload = "sequential"
#define AT_RANDOM .workload = "random", .order = ORDER_RANDOM

#endif
