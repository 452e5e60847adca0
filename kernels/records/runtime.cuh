// The record kernels for a table that is only known at run time. coalesce-advise has NVRTC compile
// this with TABLE_LAYOUT and TABLE_USAGE defined as initialisers.
#include "kernels/records/by_library.cuh"
#include "kernels/records/operations.cuh"
#include "kernels/records/shared.cuh"
#include "kernels/records/streamed.cuh"

struct Table {
    static constexpr layout fields = TABLE_LAYOUT;
    static constexpr usage uses = TABLE_USAGE;
};
