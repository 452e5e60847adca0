// Finds out what a functor of transform needs, for the library's call and for the policy's.
#pragma once

#include "coalesce/detail/footprint.cuh"
#include "coalesce/detail/in_order.cuh"

COALESCE_BEGIN(coalesce::detail)

// For a footprint: all of the result is kept.
template <class Out, class Functor>
struct keep_result {
    Out *out;
    Functor functor;

    template <class In>
    __device__ void operator()(In &record) {
        write_record(out, 0, functor(record));
    }
};

template <class In, class Out, class Functor>
struct needs_assignment {
    In *record;
    Functor functor;

    __device__ bool operator()(size_t) {
        return !is_stored_as_bytes<Out, decltype(functor(*record))>;
    }
};

// A compiler merges two runs of straight code on the same record, but not two runs of a loop.
template <class In, class Out, class Functor>
struct has_a_loop {
    const blob_like<In> *record;
    Functor functor;

    __device__ bool operator()(size_t) {
        using result = decltype(functor(*static_cast<In *>(nullptr)));
        if constexpr (is_stored_as_bytes<Out, result>) {
            const blob_like<In> loaded = *record;
            const probed_record<Out> first = result_for(loaded);
            const probed_record<Out> second = result_for(loaded);
            bool differ = false;
#pragma unroll
            for (unsigned k = 0; k < first.count; k++)
                differ |= first.words[k] != second.words[k];
            return differ;
        } else {
            return false;
        }
    }

  private:
    COALESCE_DEVICE probed_record<Out> result_for(blob_like<In> loaded) const {
        Functor fresh = functor;
        const Out result = fresh(*reinterpret_cast<In *>(&loaded));
        probed_record<Out> words = {};
        memcpy(&words, static_cast<const void *>(__builtin_addressof(result)), sizeof result);
        return words;
    }
};

struct transform_needs {
    bool assigns = false;  // The result has another type than the output.
    bool loops = false;    // So it may compute for longer than its records take to move.
    bool reads_all = true; // So staging the input fetches nothing in vain.
};

template <class In, class Out, class Functor>
cudaError_t find_transform_needs(transform_needs *needs) {
    COALESCE_TRY((may_be_true<needs_assignment<In, Out, Functor>>(&needs->assigns)));
    if constexpr (can_be_probed<In> && can_be_probed<Out> &&
                  moves_as_bytes<std::remove_const_t<In>>) {
        COALESCE_TRY((may_be_true<has_a_loop<In, Out, Functor>>(&needs->loops)));
        // DRAM reads 64 bytes at a time, so of a narrower record nothing can be skipped.
        if constexpr (sizeof(In) > 2 * sector_bytes) {
            footprint use = {};
            COALESCE_TRY((find_footprint<In, keep_result<Out, Functor>>(&use)));
            needs->reads_all = use.used_parts == footprint::parts;
        }
    }
    return cudaSuccess;
}

// Arithmetic wants all the warps that an SM can hold, where a copy is faster with fewer.
inline geometry fitted_to(geometry shape, const transform_needs &needs) {
    if (needs.loops)
        shape.resident = {};
    return shape;
}

COALESCE_END
