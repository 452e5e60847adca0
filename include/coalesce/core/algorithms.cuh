// Lets Thrust's algorithms take a coalesce::ptr, and needs none of its headers: Thrust finds these
// overloads by their arguments. Each passes the call on with an iterator that keeps to the rules
// that ptr breaks for the user's sake: its *it can be copied, and its &it is a pointer.
#ifndef COALESCE_V2_ALGORITHMS_CUH
#define COALESCE_V2_ALGORITHMS_CUH

#include "coalesce/core/iterator.cuh"

#ifdef __CUDACC__
namespace coalesce {
namespace v2 {

template <class Q>
struct regular_iterator : ptr<Q> {
    using reference = typename std::conditional<access<Q>::is_whole, Q &, held<Q>>::type;

    regular_iterator() = default;
    COALESCE_HOST_DEVICE regular_iterator(const ptr<Q> &at) : ptr<Q>(at) {}

    COALESCE_HOST_DEVICE reference operator*() const { return access<Q>::at(this->coalesce_place); }
    COALESCE_HOST_DEVICE reference operator[](ptrdiff_t k) const { return *(*this + k); }
    COALESCE_HOST_DEVICE regular_iterator *operator&() { return this; }
    COALESCE_HOST_DEVICE const regular_iterator *operator&() const { return this; }
    COALESCE_STEPPING(regular_iterator)
};

template <class A>
struct regular {
    using type = const A &;
    static constexpr unsigned changes = 0;
};

template <class Q>
struct regular<ptr<Q>> {
    using type = regular_iterator<Q>;
    static constexpr unsigned changes = 1;
};

COALESCE_BEGIN_ANY_CALL

#define COALESCE_PASS_ON(name)                                                                     \
    template <class Policy, class = typename Policy::tag_type, class... A,                         \
              only_if<(sum_of(regular<A>::changes...) > 0)> = 0>                                   \
    COALESCE_HOST_DEVICE auto name(Policy &policy, A... arguments)                                 \
        ->decltype(name(policy, typename regular<A>::type(arguments)...)) {                        \
        return name(policy, typename regular<A>::type(arguments)...);                              \
    }
// clang-format off
COALESCE_PASS_ON(adjacent_difference) COALESCE_PASS_ON(copy) COALESCE_PASS_ON(copy_if)
COALESCE_PASS_ON(copy_n) COALESCE_PASS_ON(count_if) COALESCE_PASS_ON(equal)
COALESCE_PASS_ON(exclusive_scan) COALESCE_PASS_ON(fill) COALESCE_PASS_ON(fill_n)
COALESCE_PASS_ON(find_if) COALESCE_PASS_ON(gather) COALESCE_PASS_ON(generate)
COALESCE_PASS_ON(inclusive_scan) COALESCE_PASS_ON(is_sorted) COALESCE_PASS_ON(max_element)
COALESCE_PASS_ON(merge) COALESCE_PASS_ON(min_element) COALESCE_PASS_ON(minmax_element)
COALESCE_PASS_ON(partition) COALESCE_PASS_ON(partition_copy) COALESCE_PASS_ON(reduce)
COALESCE_PASS_ON(reduce_by_key) COALESCE_PASS_ON(remove) COALESCE_PASS_ON(remove_copy)
COALESCE_PASS_ON(remove_copy_if) COALESCE_PASS_ON(remove_if) COALESCE_PASS_ON(replace)
COALESCE_PASS_ON(replace_copy) COALESCE_PASS_ON(replace_copy_if) COALESCE_PASS_ON(replace_if)
COALESCE_PASS_ON(reverse) COALESCE_PASS_ON(reverse_copy) COALESCE_PASS_ON(scatter)
COALESCE_PASS_ON(sort) COALESCE_PASS_ON(sort_by_key) COALESCE_PASS_ON(stable_partition)
COALESCE_PASS_ON(stable_partition_copy) COALESCE_PASS_ON(stable_sort)
COALESCE_PASS_ON(stable_sort_by_key) COALESCE_PASS_ON(swap_ranges) COALESCE_PASS_ON(tabulate)
COALESCE_PASS_ON(transform) COALESCE_PASS_ON(transform_if) COALESCE_PASS_ON(transform_reduce)
COALESCE_PASS_ON(uninitialized_copy) COALESCE_PASS_ON(uninitialized_copy_n) COALESCE_PASS_ON(unique)
COALESCE_PASS_ON(unique_by_key) COALESCE_PASS_ON(unique_copy)
#undef COALESCE_PASS_ON
    // clang-format on

    // Calls f on the record as a Q &. Where there is none, that is a copy, whose changes go back.
    template <class Q, class F, only_if<access<Q>::is_whole> = 0>
    COALESCE_HOST_DEVICE void visit_record(const basic_ptr<Q> &p, F f) {
    f(static_cast<Q &>(*p));
}

template <class Q, class F, only_if<!access<Q>::is_whole> = 0>
COALESCE_HOST_DEVICE void visit_record(const basic_ptr<Q> &p, F f) {
    f(working_copy<element<Q>, Q>(*p).value());
}

// A functor of for_each gets p[i] if it takes that, and a Q & otherwise.
template <class Q, class F>
struct on_records {
    F f;

    template <class Record>
    COALESCE_HOST_DEVICE void operator()(Record &&record) {
        call(record, 0);
    }
    COALESCE_DEVICE void operator()(device_record<Q> record) {
        visit_record(record.coalesce_record, [&](Q &value) { f(value); });
    }

#pragma nv_exec_check_disable
    template <class Record>
    COALESCE_HOST_DEVICE auto call(Record &record, int) -> decltype(void(f(record))) {
        f(record);
    }

#pragma nv_exec_check_disable
    template <class Record>
    COALESCE_HOST_DEVICE void call(Record &record, long) {
        f(working_copy<element<Q>, Q>(record).value());
    }
};

template <class F>
struct is_on_records : std::false_type {};
template <class Q, class F>
struct is_on_records<on_records<Q, F>> : std::true_type {};

template <class Policy, class Q, class F, only_if<!is_on_records<F>::value> = 0>
COALESCE_HOST_DEVICE ptr<Q> for_each(Policy &policy, ptr<Q> first, ptr<Q> last, F f) {
    return for_each(policy, regular_iterator<Q>(first), regular_iterator<Q>(last),
                    on_records<Q, F>{f});
}

template <class Policy, class Q, class F, only_if<!is_on_records<F>::value> = 0>
COALESCE_HOST_DEVICE device_iterator<Q> for_each(Policy &policy, device_iterator<Q> first,
                                                 device_iterator<Q> last, F f) {
    return for_each(policy, first, last, on_records<Q, F>{f});
}

COALESCE_END_ANY_CALL

} // namespace v2
} // namespace coalesce
#endif

#endif
