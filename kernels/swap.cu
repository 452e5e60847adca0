#include "kernels/swap.h"

#include <memory>
#include <utility>

#include <thrust/device_vector.h>
#include <thrust/swap.h>

#include "kernels/status.cuh"

namespace {

using Vector = thrust::device_vector<unsigned>;

struct Vectors {
    Vector first, second, third;
};

std::unique_ptr<Vectors> vectors;

} // namespace

KERNEL_FACE create_vectors(size_t n, size_t capacity, bool with_third) {
    return catching([&] {
        vectors = std::make_unique<Vectors>();
        for (Vector *vector : {&vectors->first, &vectors->second}) {
            vector->reserve(capacity);
            vector->resize(n);
        }
        vectors->third.resize(with_third ? n : 0);
    });
}

KERNEL_FACE destroy_vectors() {
    return catching([] { vectors.reset(); });
}

KERNEL_FACE locate_vectors(unsigned char *addresses[2]) {
    addresses[0] = reinterpret_cast<unsigned char *>(vectors->first.data().get());
    addresses[1] = reinterpret_cast<unsigned char *>(vectors->second.data().get());
    return nullptr;
}

KERNEL_FACE swap_vectors() {
    vectors->first.swap(vectors->second);
    return nullptr;
}

KERNEL_FACE swap_pointers(unsigned char *addresses[2]) {
    std::swap(addresses[0], addresses[1]);
    return nullptr;
}

// One kernel: a warp reads and writes 4 sectors of each vector at a time.
KERNEL_FACE swap_ranges() {
    Vector &first = vectors->first, &second = vectors->second;
    return catching([&] { thrust::swap_ranges(first.begin(), first.end(), second.begin()); });
}

// Three copies. The third vector already has its size, so nothing is allocated.
KERNEL_FACE swap_by_copies() {
    return catching([] {
        vectors->third = vectors->first;
        vectors->first = vectors->second;
        vectors->second = vectors->third;
    });
}
