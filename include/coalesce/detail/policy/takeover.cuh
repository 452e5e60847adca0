// Decides which of Thrust's calls coalesce::par takes over: those whose result is sure to be
// Thrust's, and which it makes faster. Each try_ function returns false if it has left its call to
// Thrust.
#pragma once

#include "coalesce/detail/policy/algorithms.cuh"

#include <thrust/type_traits/is_contiguous_iterator.h>

COALESCE_BEGIN(coalesce::detail)

// The raw pointer that an iterator stands for, or something else if it is no plain array.
template <class Iterator>
auto raw(const Iterator &first) {
    if constexpr (has_layout<Iterator>)
        return simplest_array(first);
    else if constexpr (thrust::is_contiguous_iterator<Iterator>::value)
        return thrust::raw_pointer_cast(&*first);
    else
        return nullptr;
}

// The type that it points to, which may be const; or void.
template <class Iterator, class Raw = decltype(raw(std::declval<Iterator>()))>
using pointee = std::conditional_t<std::is_pointer_v<Raw>, std::remove_pointer_t<Raw>, void>;

template <class Iterator>
using value_of = std::remove_const_t<pointee<Iterator>>;

// The size of an iterator's records if the library can move them, and otherwise 0.
template <class Iterator, class T = value_of<Iterator>>
constexpr size_t movable_bytes() {
    constexpr size_t widest = 2048; // A kernel's parameters have to hold one, for fill.
    if constexpr (std::is_void_v<T> || std::is_volatile_v<T> || std::is_array_v<T>)
        return 0;
    else
        return fits_a_tile<T> && sizeof(T) <= widest ? sizeof(T) : 0;
}

// Thrust's own accesses to a narrower record are nearly coalesced.
template <class Iterator>
constexpr bool is_wide = movable_bytes<Iterator>() > vector_bytes;

template <class In, class Out>
constexpr bool are_alike_and_wide = is_wide<In> &&std::is_same_v<value_of<In>, pointee<Out>>;

template <class Iterator>
constexpr bool is_a_map = std::is_integral_v<value_of<Iterator>> &&movable_bytes<Iterator>() > 0 &&
                          movable_bytes<Iterator>() <= sizeof(size_t);

inline bool is_worth_taking(ptrdiff_t n, size_t record_bytes) {
    return n > 0 && n <= INT_MAX && n * record_bytes >= tuning::policy_from_bytes;
}

// The library's kernels read ahead of their writes in another order than Thrust's do.
template <class In, class Out>
bool are_apart(const In &in, const Out &out, size_t n) {
    return !overlap(read_only(raw(in), n), read_only(raw(out), n));
}

// Where an array's length is not known, only its start can be held against the n records of
// another.
template <class Unknown, class Known>
bool starts_outside(const Unknown &unknown, const Known &known, size_t n) {
    return !overlap(read_only(raw(unknown), 1), read_only(raw(known), n));
}

// Runs work(storage) and waits for it.
template <class Policy, class Work>
bool take_over(const Policy &policy, Work work) {
    scratch memory(policy.thrusts(), get_stream(policy), Policy::may_keep_memory);
    try {
        work(memory);
    } catch (const std::bad_alloc &) {
        detail::throw_on_error(cudaStreamSynchronize(memory.stream));
        memory.make_room();
        return false;
    }
    detail::throw_on_error(cudaStreamSynchronize(memory.stream));
    return true;
}

// For a footprint: a predicate of one record or of two, with the record in each position.
template <class T, class Predicate, unsigned Arguments>
struct asked_about {
    Predicate predicate;
    T *others;
    bool *answers;

    __device__ void operator()(T &record) {
        if constexpr (Arguments == 1) {
            answers[0] = static_cast<bool>(predicate(record));
        } else {
            answers[0] = static_cast<bool>(predicate(record, others[0]));
            answers[1] = static_cast<bool>(predicate(others[1], record));
        }
    }
};

template <class T, class Predicate, unsigned Arguments>
footprint footprint_of() {
    footprint use = {};
    detail::throw_on_error(find_footprint<T, asked_about<T, Predicate, Arguments>>(&use));
    return use;
}

// Thrust gives a predicate copies, and what becomes of a write to one is its own affair.
template <class T, class Predicate, unsigned Arguments = 1>
bool only_reads() {
    return footprint_of<T, Predicate, Arguments>().written_words == 0;
}

// Each comparison through an index is a random read, which pays only if it reads little.
template <class Key, class Compare>
bool compares_well_through_an_index() {
    if constexpr (is_compared_through_an_index<Key>) {
        const footprint use = footprint_of<Key, Compare, 2>();
        return use.written_words == 0 &&
               (sizeof(Key) <= sector_bytes || use.used_parts <= footprint::parts / 2);
    } else {
        return true;
    }
}

template <class Iterator>
constexpr bool sorts_faster_by_indices() {
    if constexpr (is_wide<Iterator>)
        return movable_bytes<Iterator>() >= (alignof(value_of<Iterator>) >= vector_bytes
                                                 ? tuning::aligned_index_sort_from_bytes
                                                 : tuning::index_sort_from_bytes);
    else
        return false;
}

template <class Policy, class Iterator, class Compare>
bool try_sort(const Policy &policy, Iterator first, Iterator last, Compare compare) {
    if constexpr (sorts_faster_by_indices<Iterator>()) {
        const ptrdiff_t n = last - first;
        return is_worth_taking(n, movable_bytes<Iterator>()) &&
               compares_well_through_an_index<value_of<Iterator>, Compare>() &&
               take_over(policy, [&](auto &memory) {
                   sort_by_indices(memory, raw(first), static_cast<char *>(nullptr), n, compare);
               });
    } else {
        return false;
    }
}

template <class Policy, class Keys, class Values, class Compare>
bool try_sort_by_key(const Policy &policy, Keys first, Keys last, Values values, Compare compare) {
    constexpr size_t key_bytes = movable_bytes<Keys>();
    constexpr size_t value_bytes = movable_bytes<Values>();
    if constexpr (key_bytes > 0 && value_bytes > 0 &&
                  (is_wide<Values> || sorts_faster_by_indices<Keys>())) {
        const ptrdiff_t n = last - first;
        return is_worth_taking(n, key_bytes + value_bytes) && are_apart(first, values, n) &&
               compares_well_through_an_index<value_of<Keys>, Compare>() &&
               take_over(policy, [&](auto &memory) {
                   sort_by_indices(memory, raw(first), raw(values), n, compare);
               });
    } else {
        return false;
    }
}

// These four set `count` to the number of records that they have selected.

template <class Policy, class Iterator, class Predicate>
bool try_partition(const Policy &policy, Iterator first, Iterator last, Predicate predicate,
                   ptrdiff_t *count) {
    if constexpr (is_wide<Iterator>) {
        const ptrdiff_t n = last - first;
        return is_worth_taking(n, movable_bytes<Iterator>()) &&
               only_reads<value_of<Iterator>, Predicate>() && take_over(policy, [&](auto &memory) {
                   *count = partition_records(memory, raw(first), n, predicate);
               });
    } else {
        return false;
    }
}

template <class Policy, class Iterator, class Predicate>
bool try_remove_if(const Policy &policy, Iterator first, Iterator last, Predicate predicate,
                   ptrdiff_t *count) {
    if constexpr (is_wide<Iterator>) {
        const ptrdiff_t n = last - first;
        const where<false, Predicate> keep = {predicate};
        return is_worth_taking(n, movable_bytes<Iterator>()) &&
               only_reads<value_of<Iterator>, Predicate>() && take_over(policy, [&](auto &memory) {
                   *count = filter_in_place(memory, raw(first), n, keep);
               });
    } else {
        return false;
    }
}

template <class Policy, class In, class Out, class Predicate>
bool try_copy_if(const Policy &policy, In first, In last, Out out, Predicate predicate,
                 ptrdiff_t *count) {
    if constexpr (are_alike_and_wide<In, Out>) {
        const ptrdiff_t n = last - first;
        const where<true, Predicate> keep = {predicate};
        return is_worth_taking(n, movable_bytes<In>()) && starts_outside(out, first, n) &&
               only_reads<value_of<In>, Predicate>() && take_over(policy, [&](auto &memory) {
                   *count = memory.read(filter_into<false>(memory, raw(first), raw(out), n, keep));
               });
    } else {
        return false;
    }
}

template <class Policy, class Iterator, class Equal>
bool try_unique(const Policy &policy, Iterator first, Iterator last, Equal equal,
                ptrdiff_t *count) {
    if constexpr (is_wide<Iterator>) {
        using record = value_of<Iterator>;
        const ptrdiff_t n = last - first;
        return is_worth_taking(n, sizeof(record)) && only_reads<record, Equal, 2>() &&
               take_over(policy, [&](auto &memory) {
                   const starts_a_run<record, Equal> keep = {raw(first), equal};
                   *count = filter_in_place(memory, raw(first), n, keep);
               });
    } else {
        return false;
    }
}

template <class Policy, class Iterator>
bool try_reverse(const Policy &policy, Iterator first, Iterator last) {
    if constexpr (is_wide<Iterator>) {
        const ptrdiff_t n = last - first;
        return is_worth_taking(n, movable_bytes<Iterator>()) &&
               take_over(policy,
                         [&](auto &memory) { reverse_records(raw(first), n, memory.stream); });
    } else {
        return false;
    }
}

template <class Policy, class Iterator, class T>
bool try_fill(const Policy &policy, Iterator first, Iterator last, const T &value) {
    if constexpr (are_alike_and_wide<const T *, Iterator>) {
        const ptrdiff_t n = last - first;
        return is_worth_taking(n, sizeof(T)) && take_over(policy, [&](auto &memory) {
                   detail::throw_on_error(
                       coalesce::tabulate(raw(first), n, always<T>{value}, memory.stream));
               });
    } else {
        return false;
    }
}

template <class Policy, class Map, class In, class Out>
bool try_gather(const Policy &policy, Map first, Map last, In in, Out out) {
    if constexpr (are_alike_and_wide<In, Out> && is_a_map<Map>) {
        const ptrdiff_t n = last - first;
        return is_worth_taking(n, movable_bytes<In>()) && are_apart(first, out, n) &&
               starts_outside(in, out, n) && take_over(policy, [&](auto &memory) {
                   const index_in<value_of<Map>> map = {raw(first)};
                   detail::throw_on_error(
                       move_rows<mapped::source>(raw(in), map, raw(out), n, memory.stream));
               });
    } else {
        return false;
    }
}

template <class Policy, class In, class Map, class Out>
bool try_scatter(const Policy &policy, In first, In last, Map map, Out out) {
    if constexpr (are_alike_and_wide<In, Out> && is_a_map<Map>) {
        const ptrdiff_t n = last - first;
        return is_worth_taking(n, movable_bytes<In>()) && starts_outside(out, first, n) &&
               take_over(policy, [&](auto &memory) {
                   scatter_records(memory, raw(first), raw(map), raw(out), n);
               });
    } else {
        return false;
    }
}

template <class Policy, class In, class Out, class Functor>
bool try_transform(const Policy &policy, In first, In last, Out out, Functor functor) {
    if constexpr (movable_bytes<In>() > 0 && is_wide<Out>) {
        using result = value_of<Out>;
        const ptrdiff_t n = last - first;
        if (!is_worth_taking(n, sizeof(result)))
            return false;
        const bool is_in_place =
            movable_bytes<In>() == sizeof(result) && address_of(raw(first)) == address_of(raw(out));
        transform_needs needs;
        detail::throw_on_error(find_transform_needs<pointee<In>, result, Functor>(&needs));
        const bool wins_with_a_loop =
            sizeof(result) <= tuning::widest_looping_transform && alignof(result) < vector_bytes;
        return (is_in_place || are_apart(first, out, n)) && !needs.assigns &&
               (!needs.loops || wins_with_a_loop) && take_over(policy, [&](auto &memory) {
                   transform_records(raw(first), raw(out), n, functor, needs, memory.stream);
               });
    } else {
        return false;
    }
}

COALESCE_END
