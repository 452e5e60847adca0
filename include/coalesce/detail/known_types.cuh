// What the compiler can tell of a record's type: how it is copied, and how narrow its members are.
#pragma once

#include "coalesce/detail/hardware.cuh"

#include <string_view>
#include <utility>

namespace Eigen {
template <class, int, int, int, int, int>
class Matrix;
template <class, int, int, int, int, int>
class Array;
template <class, int>
class Quaternion;
} // namespace Eigen

namespace coalesce::detail {

// A trivially copyable type can still have a template that is the better match for some sources.
template <class T, class Source>
constexpr bool copies_trivially_from =
    std::is_assignable_v<T &, Source> ==
    std::is_trivially_assignable_v<T &, Source> &&std::is_constructible_v<T, Source> ==
    std::is_trivially_constructible_v<T, Source>;

template <class T>
constexpr bool has_trivial_copies = std::is_trivially_copyable_v<T> &&copies_trivially_from<T, T &>
    &&copies_trivially_from<T, const T &> &&copies_trivially_from<T, T &&>;

// GLM's templates cannot be declared without its headers, and differ between its versions.
template <class T>
constexpr bool is_in_namespace_glm() {
    return std::string_view(__PRETTY_FUNCTION__).find("T = glm::") != std::string_view::npos;
}

// For a vector, a matrix or a quaternion of Eigen or GLM, `type` is its scalar.
template <class T, class = void>
struct linear_algebra {
    using type = void;
};

template <class T>
struct linear_algebra<
    T, std::enable_if_t<is_in_namespace_glm<T>(), std::void_t<typename T::value_type>>> {
    using type = typename T::value_type;
};

template <class Scalar, int Rows, int Columns, int... Rest>
struct linear_algebra<Eigen::Matrix<Scalar, Rows, Columns, Rest...>> {
    using type = Scalar;
};

template <class Scalar, int Rows, int Columns, int... Rest>
struct linear_algebra<Eigen::Array<Scalar, Rows, Columns, Rest...>> {
    using type = Scalar;
};

template <class Scalar, int Options>
struct linear_algebra<Eigen::Quaternion<Scalar, Options>> {
    using type = Scalar;
};

// A matrix whose size is not fixed owns memory, and so has a destructor.
template <class T>
constexpr bool is_linear_algebra =
    std::is_arithmetic_v<typename linear_algebra<T>::type> &&std::is_trivially_destructible_v<T>;

// The rest finds out whether a struct has a member of under four bytes. It initialises the struct
// from a flat list of values that convert only to wider ones, which brace elision hands out to the
// members at every depth. A union or a class with constructors is closed to that, and counts as
// narrow.

template <class T>
constexpr bool takes_elided_braces = std::is_aggregate_v<T> && !std::is_union_v<T>;

template <class T>
constexpr bool is_wide_scalar() {
    if constexpr (is_linear_algebra<T>)
        return sizeof(typename linear_algebra<T>::type) >= word_bytes;
    else
        return std::is_scalar_v<T> && sizeof(T) >= word_bytes;
}

template <size_t>
struct wide_value {
    template <class Member, only_if<!takes_elided_braces<Member> && is_wide_scalar<Member>()> = 0>
    operator Member() const;
    template <class Member, only_if<!takes_elided_braces<Member> && !is_wide_scalar<Member>()> = 0>
    operator Member() const = delete;
};

struct any_value {
    template <class Member>
    operator Member() const;
};

template <class T, class... Last, size_t... Numbers>
constexpr auto takes_wide_values(std::index_sequence<Numbers...>, int)
    -> decltype(void(T{wide_value<Numbers * 0>{}..., Last{}...}), true) {
    return true;
}

template <class T, class... Last, class Numbers>
constexpr bool takes_wide_values(Numbers, long) {
    return false;
}

// A binary search finds how many wide values T takes. Then it must have no member left.
template <class T, size_t Taken, size_t Refused>
constexpr bool has_only_wide_members() {
    constexpr size_t middle = (Taken + Refused) / 2;
    if constexpr (middle == Taken)
        return Taken > 0 && !takes_wide_values<T, any_value>(std::make_index_sequence<Taken>(), 0);
    else if constexpr (takes_wide_values<T>(std::make_index_sequence<middle>(), 0))
        return has_only_wide_members<T, middle, Refused>();
    else
        return has_only_wide_members<T, Taken, middle>();
}

// Whether no two members of a T are known to share a word.
template <class T>
constexpr bool is_made_of_words() {
    constexpr size_t widest_searched = 4096; // A wider one would take long to compile.
    if constexpr (alignof(T) < word_bytes || sizeof(T) > widest_searched)
        return false;
    else if constexpr (std::is_array_v<T>)
        return is_made_of_words<std::remove_all_extents_t<T>>();
    else if constexpr (takes_elided_braces<T>)
        return has_only_wide_members<T, 0, sizeof(T) / word_bytes + 1>();
    else
        return is_wide_scalar<T>();
}

// Storing this many bytes of a T, if one of them has changed, leaves every other member alone.
template <class T>
constexpr unsigned member_grain = is_made_of_words<T>() ? word_bytes : 1;

} // namespace coalesce::detail
