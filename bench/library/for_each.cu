#include <coalesce/for_each.cuh>

#include <thrust/for_each.h>

#include "bench/library/calls.cuh"

namespace {

template <class Ours, class Record, class Functor>
void time_for_each(coalesce_trial *t, Record *records, Functor functor) {
    while (coalesce_timed(t))
        if constexpr (Ours::value)
            coalesce_require(t, coalesce::for_each(records, t->n, functor));
        else
            thrust::for_each(thrust::cuda::par_nosync, records, records + t->n, functor);
}

template <class Functor>
struct updating {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        Record *const records = input_records<Record>(t);
        time_for_each<Ours>(t, records, Functor{});
        output_records(t, records, t->n);
    }
};

// It changes one record in a hundred.
struct relax_rarely {
    template <class Record>
    __device__ void operator()(Record &r) const {
        if (r.values[0] < 0.01F)
            relax<1>{}(r);
    }
};

// It counts one record in 65536, by the last digits of its sum.
struct count_round_sums {
    unsigned *count;

    template <class Record>
    __device__ void operator()(Record &r) const {
        if (__float_as_uint(total{}(r)) % 65536 == 0)
            atomicAdd(count, 1);
    }
};

struct reading {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        Record *const records = input_records<Record>(t);
        unsigned *const count = coalesce_input<unsigned>(t, 1);
        t->useful_bytes = t->n * t->setting;
        time_for_each<Ours>(t, records, count_round_sums{count});
        unsigned counted = 0;
        coalesce_require(t, cudaMemcpy(&counted, count, sizeof counted, cudaMemcpyDeviceToHost));
        coalesce_output(t, &counted, 1);
    }
};

} // namespace

COMPARE(for_each_one_field, "How fast is for_each on one field?", updating<relax<1024>>);
COMPARE(for_each_a_quarter, "How fast is for_each on a quarter of the fields?", updating<relax<4>>);
COMPARE(for_each_all_fields, "How fast is for_each on all fields?", updating<relax<1>>);
COMPARE(for_each_reads_only, "How fast is a for_each that only reads?", reading);
COMPARE(for_each_writes_rarely, "How fast is a for_each that rarely writes?",
        updating<relax_rarely>);
COMPARE(for_each_computes, "How fast is a for_each that mostly computes?", updating<compute>);
