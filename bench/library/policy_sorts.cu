#include "bench/library/policy.cuh"

namespace {

struct sorting {
    static constexpr bool takes_storage = true;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        while (coalesce_timed(t))
            thrust::stable_sort(policy, p, p + t->n, by_first_value{});
        output_records(t, p, t->n);
    }
};

struct sorting_by_integers {
    static constexpr bool takes_storage = true;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        unsigned *const keys = coalesce_input<unsigned>(t, t->n);
        if constexpr (sizeof(Record) >= 128)
            coalesce_skip(t, "Thrust's radix sort does not compile for values this wide");
        else
            while (coalesce_timed(t))
                thrust::stable_sort_by_key(policy, keys, keys + t->n, p);
        output_records(t, p, t->n);
        coalesce_output(t, keys, t->n);
    }
};

} // namespace

COMPARE_POLICIES(policy_sort, "How fast is a sort with the policy?", sorting);
COMPARE_POLICIES(policy_sort_by_integers, "And one by integer keys?", sorting_by_integers);
