// Sets a Thrust call with coalesce::par against the same with thrust::device, and with Thrust's
// storage for nothing, which is a part of the policy's gain. Sizes that are multiples of 16 have
// alignas(16), with which Thrust is at its best.
#pragma once

#include <coalesce/thrust.cuh>

#include <thrust/execution_policy.h>

#include "bench/library/records.cuh"

struct with_device {
    with_device(coalesce_trial *, size_t) {}
    static auto policy() { return thrust::device; }
};

struct with_storage : ready_storage {
    using ready_storage::ready_storage;
    auto policy() { return thrust::cuda::par(static_cast<ready_storage &>(*this)); }
};

struct with_coalesce {
    with_coalesce(coalesce_trial *, size_t) {}
    static auto policy() { return coalesce::par; }
};

// A Call has `template <class Record, class Policy> static void run(coalesce_trial *, Policy)`.
template <class Call>
struct given_a_policy {
    template <class Side, class Record>
    static void run(coalesce_trial *t) {
        Side side(t, Call::takes_storage ? t->n * (sizeof(Record) * 5 / 2 + 64) : 0);
        Call::template run<Record>(t, side.policy());
    }
};

template <class Call, class Side>
void with_policy_record(coalesce_trial *t) {
    if (t->setting % 16 == 0)
        with_record<given_a_policy<Call>, Side, 16, 32, 64, 128>(t);
    else
        with_record<given_a_policy<Call>, Side, 4, 44, 104>(t);
}

#define COMPARE_POLICIES(name, question, Call)                                                     \
    namespace name##_variants {                                                                    \
        static void thrust_device(coalesce_trial *t) {                                             \
            with_policy_record<Call, with_device>(t);                                              \
        }                                                                                          \
        static void thrust_with_storage(coalesce_trial *t) {                                       \
            with_policy_record<Call, with_storage>(t);                                             \
        }                                                                                          \
        static void coalesce_par(coalesce_trial *t) {                                              \
            with_policy_record<Call, with_coalesce>(t);                                            \
        }                                                                                          \
        COALESCE_EXPERIMENT(name, question, 8, thrust_device, thrust_with_storage, coalesce_par);  \
        COALESCE_SETTING(name, bytes, 32, 44, 64, 104, 128);                                       \
        COALESCE_SIZES(name, 1 << 13, 1 << 23);                                                    \
    }                                                                                              \
    COALESCE_SEMICOLON
