// The library's calls where an array is a coalesce::ptr, and so may have any layout.
//
// In the layout aos each is the call on a raw pointer. In any other a thread takes a record, and
// the compiler drops the loads of the members that a functor does not use.
#pragma once

#include "coalesce/copy_if.cuh"
#include "coalesce/for_each_member.cuh"
#include "coalesce/gather.cuh"
#include "coalesce/scatter.cuh"
#include "coalesce/sort.cuh"

// The struct's emitted header defines it, and the functions on it that are called below.
namespace coalesce::v2 {
template <class Q>
class basic_ptr;
}

COALESCE_BEGIN(coalesce::detail)

template <class P, class = void>
constexpr bool has_layout = false;
template <class P>
constexpr bool has_layout<P, std::void_t<decltype(P::coalesce_is_plain)>> = true;

template <class... P>
using if_any_has_layout = std::enable_if_t<(has_layout<P> || ...), int>;

// Either kind of pointer, as these calls use it.
template <class Q, class Pointer>
struct records {
    using value = std::remove_const_t<Q>;
    Pointer first;

    __device__ value load(size_t i) const { return first[static_cast<ptrdiff_t>(i)]; }
    __device__ void store(size_t i, const value &record) const {
        first[static_cast<ptrdiff_t>(i)] = record;
    }

    static constexpr bool is_plain() {
        if constexpr (has_layout<Pointer>)
            return Pointer::coalesce_is_plain;
        return true;
    }

    Q *raw() const {
        if constexpr (has_layout<Pointer>)
            return static_cast<Q *>(plain_address(first));
        else
            return first;
    }

    // For check_ranges. Within one array, the records' numbers stand for their bytes.
    range span(size_t n, bool is_written) const {
        if constexpr (is_plain())
            return is_written ? range_of(raw(), n) : range_of<const Q>(raw(), n);
        else
            return {address_of(first.memory()) + first.coalesce_place.index, n,
                    covers(first, n * sizeof(Q)), is_written};
    }
};

template <class Q>
records<Q, Q *> records_at(Q *first) {
    return {first};
}

template <class Q>
records<Q, v2::basic_ptr<Q>> records_at(const v2::basic_ptr<Q> &first) {
    return {first};
}

template <class Q, class F>
struct visit_any {
    v2::basic_ptr<Q> first;
    F f;
    __device__ void operator()(size_t i) {
        v2::basic_ptr<Q> own = first;
        own.coalesce_place.index += i;
        visit_record(own, [&](Q &record) { call(f, record, i, 0); });
    }
};

// out[to(i)] = value(i)
template <class Out, class To, class Value>
struct store_any {
    Out out;
    To to;
    Value value;
    __device__ void operator()(size_t i) { out.store(to(i), value(i)); }
};

// f(in[from(i)])
template <class In, class From, class F>
struct load_any {
    In in;
    From from;
    F f;
    __device__ auto operator()(size_t i) {
        const typename In::value record = in.load(from(i));
        return f(record);
    }
};

struct unchanged {
    template <class T>
    __device__ T operator()(const T &value) const {
        return value;
    }
};

template <class Index>
struct through {
    const Index *map;
    __device__ size_t operator()(size_t i) const { return static_cast<size_t>(map[i]); }
};

template <class In, class From, class Out, class To, class F = unchanged>
cudaError_t move_any(In in, From from, Out out, To to, size_t n, cudaStream_t stream, F f = {}) {
    using Load = load_any<In, From, F>;
    return for_each_index(n, store_any<Out, To, Load>{out, to, {in, from, f}}, stream);
}

template <class In, class Out, class Keep>
__global__ void __launch_bounds__(BLOCK_THREADS)
    filter_any_kernel(In in, Out out, size_t *count, size_t n, Keep keep, progress *blocks) {
    const share own = block_share(n, COLUMN_FILTER_STEPS * BLOCK_THREADS);
    load_any<In, unchanged, Keep> test = {in, {}, keep};
    const selection kept = select<COLUMN_FILTER_STEPS>(
        own.count, [&](unsigned k) { return static_cast<bool>(test(own.first + k)); }, blocks,
        count);
    for (unsigned k = threadIdx.x; k < kept.count; k += BLOCK_THREADS)
        out.store(kept.first + k, in.load(own.first + kept.slots[k]));
}

COALESCE_END

COALESCE_BEGIN(coalesce)

template <class Q, class F>
cudaError_t for_each(const v2::basic_ptr<Q> &records, size_t n, F f, method how,
                     cudaStream_t stream = nullptr) {
    using namespace detail;
    const auto all = records_at(records);
    if constexpr (all.is_plain()) {
        return coalesce::for_each(all.raw(), n, f, how, stream);
    } else {
        COALESCE_TRY(n ? check_ranges({all.span(n, true)}) : cudaSuccess);
        return for_each_index(n, visit_any<Q, F>{records, f}, stream);
    }
}

template <class Q, class F>
cudaError_t for_each(const v2::basic_ptr<Q> &records, size_t n, F f,
                     cudaStream_t stream = nullptr) {
    return coalesce::for_each(records, n, f, method::automatic, stream);
}

// Outside the layout aos, this reads every member, and for_each only those that it uses.
template <class T, class Member, class Owner, class F>
cudaError_t for_each_member(const v2::basic_ptr<T> &records, size_t n, Member Owner::*member, F f,
                            cudaStream_t stream = nullptr) {
    using namespace detail;
    if constexpr (v2::basic_ptr<T>::coalesce_is_plain) {
        return coalesce::for_each_member(records_at(records).raw(), n, member, f, stream);
    } else {
        const auto *const anywhere = static_cast<const T *>(records.memory());
        COALESCE_TRY(!n       ? cudaSuccess
                     : member ? check_ranges({records_at(records).span(n, true)})
                              : cudaErrorInvalidValue);
        const auto offset =
            static_cast<unsigned>(address_of(&(anywhere->*member)) - address_of(anywhere));
        return for_each_index(n, visit_any<T, visit_member<Member, F>>{records, {offset, f}},
                              stream);
    }
}

template <class T, class F>
cudaError_t tabulate(const v2::basic_ptr<T> &out, size_t n, F f, cudaStream_t stream = nullptr) {
    using namespace detail;
    const auto to = records_at(out);
    if constexpr (to.is_plain()) {
        return coalesce::tabulate(to.raw(), n, f, stream);
    } else {
        COALESCE_TRY(n ? check_ranges({to.span(n, true)}) : cudaSuccess);
        return for_each_index(n, store_any<decltype(to), unchanged, F>{to, {}, f}, stream);
    }
}

template <class In, class Out, class F, detail::if_any_has_layout<In, Out> = 0>
cudaError_t transform(In in, Out out, size_t n, F f, method how, cudaStream_t stream = nullptr) {
    using namespace detail;
    const auto from = records_at(in);
    const auto to = records_at(out);
    if constexpr (from.is_plain() && to.is_plain()) {
        return coalesce::transform(from.raw(), to.raw(), n, f, how, stream);
    } else {
        COALESCE_TRY(n ? check_ranges({from.span(n, false), to.span(n, true)}) : cudaSuccess);
        return move_any(from, unchanged{}, to, unchanged{}, n, stream, f);
    }
}

template <class In, class Out, class F, detail::if_any_has_layout<In, Out> = 0>
cudaError_t transform(In in, Out out, size_t n, F f, cudaStream_t stream = nullptr) {
    return coalesce::transform(in, out, n, f, method::automatic, stream);
}

template <class In, class Index, class Out, detail::if_any_has_layout<In, Out> = 0>
cudaError_t gather(In in, size_t in_count, const Index *map, Out out, size_t n,
                   reach hint = reach::anywhere, cudaStream_t stream = nullptr) {
    using namespace detail;
    const auto from = records_at(in);
    const auto to = records_at(out);
    if constexpr (from.is_plain() && to.is_plain()) {
        return coalesce::gather(from.raw(), in_count, map, to.raw(), n, hint, stream);
    } else {
        COALESCE_TRY(
            n ? check_ranges({from.span(in_count, false), range_of(map, n), to.span(n, true)})
              : cudaSuccess);
        return move_any(from, through<Index>{map}, to, unchanged{}, n, stream);
    }
}

template <class In, class Index, class Out, detail::if_any_has_layout<In, Out> = 0>
cudaError_t gather(In in, const Index *map, Out out, size_t n, reach hint,
                   cudaStream_t stream = nullptr) {
    return coalesce::gather(in, n, map, out, n, hint, stream);
}

template <class In, class Index, class Out, detail::if_any_has_layout<In, Out> = 0>
cudaError_t gather(In in, const Index *map, Out out, size_t n, cudaStream_t stream = nullptr) {
    return coalesce::gather(in, n, map, out, n, reach::anywhere, stream);
}

template <class In, class Index, class Out, detail::if_any_has_layout<In, Out> = 0>
cudaError_t scatter(void *temp, size_t &bytes, In in, const Index *map, Out out, size_t out_count,
                    size_t n, reach hint, cudaStream_t stream = nullptr) {
    using namespace detail;
    const auto from = records_at(in);
    const auto to = records_at(out);
    if constexpr (from.is_plain() && to.is_plain()) {
        return coalesce::scatter(temp, bytes, from.raw(), map, to.raw(), out_count, n, hint,
                                 stream);
    } else {
        COALESCE_TRY(carver(temp).settle(bytes, n, from.span(n, false), range_of(map, n),
                                         to.span(out_count, true)));
        return temp ? move_any(from, unchanged{}, to, through<Index>{map}, n, stream) : cudaSuccess;
    }
}

template <class In, class Index, class Out, detail::if_any_has_layout<In, Out> = 0>
cudaError_t scatter(void *temp, size_t &bytes, In in, const Index *map, Out out, size_t out_count,
                    detail::second_count n, cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, out_count, n.value, reach::anywhere,
                             stream);
}

template <class In, class Index, class Out, detail::if_any_has_layout<In, Out> = 0>
cudaError_t scatter(void *temp, size_t &bytes, In in, const Index *map, Out out, size_t n,
                    reach hint, cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, n, n, hint, stream);
}

template <class In, class Index, class Out, detail::if_any_has_layout<In, Out> = 0>
cudaError_t scatter(void *temp, size_t &bytes, In in, const Index *map, Out out, size_t n,
                    cudaStream_t stream = nullptr) {
    return coalesce::scatter(temp, bytes, in, map, out, n, n, reach::anywhere, stream);
}

template <class In, class Out, class KeyOf, detail::if_any_has_layout<In, Out> = 0>
cudaError_t sort(void *temp, size_t &bytes, In in, Out out, size_t n, KeyOf key,
                 cudaStream_t stream = nullptr) {
    using namespace detail;
    const auto from = records_at(in);
    const auto to = records_at(out);
    if constexpr (from.is_plain() && to.is_plain()) {
        return coalesce::sort(temp, bytes, from.raw(), to.raw(), n, key, stream);
    } else {
        carver storage(temp);
        index_sorter<key_type<KeyOf, typename decltype(from)::value>> sorter;
        COALESCE_TRY(sorter.plan(storage, n));
        COALESCE_TRY(storage.settle(bytes, n, from.span(n, false), to.span(n, true)));
        if (!temp || n == 0)
            return cudaSuccess;
        COALESCE_TRY(
            sorter.sort(load_any<decltype(from), unchanged, KeyOf>{from, {}, key}, stream));
        return move_any(from, through<unsigned>{sorter.order()}, to, unchanged{}, n, stream);
    }
}

template <class In, class Out, class Keep, detail::if_any_has_layout<In, Out> = 0>
cudaError_t copy_if(void *temp, size_t &bytes, In in, Out out, size_t *count, size_t n, Keep keep,
                    cudaStream_t stream = nullptr) {
    using namespace detail;
    auto from = records_at(in);
    auto to = records_at(out);
    if constexpr (from.is_plain() && to.is_plain())
        return coalesce::copy_if(temp, bytes, from.raw(), to.raw(), count, n, keep, stream);
    else
        return filter(temp, bytes, from.span(n, false), to.span(n, true), count, n,
                      COLUMN_FILTER_STEPS * BLOCK_THREADS, stream, [&](progress *blocks) {
                          return launch(filter_any_kernel<decltype(from), decltype(to), Keep>,
                                        {BLOCK_THREADS, COLUMN_FILTER_STEPS * BLOCK_THREADS, 0, 0},
                                        n, stream, from, to, count, n, keep, blocks);
                      });
}

COALESCE_END
