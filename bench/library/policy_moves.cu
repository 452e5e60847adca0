#include "bench/library/policy.cuh"

namespace {

struct reversing {
    static constexpr bool takes_storage = false;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        while (coalesce_timed(t))
            thrust::reverse(policy, p, p + t->n);
        output_records(t, p, t->n);
    }
};

struct filling {
    static constexpr bool takes_storage = false;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const out = coalesce_array<Record>(t, t->n);
        t->useful_bytes /= 2;
        while (coalesce_timed(t))
            thrust::fill(policy, out, out + t->n, Record{{1}});
        output_records(t, out, t->n);
    }
};

struct gathering {
    static constexpr bool takes_storage = false;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        const unsigned *const map = coalesce_permutation(t, t->n);
        Record *const out = coalesce_array<Record>(t, t->n);
        while (coalesce_timed(t))
            thrust::gather(policy, map, map + t->n, p, out);
        output_records(t, out, t->n);
    }
};

struct scattering {
    static constexpr bool takes_storage = false;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        const unsigned *const map = coalesce_permutation(t, t->n);
        Record *const out = coalesce_array<Record>(t, t->n);
        while (coalesce_timed(t))
            thrust::scatter(policy, p, p + t->n, map, out);
        output_records(t, out, t->n);
    }
};

template <class Change>
struct transforming {
    static constexpr bool takes_storage = false;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        Record *const out = coalesce_array<Record>(t, t->n);
        while (coalesce_timed(t))
            thrust::transform(policy, p, p + t->n, out, changed_by<Change, Record>{});
        output_records(t, out, t->n);
    }
};

} // namespace

COMPARE_POLICIES(policy_reverse, "How fast is reverse with the policy?", reversing);
COMPARE_POLICIES(policy_fill, "How fast is fill with the policy?", filling);
COMPARE_POLICIES(policy_gather, "How fast is a random gather with the policy?", gathering);
COMPARE_POLICIES(policy_scatter, "How fast is a random scatter with the policy?", scattering);
COMPARE_POLICIES(policy_transform, "How fast is transform with the policy?",
                 transforming<relax<1>>);
COMPARE_POLICIES(policy_transform_computes, "And one that mostly computes?", transforming<compute>);
