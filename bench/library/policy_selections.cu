#include "bench/library/policy.cuh"

namespace {

// Its loop takes far longer than moving a record does.
struct is_small_after_computing {
    template <class Record>
    __device__ bool operator()(const Record &r) const {
        return is_small{}(r) && iterated(r.values[1], 300) > 0;
    }
};

struct are_alike {
    template <class Record>
    __device__ bool operator()(const Record &a, const Record &b) const {
        return is_small{}(a) == is_small{}(b);
    }
};

struct partitioning {
    static constexpr bool takes_storage = true;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        while (coalesce_timed(t))
            thrust::stable_partition(policy, p, p + t->n, is_small{});
        output_records(t, p, t->n);
    }
};

struct removing {
    static constexpr bool takes_storage = true;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        Record *end = p;
        while (coalesce_timed(t))
            end = thrust::remove_if(policy, p, p + t->n, is_small{});
        output_records(t, p, end - p);
    }
};

template <class Predicate>
struct copying {
    static constexpr bool takes_storage = true;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        Record *const out = coalesce_array<Record>(t, t->n);
        Record *end = out;
        while (coalesce_timed(t))
            end = thrust::copy_if(policy, p, p + t->n, out, Predicate{});
        output_records(t, out, end - out);
    }
};

struct dropping_repeats {
    static constexpr bool takes_storage = true;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        Record *end = p;
        while (coalesce_timed(t))
            end = thrust::unique(policy, p, p + t->n, are_alike{});
        output_records(t, p, end - p);
    }
};

} // namespace

COMPARE_POLICIES(policy_stable_partition, "How fast is a partition with the policy?", partitioning);
COMPARE_POLICIES(policy_remove_if, "How fast is remove_if with the policy?", removing);
COMPARE_POLICIES(policy_copy_if, "How fast is copy_if with the policy?", copying<is_small>);
COMPARE_POLICIES(policy_copy_if_computes, "And one that mostly computes?",
                 copying<is_small_after_computing>);
COMPARE_POLICIES(policy_unique, "How fast is unique with the policy?", dropping_repeats);
