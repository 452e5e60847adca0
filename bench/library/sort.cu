#include <coalesce/sort.cuh>

#include <thrust/sort.h>

#include "bench/library/calls.cuh"

namespace {

// Thrust sorts in place, and bare numbers by radix, so a record of one float is sorted as a number.
struct sorting {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        Record *const in = input_records<Record>(t);
        if constexpr (Ours::value) {
            Record *const out = coalesce_array<Record>(t, t->n);
            const auto sort = [&](void *temp, size_t &bytes) {
                if constexpr (sizeof(Record) == sizeof(float))
                    return coalesce::sort(temp, bytes, in->values, out->values, t->n);
                else
                    return coalesce::sort(temp, bytes, in, out, t->n, first_value{});
            };
            size_t bytes = 0;
            coalesce_require(t, sort(nullptr, bytes));
            char *const temp = coalesce_array<char>(t, bytes);
            while (coalesce_timed(t))
                coalesce_require(t, sort(temp, bytes));
            output_records(t, out, t->n);
        } else {
            ready_storage storage(t, t->n * sizeof(Record) * 5 / 2);
            const auto policy = thrust::cuda::par_nosync(storage);
            while (coalesce_timed(t))
                if constexpr (sizeof(Record) == sizeof(float))
                    thrust::stable_sort(policy, in->values, in->values + t->n);
                else
                    thrust::stable_sort(policy, in, in + t->n, by_first_value{});
            output_records(t, in, t->n);
        }
    }
};

} // namespace

// Thrust's merge of 1000 bytes takes minutes to compile.
COMPARE_AT(sort_by_one_field, "How fast is a sort by one field?", sorting, 4, 12, 44, 64, 104, 236);
