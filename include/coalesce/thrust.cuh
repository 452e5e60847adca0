// An execution policy that runs Thrust's calls on wide records with this library.
//
//   thrust::stable_partition(coalesce::par, paths, paths + n, alive{});
//   thrust::sort(coalesce::par(allocator).on(stream), paths, paths + n, by_material{});
//
// It takes over the calls below where its result is sure to be Thrust's, and where it is faster.
// The rest is Thrust's. As with thrust::device, each call waits for its work and throws on an
// error.
#pragma once

#include "coalesce/detail/policy/takeover.cuh"

#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/functional.h>
#include <thrust/gather.h>
#include <thrust/pair.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

// Device code leaves every call to Thrust. It still has to see the other branch, as nvcc compiles
// only the kernels that it finds there.
#ifdef __CUDA_ARCH__
#define COALESCE_ON_HOST_ELSE(on_host, on_device) on_device
#else
#define COALESCE_ON_HOST_ELSE(on_host, on_device) on_host
#endif
#define COALESCE_ON_HOST COALESCE_ON_HOST_ELSE(true, false)

// The overloads are in a namespace of their own, where Thrust finds them by the policy's type.
namespace coalesce::policy {

namespace thrust = THRUST_NS_QUALIFIER;
using detail::record_of;

// This stands for the storage of a policy that was given no allocator.
struct default_storage {};

// `Storage` is default_storage, or Thrust's policy with the user's allocator.
template <class Storage>
class basic_par : public thrust::cuda::execution_policy<basic_par<Storage>> {
  public:
    static constexpr bool may_keep_memory = std::is_same_v<Storage, default_storage>;

    constexpr basic_par() = default;
    __host__ __device__ constexpr basic_par(const Storage &source, cudaStream_t queue)
        : storage(source), stream(queue), has_stream(true) {}

    __host__ __device__ constexpr basic_par on(cudaStream_t queue) const {
        return {storage, queue};
    }

    // It takes what thrust::cuda::par does: an allocator, or a pointer to a memory resource.
    template <class Allocator>
    auto operator()(Allocator &&allocator) const {
        const auto allocating = thrust::cuda::par(static_cast<Allocator &&>(allocator));
        return basic_par<std::remove_const_t<decltype(allocating)>>(allocating, get_stream(*this));
    }

    // Thrust's own policy, with the same stream and allocator. Its `on` is for the host alone, and
    // nvcc would leave such a call out of device code without a word.
#pragma nv_exec_check_disable
    __host__ __device__ auto thrusts() const {
        if constexpr (may_keep_memory)
            return thrust::cuda_cub::execute_on_stream(get_stream(*this));
        else
            return COALESCE_ON_HOST_ELSE(Storage(storage).on(get_stream(*this)), storage);
    }

    __host__ __device__ friend cudaStream_t get_stream(const basic_par &policy) {
        return policy.has_stream ? policy.stream : thrust::cuda_cub::default_stream();
    }

  private:
    Storage storage = {};
    cudaStream_t stream = nullptr;
    bool has_stream = false;
};

} // namespace coalesce::policy

namespace coalesce {
#ifdef __CUDA_ARCH__
static const __device__ policy::basic_par<policy::default_storage> par;
#else
inline constexpr policy::basic_par<policy::default_storage> par{};
#endif
} // namespace coalesce

#define COALESCE_OVERLOAD(...)                                                                     \
    _Pragma("nv_exec_check_disable") template <class Storage, __VA_ARGS__>                         \
    __host__ __device__

COALESCE_BEGIN(coalesce::policy)

// Through these two, the calls that have no overload here use the allocator too.

#pragma nv_exec_check_disable
template <class T, class Storage, detail::only_if<!basic_par<Storage>::may_keep_memory> = 0>
__host__ __device__ thrust::pair<T *, ptrdiff_t> get_temporary_buffer(basic_par<Storage> &policy,
                                                                      ptrdiff_t count) {
    const auto taken = thrust::get_temporary_buffer<T>(policy.thrusts(), count);
    return {thrust::raw_pointer_cast(taken.first), taken.second};
}

COALESCE_OVERLOAD(class Pointer, detail::only_if<!basic_par<Storage>::may_keep_memory> = 0)
void return_temporary_buffer(basic_par<Storage> &policy, Pointer buffer, ptrdiff_t count) {
    thrust::return_temporary_buffer(policy.thrusts(), buffer, count);
}

COALESCE_OVERLOAD(class Iterator, class Compare)
void sort(basic_par<Storage> &policy, Iterator first, Iterator last, Compare compare) {
    if (COALESCE_ON_HOST && detail::try_sort(policy, first, last, compare))
        return;
    thrust::sort(policy.thrusts(), first, last, compare);
}

COALESCE_OVERLOAD(class Iterator, class Compare)
void stable_sort(basic_par<Storage> &policy, Iterator first, Iterator last, Compare compare) {
    if (COALESCE_ON_HOST && detail::try_sort(policy, first, last, compare))
        return;
    thrust::stable_sort(policy.thrusts(), first, last, compare);
}

COALESCE_OVERLOAD(class Keys, class Values, class Compare)
void sort_by_key(basic_par<Storage> &policy, Keys first, Keys last, Values values,
                 Compare compare) {
    if (COALESCE_ON_HOST && detail::try_sort_by_key(policy, first, last, values, compare))
        return;
    thrust::sort_by_key(policy.thrusts(), first, last, values, compare);
}

COALESCE_OVERLOAD(class Keys, class Values, class Compare)
void stable_sort_by_key(basic_par<Storage> &policy, Keys first, Keys last, Values values,
                        Compare compare) {
    if (COALESCE_ON_HOST && detail::try_sort_by_key(policy, first, last, values, compare))
        return;
    thrust::stable_sort_by_key(policy.thrusts(), first, last, values, compare);
}

// Without these, Thrust would go from a call with no comparator straight to its own.

COALESCE_OVERLOAD(class Iterator)
void sort(basic_par<Storage> &policy, Iterator first, Iterator last) {
    sort(policy, first, last, thrust::less<record_of<Iterator>>());
}

COALESCE_OVERLOAD(class Iterator)
void stable_sort(basic_par<Storage> &policy, Iterator first, Iterator last) {
    stable_sort(policy, first, last, thrust::less<record_of<Iterator>>());
}

COALESCE_OVERLOAD(class Keys, class Values)
void sort_by_key(basic_par<Storage> &policy, Keys first, Keys last, Values values) {
    sort_by_key(policy, first, last, values, thrust::less<record_of<Keys>>());
}

COALESCE_OVERLOAD(class Keys, class Values)
void stable_sort_by_key(basic_par<Storage> &policy, Keys first, Keys last, Values values) {
    stable_sort_by_key(policy, first, last, values, thrust::less<record_of<Keys>>());
}

COALESCE_OVERLOAD(class Iterator, class Predicate)
Iterator partition(basic_par<Storage> &policy, Iterator first, Iterator last, Predicate predicate) {
    ptrdiff_t count = 0;
    if (COALESCE_ON_HOST && detail::try_partition(policy, first, last, predicate, &count))
        return first + count;
    return thrust::partition(policy.thrusts(), first, last, predicate);
}

COALESCE_OVERLOAD(class Iterator, class Predicate)
Iterator stable_partition(basic_par<Storage> &policy, Iterator first, Iterator last,
                          Predicate predicate) {
    ptrdiff_t count = 0;
    if (COALESCE_ON_HOST && detail::try_partition(policy, first, last, predicate, &count))
        return first + count;
    return thrust::stable_partition(policy.thrusts(), first, last, predicate);
}

COALESCE_OVERLOAD(class Iterator, class Predicate)
Iterator remove_if(basic_par<Storage> &policy, Iterator first, Iterator last, Predicate predicate) {
    ptrdiff_t count = 0;
    if (COALESCE_ON_HOST && detail::try_remove_if(policy, first, last, predicate, &count))
        return first + count;
    return thrust::remove_if(policy.thrusts(), first, last, predicate);
}

COALESCE_OVERLOAD(class Iterator, class Equal)
Iterator unique(basic_par<Storage> &policy, Iterator first, Iterator last, Equal equal) {
    ptrdiff_t count = 0;
    if (COALESCE_ON_HOST && detail::try_unique(policy, first, last, equal, &count))
        return first + count;
    return thrust::unique(policy.thrusts(), first, last, equal);
}

COALESCE_OVERLOAD(class Iterator)
Iterator unique(basic_par<Storage> &policy, Iterator first, Iterator last) {
    return unique(policy, first, last, thrust::equal_to<record_of<Iterator>>());
}

COALESCE_OVERLOAD(class In, class Out, class Predicate)
Out copy_if(basic_par<Storage> &policy, In first, In last, Out out, Predicate predicate) {
    ptrdiff_t count = 0;
    if (COALESCE_ON_HOST && detail::try_copy_if(policy, first, last, out, predicate, &count))
        return out + count;
    return thrust::copy_if(policy.thrusts(), first, last, out, predicate);
}

COALESCE_OVERLOAD(class Iterator)
void reverse(basic_par<Storage> &policy, Iterator first, Iterator last) {
    if (COALESCE_ON_HOST && detail::try_reverse(policy, first, last))
        return;
    thrust::reverse(policy.thrusts(), first, last);
}

COALESCE_OVERLOAD(class Iterator, class T)
void fill(basic_par<Storage> &policy, Iterator first, Iterator last, const T &value) {
    if (COALESCE_ON_HOST && detail::try_fill(policy, first, last, value))
        return;
    thrust::fill(policy.thrusts(), first, last, value);
}

COALESCE_OVERLOAD(class Map, class In, class Out)
Out gather(basic_par<Storage> &policy, Map first, Map last, In in, Out out) {
    if (COALESCE_ON_HOST && detail::try_gather(policy, first, last, in, out))
        return out + (last - first);
    return thrust::gather(policy.thrusts(), first, last, in, out);
}

COALESCE_OVERLOAD(class In, class Map, class Out)
void scatter(basic_par<Storage> &policy, In first, In last, Map map, Out out) {
    if (COALESCE_ON_HOST && detail::try_scatter(policy, first, last, map, out))
        return;
    thrust::scatter(policy.thrusts(), first, last, map, out);
}

COALESCE_OVERLOAD(class In, class Out, class Functor)
Out transform(basic_par<Storage> &policy, In first, In last, Out out, Functor functor) {
    if (COALESCE_ON_HOST && detail::try_transform(policy, first, last, out, functor))
        return out + (last - first);
    return thrust::transform(policy.thrusts(), first, last, out, functor);
}

COALESCE_END

#undef COALESCE_OVERLOAD
#undef COALESCE_ON_HOST
#undef COALESCE_ON_HOST_ELSE
