// An execution policy that runs Thrust's calls on wide records with this library.
//
//   thrust::stable_partition(coalesce::par, paths, paths + n, alive{});
//   thrust::sort(coalesce::par.on(stream), paths, paths + n, by_material{});
//
// It takes over the calls below, on contiguous records of over 16 bytes, where that is faster. The
// rest is Thrust's, and so is a call whose storage cannot be had. As with thrust::device, each call
// waits for its work and throws on an error. A functor must not depend on a record's address.
#pragma once

#include "coalesce/layouts.cuh"

#if __cplusplus >= 201703L // or Thrust would bury our one line of error
#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/transform.h>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <thrust/unique.h>

#include "coalesce/detail/takeover.cuh"
#endif

// The overloads are in a namespace of their own, where Thrust finds them by the policy's type.
namespace coalesce::policy {

class par_t : public thrust::cuda::execution_policy<par_t> {
  public:
    __host__ __device__ constexpr par_t on(cudaStream_t queue) const { return par_t(queue); }
    __host__ __device__ constexpr explicit par_t(cudaStream_t queue = nullptr) : stream(queue) {}
    __host__ __device__ friend cudaStream_t get_stream(const par_t &policy) {
        return policy.stream ? policy.stream : thrust::cuda_cub::default_stream();
    }

  private:
    cudaStream_t stream;
};

} // namespace coalesce::policy

namespace coalesce {
inline constexpr policy::par_t par{};
}

COALESCE_BEGIN(coalesce::policy)

template <class Iterator>
using value_of = typename std::iterator_traits<Iterator>::value_type;

template <class Iterator>
constexpr bool is_an_array() {
    if constexpr (detail::has_layout<Iterator>)
        return Iterator::coalesce_is_plain;
    else
        return thrust::is_contiguous_iterator<Iterator>::value;
}

// Whether the library can move what these point to, and whether that pays.
template <class... Iterators>
constexpr bool can_move = ((is_an_array<Iterators>() &&
                            std::is_trivially_destructible_v<value_of<Iterators>> &&
                            sizeof(value_of<Iterators>) <= 2048 &&
                            alignof(value_of<Iterators>) <= detail::LINE_BYTES) &&
                           ...);

template <class Iterator, size_t FromBytes = detail::VECTOR_BYTES + 1>
constexpr bool is_wide = can_move<Iterator> && sizeof(value_of<Iterator>) >= FromBytes;

template <class In, class Out>
constexpr bool are_alike_and_wide() {
    if constexpr (is_an_array<Out>())
        return is_wide<In> && std::is_same_v<value_of<In>, value_of<Out>>;
    return false;
}

template <class Iterator>
auto *raw(const Iterator &first) {
    if constexpr (detail::has_layout<Iterator>)
        return detail::records_at(first).raw();
    else
        return thrust::raw_pointer_cast(&*first);
}

// Runs work(storage, n) and waits for it. Returns false if the call is left to Thrust.
template <class Work>
bool take_over(const par_t &policy, ptrdiff_t n, size_t record_bytes, Work work) {
    if (n > INT_MAX || n * record_bytes < detail::POLICY_FROM_BYTES)
        return false;
    try {
        detail::scratch memory(get_stream(policy));
        work(memory, static_cast<size_t>(n));
    } catch (const std::bad_alloc &) {
        return false;
    }
    detail::throw_on_error(cudaStreamSynchronize(get_stream(policy)));
    return true;
}

inline auto thrusts(const par_t &policy) {
    return thrust::cuda::par.on(get_stream(policy));
}

// The library refuses ranges that overlap before it writes anything, where Thrust may allow them.
inline void or_leave_to_thrust(cudaError_t status) {
    if (status == cudaErrorInvalidValue)
        throw std::bad_alloc();
    detail::throw_on_error(status);
}

template <class Iterator, class Compare>
void stable_sort(par_t &policy, Iterator first, Iterator last, Compare compare) {
    if constexpr (is_wide<Iterator, detail::INDEX_SORT_FROM_BYTES>)
        if (take_over(
                policy, last - first, sizeof(value_of<Iterator>), [&](auto &memory, size_t n) {
                    sort_by_indices(memory, raw(first), static_cast<char *>(nullptr), n, compare);
                }))
            return;
    thrust::stable_sort(thrusts(policy), first, last, compare);
}

template <class Iterator, class Compare>
void sort(par_t &policy, Iterator first, Iterator last, Compare compare) {
    stable_sort(policy, first, last, compare);
}

template <class Keys, class Values, class Compare>
void stable_sort_by_key(par_t &policy, Keys first, Keys last, Values values, Compare compare) {
    if constexpr (can_move<Keys, Values> &&
                  (is_wide<Values> || is_wide<Keys, detail::INDEX_SORT_FROM_BYTES>))
        if (take_over(policy, last - first, sizeof(value_of<Keys>) + sizeof(value_of<Values>),
                      [&](auto &memory, size_t n) {
                          sort_by_indices(memory, raw(first), raw(values), n, compare);
                      }))
            return;
    thrust::stable_sort_by_key(thrusts(policy), first, last, values, compare);
}

template <class Keys, class Values, class Compare>
void sort_by_key(par_t &policy, Keys first, Keys last, Values values, Compare compare) {
    stable_sort_by_key(policy, first, last, values, compare);
}

// Without these, Thrust would go from a call with no comparator straight to its own.
template <class Iterator>
void stable_sort(par_t &policy, Iterator first, Iterator last) {
    stable_sort(policy, first, last, thrust::less<value_of<Iterator>>());
}

template <class Iterator>
void sort(par_t &policy, Iterator first, Iterator last) {
    stable_sort(policy, first, last);
}

template <class Keys, class Values>
void stable_sort_by_key(par_t &policy, Keys first, Keys last, Values values) {
    stable_sort_by_key(policy, first, last, values, thrust::less<value_of<Keys>>());
}

template <class Keys, class Values>
void sort_by_key(par_t &policy, Keys first, Keys last, Values values) {
    stable_sort_by_key(policy, first, last, values);
}

template <class Iterator, class Predicate>
Iterator stable_partition(par_t &policy, Iterator first, Iterator last, Predicate predicate) {
    if constexpr (is_wide<Iterator>)
        if (take_over(policy, last - first, sizeof(value_of<Iterator>),
                      [&](auto &memory, size_t n) {
                          first += partition_records(memory, raw(first), n, predicate);
                      }))
            return first;
    return thrust::stable_partition(thrusts(policy), first, last, predicate);
}

template <class Iterator, class Predicate>
Iterator partition(par_t &policy, Iterator first, Iterator last, Predicate predicate) {
    return stable_partition(policy, first, last, predicate);
}

template <class Iterator, class Predicate>
Iterator remove_if(par_t &policy, Iterator first, Iterator last, Predicate predicate) {
    if constexpr (is_wide<Iterator>)
        if (take_over(policy, last - first, sizeof(value_of<Iterator>),
                      [&](auto &memory, size_t n) {
                          first += filter_in_place(memory, raw(first), n,
                                                   detail::where<false, Predicate>{predicate});
                      }))
            return first;
    return thrust::remove_if(thrusts(policy), first, last, predicate);
}

template <class In, class Out, class Predicate>
Out copy_if(par_t &policy, In first, In last, Out out, Predicate predicate) {
    if constexpr (are_alike_and_wide<In, Out>())
        if (take_over(policy, last - first, sizeof(value_of<In>), [&](auto &memory, size_t n) {
                out += memory.read(detail::filter_into<false>(
                    memory, raw(first), raw(out), n, detail::where<true, Predicate>{predicate}));
            }))
            return out;
    return thrust::copy_if(thrusts(policy), first, last, out, predicate);
}

template <class Iterator, class Equal>
Iterator unique(par_t &policy, Iterator first, Iterator last, Equal equal) {
    if constexpr (is_wide<Iterator>)
        if (take_over(policy, last - first, sizeof(value_of<Iterator>),
                      [&](auto &memory, size_t n) {
                          first += filter_in_place(
                              memory, raw(first), n,
                              detail::starts_a_run<value_of<Iterator>, Equal>{raw(first), equal});
                      }))
            return first;
    return thrust::unique(thrusts(policy), first, last, equal);
}

template <class Iterator>
Iterator unique(par_t &policy, Iterator first, Iterator last) {
    return unique(policy, first, last, thrust::equal_to<value_of<Iterator>>());
}

template <class Iterator>
void reverse(par_t &policy, Iterator first, Iterator last) {
    if constexpr (is_wide<Iterator>)
        if (take_over(policy, last - first, sizeof(value_of<Iterator>),
                      [&](auto &memory, size_t n) { reverse_records(memory, raw(first), n); }))
            return;
    thrust::reverse(thrusts(policy), first, last);
}

template <class Iterator, class T>
void fill(par_t &policy, Iterator first, Iterator last, const T &value) {
    if constexpr (are_alike_and_wide<const T *, Iterator>())
        if (take_over(policy, last - first, sizeof(T), [&](auto &memory, size_t n) {
                detail::throw_on_error(
                    coalesce::tabulate(raw(first), n, detail::always<T>{value}, memory.stream));
            }))
            return;
    thrust::fill(thrusts(policy), first, last, value);
}

template <class Map, class In, class Out>
Out gather(par_t &policy, Map first, Map last, In in, Out out) {
    if constexpr (are_alike_and_wide<In, Out>() && is_an_array<Map>() &&
                  std::is_integral_v<value_of<Map>>)
        if (take_over(policy, last - first, sizeof(value_of<In>), [&](auto &memory, size_t n) {
                detail::throw_on_error(detail::permute<detail::mapped::source>(
                    raw(in), raw(first), raw(out), n, reach::anywhere, memory.stream));
            }))
            return out + (last - first);
    return thrust::gather(thrusts(policy), first, last, in, out);
}

template <class In, class Map, class Out>
void scatter(par_t &policy, In first, In last, Map map, Out out) {
    if constexpr (are_alike_and_wide<In, Out>() && is_an_array<Map>() &&
                  std::is_integral_v<value_of<Map>>)
        if (take_over(policy, last - first, sizeof(value_of<In>),
                      [&](detail::scratch &memory, size_t n) {
                          size_t bytes = 0;
                          detail::throw_on_error(
                              coalesce::scatter(nullptr, bytes, raw(first), raw(map), raw(out), n));
                          or_leave_to_thrust(coalesce::scatter(memory.take<char>(bytes), bytes,
                                                               raw(first), raw(map), raw(out), n,
                                                               memory.stream));
                      }))
            return;
    thrust::scatter(thrusts(policy), first, last, map, out);
}

template <class In, class Out, class F>
Out transform(par_t &policy, In first, In last, Out out, F f) {
    if constexpr (is_an_array<Out>())
        if constexpr (can_move<In> && is_wide<Out>)
            if (take_over(policy, last - first, sizeof(value_of<Out>), [&](auto &memory, size_t n) {
                    if constexpr (std::is_same_v<value_of<In>, value_of<Out>>)
                        if (raw(first) == raw(out))
                            return or_leave_to_thrust(coalesce::for_each(
                                raw(out), n, detail::replaced_by<F>{f}, memory.stream));
                    or_leave_to_thrust(coalesce::transform(raw(first), raw(out), n,
                                                           detail::result_as<value_of<Out>, F>{f},
                                                           memory.stream));
                }))
                return out + (last - first);
    return thrust::transform(thrusts(policy), first, last, out, f);
}

COALESCE_END
