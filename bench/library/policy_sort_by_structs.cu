#include "bench/library/policy.cuh"

namespace {

using hit = record<20>;

// There are a few materials, so most keys tie.
struct by_material {
    __device__ bool operator()(const hit &a, const hit &b) const {
        return static_cast<int>(a.values[0] * 8) < static_cast<int>(b.values[0] * 8);
    }
};

struct sorting_by_hits {
    static constexpr bool takes_storage = true;

    template <class Record, class Policy>
    static void run(coalesce_trial *t, Policy policy) {
        Record *const p = input_records<Record>(t);
        hit *const keys = input_records<hit>(t);
        while (coalesce_timed(t))
            thrust::stable_sort_by_key(policy, keys, keys + t->n, p, by_material{});
        output_records(t, p, t->n);
        output_records(t, keys, t->n);
    }
};

} // namespace

COMPARE_POLICIES(policy_sort_by_structs, "How fast is a sort by 20-byte keys with the policy?",
                 sorting_by_hits);
