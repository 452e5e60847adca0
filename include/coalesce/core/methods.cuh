// How a method runs on a value that lies in pieces: on a copy, of which what changes goes back.
#ifndef COALESCE_V2_METHODS_CUH
#define COALESCE_V2_METHODS_CUH

#include <cstring>
#include <utility>

#include "coalesce/core/members.cuh"

namespace coalesce {
namespace v2 {

// A proxy's `coalesce_each(f)` calls f.move<Size>(spot, offset in the value) for each scalar.
struct reading {
    place record;
    unsigned char *value;

    template <unsigned Size>
    COALESCE_HOST_DEVICE void move(spot where, unsigned offset) const {
        alignas(Size) unsigned char scalar[Size];
        copy_bytes<Size>(scalar, address(record, where), where.align >= Size);
        memcpy(value + offset, scalar, Size);
    }
};

template <unsigned Size>
struct word_of {
    using type = typename std::conditional<(Size > 4), unsigned long long, unsigned>::type;
};

// Given what the value was before, only the scalars that differ from it.
struct writing {
    place record;
    const unsigned char *value, *before;

    template <unsigned Size>
    COALESCE_HOST_DEVICE void move(spot where, unsigned offset) const {
        typename word_of<Size>::type now = 0, then = 0;
        memcpy(&now, value + offset, Size);
        if (before)
            memcpy(&then, before + offset, Size);
        if (!before || now != then)
            copy_bytes<Size>(address(record, where), &now, where.align >= Size);
    }
};

// A proxy's value in registers. What changes goes back.
//
// For a method that uses only the member at `Anchor`, it is that member where it lies.
template <class Self, class Q, int Anchor = -1>
class working_copy {
  public:
    COALESCE_HOST_DEVICE explicit working_copy(const Self &original) : self(original) {
        if (!is_in_place)
            self.coalesce_read(bytes);
        if (goes_back)
            memcpy(before, bytes, sizeof bytes);
    }
    COALESCE_HOST_DEVICE ~working_copy() {
        if (goes_back)
            self.coalesce_write(bytes, before);
    }

    COALESCE_HOST_DEVICE Q &value() {
        void *const copy = bytes;
        return *static_cast<Q *>(
            is_in_place
                ? static_cast<char *>(static_cast<void *>(self.coalesce_address(Anchor))) - Anchor
                : copy);
    }

    // A method's reference into the copy becomes one into the array.
    template <class R>
    COALESCE_HOST_DEVICE R &in_the_array(R &result) {
        const size_t offset = reinterpret_cast<size_t>(&result) - reinterpret_cast<size_t>(bytes);
        if (is_in_place || offset >= sizeof(Q))
            return result;
        return *static_cast<R *>(self.coalesce_address(static_cast<unsigned>(offset)));
    }

  private:
    static constexpr bool is_in_place = Anchor >= 0,
                          goes_back = !is_in_place && !std::is_const<Q>::value;
    const Self &self;
    alignas(Q) alignas(8) unsigned char bytes[sizeof(Q)], before[sizeof(Q)];
};

// Whether a result can outlive the copy that it came from. A pointer or an expression may not.
template <class R, class Q>
struct is_self_contained
    : std::integral_constant<
          bool, std::is_same<const R, const Q>::value ||
                    (!std::is_pointer<R>::value && std::is_trivially_copyable<R>::value &&
                     std::is_copy_assignable<typename std::remove_const<R>::type>::value)> {};

// (call, catcher{}) is what the call returned, or the catcher if that is void.
struct catcher {};

template <class R>
COALESCE_HOST_DEVICE R &&operator,(R &&result, catcher) {
    return static_cast<R &&>(result);
}

// What a method that returns R gives through a proxy. Any other R does not compile.
template <class R, class Q, class = void>
struct outcome {};

template <class R, class Q>
struct outcome<
    R, Q,
    typename std::enable_if<std::is_void<R>::value || (!std::is_reference<R>::value &&
                                                       is_self_contained<R, Q>::value)>::type> {
    using type = R;
    template <class Copy, class Result>
    static COALESCE_HOST_DEVICE R of(Copy &, Result &&result) {
        return static_cast<R>(static_cast<Result &&>(result));
    }
};

template <class R, class Q>
struct outcome<R &, Q, typename std::enable_if<std::is_scalar<R>::value>::type> {
    using type = R &;
    template <class Copy>
    static COALESCE_HOST_DEVICE R &of(Copy &copy, R &result) {
        return copy.in_the_array(result);
    }
};

// A const class comes as a copy. One that could be written to, such as *this, does not come at all.
template <class R, class Q>
struct outcome<R &, Q, typename std::enable_if<std::is_class<R>::value>::type> {
    using type = typename std::conditional<std::is_const<R>::value,
                                           typename std::remove_const<R>::type, void>::type;
    template <class Copy>
    static COALESCE_HOST_DEVICE type of(Copy &, R &result) {
        return static_cast<type>(result);
    }
};

template <class T, class...>
struct first_of {
    using type = T;
};

// nvcc would only warn of a call to a host function from the device, and leave the call out.
#ifdef __NVCC__
#define COALESCE_BEGIN_ANY_CALL                                                                    \
    _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 20014") _Pragma("nv_diag_error 20011")
#define COALESCE_END_ANY_CALL _Pragma("nv_diagnostic pop")
#else
#define COALESCE_BEGIN_ANY_CALL
#define COALESCE_END_ANY_CALL
#endif

// Device code cannot take a reference to a constexpr variable, so numbers go by value.
template <class... A>
struct are_numbers : std::true_type {};
template <class A, class... Rest>
struct are_numbers<A, Rest...>
    : std::integral_constant<bool, std::is_arithmetic<A>::value && are_numbers<Rest...>::value> {};

template <bool Condition>
using only_if = typename std::enable_if<Condition, int>::type;

// A number that a method could change stays a reference, and so is no number.
template <class A>
struct unless_writable {
    using type = A;
};
template <class A>
struct unless_writable<const A &> : unless_writable<A> {};

#define COALESCE_METHOD_RESULT(name)                                                               \
    decltype(std::declval<typename v2::first_of<coalesce_value, Coalesce_A...>::type &>().name(    \
        std::declval<Coalesce_A>()...))
#define COALESCE_METHOD_OVERLOAD(where, name, anchor, condition, passing, qualifiers)              \
    template <class... Coalesce_A, v2::only_if<condition> = 0>                                     \
    where auto name(Coalesce_A passing... coalesce_arguments) qualifiers->                         \
        typename v2::outcome<COALESCE_METHOD_RESULT(name), coalesce_value>::type {                 \
        v2::working_copy<coalesce_self, coalesce_value, anchor> coalesce_copy(                     \
            const_cast<const coalesce_self &>(static_cast<qualifiers coalesce_self &>(*this)));    \
        typename v2::first_of<coalesce_value, Coalesce_A...>::type &coalesce_object =              \
            coalesce_copy.value();                                                                 \
        return v2::outcome<COALESCE_METHOD_RESULT(name), coalesce_value>::of(                      \
            coalesce_copy,                                                                         \
            (coalesce_object.name(static_cast<Coalesce_A &&>(coalesce_arguments)...),              \
             v2::catcher{}));                                                                      \
    }
// Where both would do, `volatile` makes the second the worse match.
#define COALESCE_PROXY_METHOD(where, name, anchor)                                                 \
    COALESCE_METHOD_OVERLOAD(                                                                      \
        where, name, anchor,                                                                       \
        !v2::are_numbers<typename v2::unless_writable<Coalesce_A>::type...>::value, &&, const)     \
    COALESCE_METHOD_OVERLOAD(where, name, anchor, v2::are_numbers<Coalesce_A...>::value, ,         \
                             const volatile)

} // namespace v2
} // namespace coalesce

#endif
