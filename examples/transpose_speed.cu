// Times coalesce::transpose beside a copy and cublasSgeam, on arrays of about 1 GiB. It prints a
// CSV.
//
//   nvcc -O3 -std=c++17 -arch=native -Iinclude examples/transpose_speed.cu -lcublas && ./a.out
#include <coalesce/transpose.cuh>

#include <cmath>

#include <cublas_v2.h>

#include "timer.cuh"

constexpr size_t room = size_t{1} << 30;

struct rivals {
    void *in = device_array<char>(room), *out = device_array<char>(room);
    cublasHandle_t cublas = nullptr;
    float copy_ms =
        median_ms([&] { check(cudaMemcpyAsync(out, in, room, cudaMemcpyDeviceToDevice)); });
};

template <class T>
void time_shape(const rivals &r, size_t rows, size_t columns) {
    const float copy_ms =
        r.copy_ms * static_cast<float>(rows * columns * sizeof(T)) / static_cast<float>(room);
    const T *const in = static_cast<T *>(r.in);
    T *const out = static_cast<T *>(r.out);
    printf("%zu,%zu,%zu,%.3f,", sizeof(T), rows, columns,
           copy_ms / median_ms([&] { check(coalesce::transpose(in, out, rows, columns)); }));
    if constexpr (std::is_same_v<T, float>) {
        const float one = 1, zero = 0;
        const int m = static_cast<int>(rows), n = static_cast<int>(columns);
        printf("%.3f", copy_ms / median_ms([&] {
                           check(cublasSgeam(r.cublas, CUBLAS_OP_T, CUBLAS_OP_N, m, n, &one, in, n,
                                             &zero, out, m, out, m)
                                     ? cudaErrorUnknown
                                     : cudaSuccess);
                       }));
    }
    puts("");
}

template <class T>
void time_shapes(const rivals &r) {
    const size_t elements = room / sizeof(T),
                 side = static_cast<size_t>(std::sqrt(elements)) / 256 * 256;
    time_shape<T>(r, side, side);
    time_shape<T>(r, side - 1, side - 1);
    for (const size_t few : {3, 16, 64, 1000}) {
        const size_t many = elements / few / 256 * 256;
        time_shape<T>(r, many, few);
        time_shape<T>(r, few, many);
    }
    const size_t odd = (elements / 3 - 1) | 1;
    time_shape<T>(r, odd, 3);
    time_shape<T>(r, 3, odd);
}

int main() try {
    rivals r;
    check(cublasCreate(&r.cublas) ? cudaErrorInitializationError : cudaSuccess);
    puts("element_bytes,rows,columns,coalesce_of_a_copy,cublas_of_a_copy");
    time_shapes<unsigned char>(r);
    time_shapes<short>(r);
    time_shapes<float>(r);
    time_shapes<double>(r);
    return fflush(stdout) != 0;
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
}
