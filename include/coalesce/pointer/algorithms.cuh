// Lets Thrust's algorithms take a coalesce::ptr, and needs none of its headers: Thrust finds these
// overloads by their arguments. Each passes the call on with an iterator that keeps to the rules
// that ptr breaks for the user's sake: its *it can be copied, and its &it is a pointer.
#pragma once

#include "coalesce/pointer/calls.cuh"
#include "coalesce/pointer/iterator.cuh"

#ifdef __CUDACC__
namespace coalesce::drop_in {

template <class Record>
struct regular_iterator : ptr<Record> {
    using reference = std::conditional_t<access<Record>::is_whole, Record &, held<Record>>;

    regular_iterator() = default;
    COALESCE_HOST_DEVICE regular_iterator(const ptr<Record> &at) : ptr<Record>(at) {}

    COALESCE_HOST_DEVICE reference operator*() const {
        return access<Record>::at(this->coalesce_cursor);
    }
    COALESCE_HOST_DEVICE reference operator[](ptrdiff_t k) const { return *(*this + k); }
    COALESCE_HOST_DEVICE regular_iterator *operator&() { return this; }
    COALESCE_HOST_DEVICE const regular_iterator *operator&() const { return this; }
    COALESCE_STEPPING(regular_iterator)
};

template <class Argument>
struct regular {
    using type = const Argument &;
    static constexpr bool changes = false;
};

template <class Record>
struct regular<ptr<Record>> {
    using type = regular_iterator<Record>;
    static constexpr bool changes = true;
};

COALESCE_BEGIN_ANY_CALL

#define COALESCE_PASS_ON(name)                                                                     \
    template <class Policy, class = typename Policy::tag_type, class... Argument,                  \
              only_if<(regular<Argument>::changes || ...)> = 0>                                    \
    COALESCE_HOST_DEVICE auto name(Policy &policy, Argument... arguments)                          \
        ->decltype(name(policy, typename regular<Argument>::type(arguments)...)) {                 \
        return name(policy, typename regular<Argument>::type(arguments)...);                       \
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

    // A functor of for_each gets p[i] if it takes that, and a reference to the struct otherwise.
    template <class Record, class Functor>
    struct on_records {
    Functor functor;

    template <class Given>
    COALESCE_HOST_DEVICE void operator()(Given &&record) {
        call(record, 0);
    }
    COALESCE_DEVICE void operator()(device_record<Record> record) {
        visit_record(record.coalesce_record, 0, [&](Record &value) { functor(value); });
    }

#pragma nv_exec_check_disable
    template <class Given>
    COALESCE_HOST_DEVICE auto call(Given &record, int) -> decltype(void(functor(record))) {
        functor(record);
    }

#pragma nv_exec_check_disable
    template <class Given>
    COALESCE_HOST_DEVICE void call(Given &record, long) {
        functor(working_copy<element<Record>, Record>(record).value());
    }
};

template <class Functor>
struct is_on_records : std::false_type {};
template <class Record, class Functor>
struct is_on_records<on_records<Record, Functor>> : std::true_type {};

template <class Policy, class Record, class Functor, only_if<!is_on_records<Functor>::value> = 0>
COALESCE_HOST_DEVICE ptr<Record> for_each(Policy &policy, ptr<Record> first, ptr<Record> last,
                                          Functor functor) {
    return for_each(policy, regular_iterator<Record>(first), regular_iterator<Record>(last),
                    on_records<Record, Functor>{functor});
}

template <class Policy, class Record, class Functor, only_if<!is_on_records<Functor>::value> = 0>
COALESCE_HOST_DEVICE device_iterator<Record> for_each(Policy &policy, device_iterator<Record> first,
                                                      device_iterator<Record> last,
                                                      Functor functor) {
    return for_each(policy, first, last, on_records<Record, Functor>{functor});
}

COALESCE_END_ANY_CALL

} // namespace coalesce::drop_in
#endif
