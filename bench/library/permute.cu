#include <coalesce/gather.cuh>
#include <coalesce/scatter.cuh>

#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>

#include "bench/library/calls.cuh"

namespace {

enum order { at_random, in_order };

const unsigned *map_of(coalesce_trial *t, order wanted) {
    t->useful_bytes += t->n * sizeof(unsigned);
    if (wanted == at_random)
        return coalesce_permutation(t, t->n);
    unsigned *const map = coalesce_array<unsigned>(t, t->n);
    thrust::sequence(thrust::device, map, map + t->n);
    return map;
}

template <order Order>
struct gathering {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        const Record *const in = input_records<Record>(t);
        const unsigned *const map = map_of(t, Order);
        Record *const out = coalesce_array<Record>(t, t->n);
        while (coalesce_timed(t))
            if constexpr (Ours::value)
                coalesce_require(t, coalesce::gather(in, map, out, t->n));
            else
                thrust::gather(thrust::cuda::par_nosync, map, map + t->n, in, out);
        output_records(t, out, t->n);
    }
};

template <order Order>
struct scattering {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        const Record *const in = input_records<Record>(t);
        const unsigned *const map = map_of(t, Order);
        Record *const out = coalesce_array<Record>(t, t->n);
        if constexpr (Ours::value) {
            size_t bytes = 0;
            coalesce_require(t, coalesce::scatter(nullptr, bytes, in, map, out, t->n));
            char *const temp = coalesce_array<char>(t, bytes);
            while (coalesce_timed(t))
                coalesce_require(t, coalesce::scatter(temp, bytes, in, map, out, t->n));
        } else {
            while (coalesce_timed(t))
                thrust::scatter(thrust::cuda::par_nosync, in, in + t->n, map, out);
        }
        output_records(t, out, t->n);
    }
};

} // namespace

COMPARE(gather_at_random, "How fast is a random gather?", gathering<at_random>);
COMPARE(scatter_at_random, "How fast is a random scatter?", scattering<at_random>);
COMPARE(gather_in_order, "How fast is a gather in order?", gathering<in_order>);
COMPARE(scatter_in_order, "How fast is a scatter in order?", scattering<in_order>);
