// Changes the order of two axes, at the speed of a copy.
#pragma once

#include "coalesce/detail/permute.cuh"
#include "coalesce/detail/transposing.cuh"

COALESCE_BEGIN(coalesce::detail)

struct transposed_index {
    size_t rows, columns;
    __device__ size_t operator()(size_t i) const {
        const size_t within = i % (rows * columns);
        return i - within + within % rows * columns + within / rows;
    }
};

COALESCE_END

COALESCE_BEGIN(coalesce)

// `in` is `batches` row-major matrices. In each, out[c * rows + r] = in[r * columns + c].
//
//   coalesce::transpose(nhwc, nchw, images, height * width, channels);
template <class T>
cudaError_t transpose(const T *in, T *out, size_t batches, size_t rows,
                      detail::second_count columns, cudaStream_t stream = nullptr) {
    using namespace detail;
    size_t area, n;
    if (__builtin_mul_overflow(rows, columns.value, &area) ||
        __builtin_mul_overflow(area, batches, &n))
        return cudaErrorInvalidValue;
    if (n == 0)
        return cudaSuccess;
    COALESCE_TRY(check_ranges({read_only(in, n), written(out, n)}));
    if (moves_as_bytes<T> && (rows == 1 || columns.value == 1))
        return cudaMemcpyAsync(out, in, n * sizeof(T), cudaMemcpyDefault, stream);
    // An element of two sectors is a burst by itself, and L1 holds a matrix far smaller than a
    // tile.
    if constexpr (moves_as_bytes<T> && sizeof(T) < 2 * sector_bytes)
        if (area * sizeof(T) >= tuning::transpose_tile_bytes / 16)
            return as_blobs(in, out, [&](auto *from, auto *to) {
                using Element = std::remove_pointer_t<decltype(to)>;
                const bool from_narrow = columns.value <= rows;
                const transposition<Element> job =
                    from_narrow ? transposition<Element>(const_cast<Element *>(from), to, batches,
                                                         columns.value, rows)
                                : transposition<Element>(to, const_cast<Element *>(from), batches,
                                                         rows, columns.value);
                constexpr bool may_be_ragged = transposition<Element>::pack > 1;
                const auto kernel =
                    job.is_aligned
                        ? (from_narrow ? transpose_kernel<true, true, Element>
                                       : transpose_kernel<false, true, Element>)
                        : (from_narrow ? transpose_kernel<true, !may_be_ragged, Element>
                                       : transpose_kernel<false, !may_be_ragged, Element>);
                const bool shares_sectors =
                    !from_narrow && !job.has_whole_rows && rows * sizeof(T) % sector_bytes != 0;
                const geometry shape = {
                    block_threads, 1, job.shared_bytes(),
                    at_most_blocks(shares_sectors ? tuning::transpose_sharing_blocks : 0)};
                return launch(kernel, shape,
                              batches * job.tiles_across.value * job.tiles_along.value, stream,
                              job);
            });
    return gather_records(in, transposed_index{rows, columns.value}, out, n, stream);
}

// One matrix. With `columns` fields, this turns an array of structs into columns.
template <class T>
cudaError_t transpose(const T *in, T *out, size_t rows, size_t columns,
                      cudaStream_t stream = nullptr) {
    return coalesce::transpose(in, out, 1, rows, columns, stream);
}

COALESCE_END
