// Sets one of the library's calls against Thrust's, on plain structs and on those with alignas(16).
#pragma once

#include <thrust/execution_policy.h>

#include "bench/library/records.cuh"

// A Call has `template <class Ours, class Record> static void run(coalesce_trial *)`, where Ours is
// one of these.
using theirs = std::false_type;
using ours = std::true_type;

#define COMPARE_AT(name, question, Call, ...)                                                      \
    namespace name##_variants {                                                                    \
        static void by_thrust(coalesce_trial *t) {                                                 \
            with_record<Call, theirs, 4, __VA_ARGS__>(t);                                          \
        }                                                                                          \
        static void by_coalesce(coalesce_trial *t) {                                               \
            with_record<Call, ours, 4, __VA_ARGS__>(t);                                            \
        }                                                                                          \
        static void by_thrust_aligned(coalesce_trial *t) {                                         \
            with_record<Call, theirs, 16, __VA_ARGS__>(t);                                         \
        }                                                                                          \
        static void by_coalesce_aligned(coalesce_trial *t) {                                       \
            with_record<Call, ours, 16, __VA_ARGS__>(t);                                           \
        }                                                                                          \
        COALESCE_EXPERIMENT(name, question, 8, by_thrust, by_coalesce, by_thrust_aligned,          \
                            by_coalesce_aligned);                                                  \
        COALESCE_SETTING(name, bytes, __VA_ARGS__);                                                \
        COALESCE_SIZES(name, 1 << 12, 1 << 24);                                                    \
    }                                                                                              \
    COALESCE_SEMICOLON

#define COMPARE(name, question, Call)                                                              \
    COMPARE_AT(name, question, Call, 4, 12, 44, 64, 104, 236, 1000)
