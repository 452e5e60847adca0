// How a method runs on a value that lies in pieces: on a copy, of which what changes goes back.
#pragma once

#include "coalesce/pointer/members.cuh"

namespace coalesce::drop_in {

// A proxy's `coalesce_each(f)` calls f.move<Size>(location, offset in the value) for each
// scalar.
struct reading {
    cursor record;
    unsigned char *value;

    template <unsigned Size>
    COALESCE_HOST_DEVICE void move(location where, unsigned offset) const {
        alignas(Size) unsigned char scalar[Size];
        copy_bytes<Size>(scalar, address(record, where), where.align >= Size);
        memcpy(value + offset, scalar, Size);
    }
};

// Given what the value was before, only the scalars that differ from it.
struct writing {
    cursor record;
    const unsigned char *value;
    const unsigned char *before;

    template <unsigned Size>
    COALESCE_HOST_DEVICE void move(location where, unsigned offset) const {
        using word = std::conditional_t<(Size > 4), unsigned long long, unsigned>;
        word now = 0;
        word then = 0;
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
template <class Self, class Value, int Anchor = -1>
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

    COALESCE_HOST_DEVICE Value &value() {
        void *const copy = bytes;
        return *static_cast<Value *>(
            is_in_place
                ? static_cast<char *>(static_cast<void *>(self.coalesce_address(Anchor))) - Anchor
                : copy);
    }

    // A method's reference into the copy becomes one into the array.
    template <class Result>
    COALESCE_HOST_DEVICE Result &in_the_array(Result &result) {
        const size_t offset = reinterpret_cast<size_t>(&result) - reinterpret_cast<size_t>(bytes);
        if (is_in_place || offset >= sizeof(Value))
            return result;
        return *static_cast<Result *>(self.coalesce_address(static_cast<unsigned>(offset)));
    }

  private:
    static constexpr bool is_in_place = Anchor >= 0;
    static constexpr bool goes_back = !is_in_place && !std::is_const_v<Value>;
    const Self &self;
    alignas(Value) alignas(8) unsigned char bytes[sizeof(Value)];
    alignas(Value) alignas(8) unsigned char before[sizeof(Value)];
};

// Whether a result can outlive the copy that it came from. A pointer or an expression may
// not.
template <class Result, class Value>
struct is_self_contained
    : std::integral_constant<bool, std::is_same_v<const Result, const Value> ||
                                       (!std::is_pointer_v<Result> &&
                                        std::is_trivially_copyable_v<Result> &&
                                        std::is_copy_assignable_v<std::remove_const_t<Result>>)> {};

// (call, catcher{}) is what the call returned, or the catcher if that is void.
struct catcher {};

template <class Result>
COALESCE_HOST_DEVICE Result &&operator,(Result &&result, catcher) {
    return static_cast<Result &&>(result);
}

// What a method that returns Result gives through a proxy. Any other Result does not compile.
template <class Result, class Value, class = void>
struct outcome {};

template <class Result, class Value>
struct outcome<
    Result, Value,
    std::enable_if_t<std::is_void_v<Result> ||
                     (!std::is_reference_v<Result> && is_self_contained<Result, Value>::value)>> {
    using type = Result;
    template <class Copy, class Returned>
    static COALESCE_HOST_DEVICE Result of(Copy &, Returned &&result) {
        return static_cast<Result>(static_cast<Returned &&>(result));
    }
};

template <class Result, class Value>
struct outcome<Result &, Value, std::enable_if_t<std::is_scalar_v<Result>>> {
    using type = Result &;
    template <class Copy>
    static COALESCE_HOST_DEVICE Result &of(Copy &copy, Result &result) {
        return copy.in_the_array(result);
    }
};

// A const class comes as a copy. One that could be written to, such as *this, does not come
// at all.
template <class Result, class Value>
struct outcome<Result &, Value, std::enable_if_t<std::is_class_v<Result>>> {
    using type =
        std::conditional_t<std::is_const_v<Result>, typename std::remove_const<Result>::type, void>;
    template <class Copy>
    static COALESCE_HOST_DEVICE type of(Copy &, Result &result) {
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
template <class... Argument>
struct are_numbers : std::true_type {};
template <class Argument, class... Rest>
struct are_numbers<Argument, Rest...>
    : std::integral_constant<bool, std::is_arithmetic_v<Argument> && are_numbers<Rest...>::value> {
};

// A number that a method could change stays a reference, and so is no number.
template <class Argument>
struct unless_writable {
    using type = Argument;
};
template <class Argument>
struct unless_writable<const Argument &> : unless_writable<Argument> {};

#define COALESCE_METHOD_RESULT(name)                                                               \
    decltype(std::declval<                                                                         \
                 typename drop_in::first_of<coalesce_value, Coalesce_Arguments...>::type &>()      \
                 .name(std::declval<Coalesce_Arguments>()...))
#define COALESCE_METHOD_OVERLOAD(where, name, anchor, condition, passing, qualifiers)              \
    template <class... Coalesce_Arguments, drop_in::only_if<condition> = 0>                        \
    where auto name(Coalesce_Arguments passing... coalesce_arguments) qualifiers->                 \
        typename drop_in::outcome<COALESCE_METHOD_RESULT(name), coalesce_value>::type {            \
        drop_in::working_copy<coalesce_self, coalesce_value, anchor> coalesce_copy(                \
            const_cast<const coalesce_self &>(static_cast<qualifiers coalesce_self &>(*this)));    \
        typename drop_in::first_of<coalesce_value, Coalesce_Arguments...>::type &coalesce_object = \
            coalesce_copy.value();                                                                 \
        return drop_in::outcome<COALESCE_METHOD_RESULT(name), coalesce_value>::of(                 \
            coalesce_copy,                                                                         \
            (coalesce_object.name(static_cast<Coalesce_Arguments &&>(coalesce_arguments)...),      \
             drop_in::catcher{}));                                                                 \
    }
// Where both would do, `volatile` makes the second the worse match.
#define COALESCE_PROXY_METHOD(where, name, anchor)                                                 \
    COALESCE_METHOD_OVERLOAD(                                                                      \
        where, name, anchor,                                                                       \
        !drop_in::are_numbers<                                                                     \
            typename drop_in::unless_writable<Coalesce_Arguments>::type...>::value,                \
        &&, const)                                                                                 \
    COALESCE_METHOD_OVERLOAD(where, name, anchor,                                                  \
                             drop_in::are_numbers<Coalesce_Arguments...>::value, , const volatile)

} // namespace coalesce::drop_in
