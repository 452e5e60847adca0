#include <coalesce/for_each.cuh>

#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include "bench/library/calls.cuh"

namespace {

template <class Ours, class In, class Out, class Functor>
void time_transform(coalesce_trial *t, const In *in, Out *out, Functor functor) {
    while (coalesce_timed(t))
        if constexpr (Ours::value)
            coalesce_require(t, coalesce::transform(in, out, t->n, functor));
        else
            thrust::transform(thrust::cuda::par_nosync, in, in + t->n, out, functor);
}

template <class Functor>
struct to_floats {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        const Record *const in = input_records<Record>(t);
        float *const out = coalesce_array<float>(t, t->n);
        const size_t read_bytes = std::is_same_v<Functor, first_value> ? sizeof(float) : t->setting;
        t->useful_bytes = t->n * (read_bytes + sizeof(float));
        time_transform<Ours>(t, in, out, Functor{});
        coalesce_output(t, out, t->n);
    }
};

template <class Change>
struct to_records {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        const Record *const in = input_records<Record>(t);
        Record *const out = coalesce_array<Record>(t, t->n);
        time_transform<Ours>(t, in, out, changed_by<Change, Record>{});
        output_records(t, out, t->n);
    }
};

template <class Record>
struct generated {
    __device__ Record operator()(size_t i) const {
        Record r;
        auto next = static_cast<float>(i);
#pragma unroll
        for (float &value : r.values) {
            value = next;
            next *= 0.99F;
        }
        return r;
    }
};

struct tabulating {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        Record *const out = coalesce_array<Record>(t, t->n);
        t->useful_bytes = t->n * t->setting;
        while (coalesce_timed(t))
            if constexpr (Ours::value)
                coalesce_require(t, coalesce::tabulate(out, t->n, generated<Record>{}));
            else
                thrust::tabulate(thrust::cuda::par_nosync, out, out + t->n, generated<Record>{});
        output_records(t, out, t->n);
    }
};

} // namespace

COMPARE(transform_one_field, "How fast is a transform of one field?", to_floats<first_value>);
COMPARE(transform_reads_only, "How fast is a transform to a sum?", to_floats<total>);
COMPARE(transform_all_fields, "How fast is a transform of all fields?", to_records<relax<1>>);
COMPARE(transform_computes, "How fast is a transform that mostly computes?", to_records<compute>);
COMPARE(tabulate, "How fast is tabulate?", tabulating);
