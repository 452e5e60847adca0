#include <coalesce/copy_if.cuh>

#include <thrust/copy.h>

#include "bench/library/calls.cuh"

namespace {

// Thrust brings its count to the host, so both sides do.
struct keeping_half {
    template <class Ours, class Record>
    static void run(coalesce_trial *t) {
        const Record *const in = input_records<Record>(t);
        Record *const out = coalesce_array<Record>(t, t->n);
        t->useful_bytes = t->n * t->setting * 3 / 2;
        size_t kept = 0;
        if constexpr (Ours::value) {
            size_t *const count = coalesce_array<size_t>(t, 1);
            size_t bytes = 0;
            coalesce_require(t,
                             coalesce::copy_if(nullptr, bytes, in, out, count, t->n, is_small{}));
            char *const temp = coalesce_array<char>(t, bytes);
            while (coalesce_timed(t)) {
                coalesce_require(t,
                                 coalesce::copy_if(temp, bytes, in, out, count, t->n, is_small{}));
                coalesce_require(t, cudaMemcpy(&kept, count, sizeof kept, cudaMemcpyDeviceToHost));
            }
        } else {
            ready_storage storage(t, t->n * sizeof(Record) * 2);
            while (coalesce_timed(t))
                kept = thrust::copy_if(thrust::cuda::par_nosync(storage), in, in + t->n, out,
                                       is_small{}) -
                       out;
        }
        output_records(t, out, kept);
    }
};

} // namespace

COMPARE(copy_if_half, "How fast is a copy_if that keeps half?", keeping_half);
