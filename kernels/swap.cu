#include "kernels/swap.h"

#include <utility>

#include <thrust/device_vector.h>
#include <thrust/swap.h>

#include "kernels/status.cuh"

using Vector = thrust::device_vector<unsigned>;

struct vectors {
    Vector first, second, third;
};

C_API create_vectors(vectors **created, size_t n, size_t capacity, bool with_third) {
    TRY(destroy_vectors(created));
    return catching([&] {
        *created = new vectors;
        for (Vector *vector : {&(*created)->first, &(*created)->second}) {
            vector->reserve(capacity);
            vector->resize(n);
        }
        (*created)->third.resize(with_third ? n : 0);
    });
}

C_API destroy_vectors(vectors **all) {
    return catching([&] { delete std::exchange(*all, nullptr); });
}

C_LINKAGE void locate_vectors(vectors *all, unsigned char *addresses[2]) {
    addresses[0] = reinterpret_cast<unsigned char *>(all->first.data().get());
    addresses[1] = reinterpret_cast<unsigned char *>(all->second.data().get());
}

C_API swap_vectors(vectors *all) {
    all->first.swap(all->second);
    return {};
}

C_API swap_pointers(unsigned char *addresses[2]) {
    std::swap(addresses[0], addresses[1]);
    return {};
}

// One kernel: a warp reads and writes 4 sectors of each vector at a time.
C_API swap_ranges(vectors *all) {
    return catching(
        [&] { thrust::swap_ranges(all->first.begin(), all->first.end(), all->second.begin()); });
}

// Three copies. The third vector already has its size, so nothing is allocated.
C_API swap_by_copies(vectors *all) {
    return catching([&] {
        all->third = all->first;
        all->first = all->second;
        all->second = all->third;
    });
}
