// Sets coalesce::transpose against the textbook's padded tile, cuBLAS and cudax::copy. The setting
// is the size of an element, and n the bytes of the matrix, or nearly.
#include <coalesce/bench.h>
#include <coalesce/transpose.cuh>

#include <cmath>

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#endif
#if __has_include(<cuda/experimental/copy.cuh>)
#include <cuda/experimental/copy.cuh>
#endif

namespace {

struct shape {
    size_t rows;
    size_t columns;
};

// The other side is a multiple of 256 if the matrix is large, or else odd.
size_t side_near(size_t length, bool is_odd) {
    const size_t even = length < 512 ? length : length / 256 * 256;
    return is_odd ? (std::max<size_t>(even, 2) - 1) | 1 : std::max<size_t>(even, 1);
}

template <bool IsOdd>
shape square(size_t elements) {
    const size_t side = side_near(static_cast<size_t>(std::sqrt(elements)), IsOdd);
    return {side, side};
}

template <size_t Count, bool IsOdd = false>
shape of_columns(size_t elements) {
    return {side_near(elements / Count, IsOdd), Count};
}

template <size_t Count, bool IsOdd = false>
shape of_rows(size_t elements) {
    return {Count, side_near(elements / Count, IsOdd)};
}

// A block of 32 by 8 threads moves a tile of 32 by 32, and consecutive blocks go down the input.
template <class T>
__global__ void padded_tile(const T *__restrict__ in, T *__restrict__ out, shape of,
                            unsigned down) {
    __shared__ T tile[32][33];
    const size_t row = blockIdx.x % down * size_t{32};
    const size_t column = blockIdx.x / down * size_t{32};
    for (unsigned k = 0; k < 32; k += 8)
        if (const unsigned y = threadIdx.y + k;
            row + y < of.rows && column + threadIdx.x < of.columns)
            tile[y][threadIdx.x] = in[(row + y) * of.columns + column + threadIdx.x];
    __syncthreads();
    for (unsigned k = 0; k < 32; k += 8)
        if (const unsigned y = threadIdx.y + k;
            column + y < of.columns && row + threadIdx.x < of.rows)
            out[(column + y) * of.rows + row + threadIdx.x] = tile[threadIdx.x][y];
}

struct textbook {
    template <class T>
    static void run(coalesce_trial *t, const T *in, T *out, shape of) {
        const auto down = static_cast<unsigned>((of.rows + 31) / 32);
        const auto across = static_cast<unsigned>((of.columns + 31) / 32);
        while (coalesce_timed(t))
            padded_tile<<<down * across, dim3(32, 8)>>>(in, out, of, down);
    }
};

struct library {
    template <class T>
    static void run(coalesce_trial *t, const T *in, T *out, shape of) {
        while (coalesce_timed(t))
            coalesce_require(t, coalesce::transpose(in, out, of.rows, of.columns));
    }
};

struct cublas {
    template <class T>
    static void run(coalesce_trial *t, const T *, T *, shape) {
        coalesce_skip(t, "this needs floats, and cuBLAS");
    }

#ifdef CUBLAS_VERSION
    static void run(coalesce_trial *t, const float *in, float *out, shape of) {
        static cublasHandle_t handle = nullptr;
        if (!handle && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
            coalesce_require(t, cudaErrorInitializationError);
        const float one = 1;
        const float zero = 0;
        const auto m = static_cast<int>(of.rows);
        const auto n = static_cast<int>(of.columns);
        while (coalesce_timed(t))
            if (cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, &one, in, n, &zero, out, m, out,
                            m))
                coalesce_require(t, cudaErrorUnknown);
    }
#endif
};

struct cudax {
#if __has_include(<cuda/experimental/copy.cuh>)
    template <class T>
    static void run(coalesce_trial *t, const T *in, T *out, shape of) {
        using extents = cuda::std::dextents<int, 2>;
        const extents both(of.rows, of.columns);
        const cuda::device_mdspan<const T, extents, cuda::std::layout_right> from(in, both);
        const cuda::device_mdspan<T, extents, cuda::std::layout_left> to(out, both);
        while (coalesce_timed(t))
            cuda::experimental::copy(from, to, cuda::stream_ref{cudaStreamLegacy});
    }
#else
    template <class T>
    static void run(coalesce_trial *t, const T *, T *, shape) {
        coalesce_skip(t, "this needs cudax::copy, from the source of CCCL 3.4 or later");
    }
#endif
};

template <class Way, class T>
void transpose_as(coalesce_trial *t, shape of) {
    const size_t elements = of.rows * of.columns;
    const T *const in = coalesce_input<T>(t, elements);
    T *const out = coalesce_array<T>(t, elements);
    t->useful_bytes = 2 * elements * sizeof(T);
    coalesce_tolerance(t, 0);
    Way::run(t, in, out, of);
    coalesce_output(t, out, elements);
}

template <class Way>
void transpose_by(coalesce_trial *t, shape (*shape_of)(size_t)) {
    const shape of = shape_of(t->n / t->setting);
    switch (t->setting) {
    case 1: return transpose_as<Way, unsigned char>(t, of);
    case 2: return transpose_as<Way, short>(t, of);
    case 4: return transpose_as<Way, float>(t, of);
    default: return transpose_as<Way, double>(t, of);
    }
}

} // namespace

#define COMPARE_SHAPE(name, words, ...)                                                            \
    namespace name##_variants {                                                                    \
        static void by_a_tile(coalesce_trial *t) {                                                 \
            transpose_by<textbook>(t, __VA_ARGS__);                                                \
        }                                                                                          \
        static void by_coalesce(coalesce_trial *t) {                                               \
            transpose_by<library>(t, __VA_ARGS__);                                                 \
        }                                                                                          \
        static void by_cublas(coalesce_trial *t) {                                                 \
            transpose_by<cublas>(t, __VA_ARGS__);                                                  \
        }                                                                                          \
        static void by_cudax(coalesce_trial *t) {                                                  \
            transpose_by<cudax>(t, __VA_ARGS__);                                                   \
        }                                                                                          \
        COALESCE_EXPERIMENT(name, "How fast is a transpose of " words "?", 2, by_a_tile,           \
                            by_coalesce, by_cublas, by_cudax);                                     \
        COALESCE_SETTING(name, bytes, 1, 2, 4, 8);                                                 \
        COALESCE_SIZES(name, 1 << 30, 1 << 30);                                                    \
    }                                                                                              \
    COALESCE_SEMICOLON

COMPARE_SHAPE(transpose_square, "a square", square<false>);
COMPARE_SHAPE(transpose_odd_square, "a square of an odd length", square<true>);
COMPARE_SHAPE(transpose_3_columns, "3 columns", of_columns<3>);
COMPARE_SHAPE(transpose_3_rows, "3 rows", of_rows<3>);
COMPARE_SHAPE(transpose_16_columns, "16 columns", of_columns<16>);
COMPARE_SHAPE(transpose_16_rows, "16 rows", of_rows<16>);
COMPARE_SHAPE(transpose_64_columns, "64 columns", of_columns<64>);
COMPARE_SHAPE(transpose_64_rows, "64 rows", of_rows<64>);
COMPARE_SHAPE(transpose_1000_columns, "1000 columns", of_columns<1000>);
COMPARE_SHAPE(transpose_1000_rows, "1000 rows", of_rows<1000>);
COMPARE_SHAPE(transpose_3_odd_columns, "3 columns of an odd length", of_columns<3, true>);
COMPARE_SHAPE(transpose_3_odd_rows, "3 rows of an odd length", of_rows<3, true>);
