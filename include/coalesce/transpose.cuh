// Changes the order of two axes, at the speed of a copy.
#pragma once

#include "coalesce/detail/permute.cuh"
#include "coalesce/detail/transpose/strips.cuh"
#include "coalesce/detail/transpose/tiles.cuh"

COALESCE_BEGIN(coalesce::detail)

struct transposed_index {
    size_t rows, columns;
    __device__ size_t operator()(size_t i) const {
        const size_t within = i % (rows * columns);
        return i - within + within % rows * columns + within / rows;
    }
};

template <class Element>
cudaError_t transpose_elements(const Element *in, Element *out, size_t batches, size_t rows,
                               size_t columns, cudaStream_t stream) {
    if (std::min(rows, columns) > widest_strip<Element>) {
        constexpr tuning::transpose_tile best =
            tuning::transpose_tile_of(sizeof(Element), per_word<Element>);
        using shape = tile_shape<Element, best.row_words, best.rows>;
        return transpose_by_tiles<shape>(in, out, batches, rows, columns, stream);
    }
    // The kernel reads one of its two matrices, and does not write to it.
    Element *const source = const_cast<Element *>(in);
    return columns <= rows
               ? transpose_by_strips<true>(source, out, batches, columns, rows, stream)
               : transpose_by_strips<false>(out, source, batches, rows, columns, stream);
}

COALESCE_END

COALESCE_BEGIN(coalesce)

// `in` is `batches` row-major matrices. In each, out[c * rows + r] = in[r * columns + c].
//
//   coalesce::transpose(nhwc, nchw, images, height * width, channels);
template <class T>
cudaError_t transpose(const T *in, T *out, size_t batches, size_t rows,
                      detail::second_count columns, cudaStream_t stream = nullptr) {
    using namespace detail;
    size_t area = 0;
    size_t n = 0;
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
        if (area * sizeof(T) >= tuning::transpose_from_bytes)
            return as_blobs(in, out, [&](auto *from, auto *to) {
                return transpose_elements(from, to, batches, rows, columns.value, stream);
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
