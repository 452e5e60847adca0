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

// Finds the offset in the value of the byte that lies at `target` in the array.
struct finding {
    cursor record;
    size_t target;
    unsigned *found;

    template <unsigned Size>
    COALESCE_HOST_DEVICE void move(location where, unsigned offset) const {
        const size_t inside = target - reinterpret_cast<size_t>(address(record, where));
        if (inside < Size)
            *found = offset + static_cast<unsigned>(inside);
    }
};

constexpr unsigned elsewhere = ~0U;

struct any_value_proxy : proxy {
    COALESCE_HOST_DEVICE any_value_proxy(cursor record, unsigned offset) : proxy(record, offset) {}
};

template <class Argument>
using is_value_proxy = std::is_base_of<any_value_proxy, Argument>;

// A proxy's value in registers. What changes goes back, which in a const one is a mutable member.
template <class Self, class Value, bool GoesBack = true>
class working_copy {
  public:
    COALESCE_HOST_DEVICE explicit working_copy(const Self &original) : self(original) {
        self.coalesce_read(bytes);
        if (GoesBack)
            memcpy(before, bytes, sizeof bytes);
    }
    COALESCE_HOST_DEVICE ~working_copy() {
        if (GoesBack)
            self.coalesce_write(bytes, before);
    }

    COALESCE_HOST_DEVICE Value &value() { return part<Value>(0); }

    template <class Part>
    COALESCE_HOST_DEVICE Part &part(unsigned offset) {
        return *static_cast<Part *>(static_cast<void *>(bytes + offset));
    }

    // A method's reference into the copy becomes one into the array.
    template <class Result>
    COALESCE_HOST_DEVICE Result &in_the_array(Result &result) {
        const size_t offset = reinterpret_cast<size_t>(&result) - reinterpret_cast<size_t>(bytes);
        if (offset >= sizeof(Value))
            return result;
        return *static_cast<Result *>(self.coalesce_address(static_cast<unsigned>(offset)));
    }

    const void *watcher; // See escape_check.

  private:
    const Self &self;
    alignas(Value) alignas(8) unsigned char bytes[sizeof(Value)];
    alignas(Value) alignas(8) unsigned char before[sizeof(Value)];
};

#if defined(__NVCC__) && defined(__CUDA_ARCH__) && !defined(__CUDACC_DEBUG__)
#define COALESCE_CHECKS_ESCAPES
extern "C" __device__ void coalesce_method_of_a_split_record_calls_what_is_not_inlined();
#endif

// An atomic on a copy would be no atomic. The GPU has none in local memory, so it always ends the
// kernel, and nvcc warns of one that it sees. It does not see into a function that is not inlined.
// Such a function could reach this object through the copy, so the call to the undefined function
// above stays only then, and fails the build.
template <bool IsNeeded>
struct escape_check {
    bool is_changed = false;

    COALESCE_HOST_DEVICE explicit escape_check([[maybe_unused]] const void *&watcher) {
#ifdef COALESCE_CHECKS_ESCAPES
        if (IsNeeded)
            watcher = this;
#endif
    }
    COALESCE_HOST_DEVICE ~escape_check() {
#ifdef COALESCE_CHECKS_ESCAPES
        if (is_changed)
            coalesce_method_of_a_split_record_calls_what_is_not_inlined();
#endif
    }
};

// An argument that may refer into the value that a method runs on, and then has to refer into its
// copy. This is a proxy, any other lvalue, or an address.
template <class Argument, class Bare = std::remove_reference_t<Argument>>
constexpr bool may_refer = is_value_proxy<std::remove_cv_t<Bare>>::value ||
                           (std::is_lvalue_reference_v<Argument>
                                ? std::is_object_v<Bare>
                                : std::is_pointer_v<Bare> &&
                                      std::is_object_v<std::remove_pointer_t<Bare>>);

// Returns where in the value of `self` the argument starts.
template <class Argument, class Self>
COALESCE_HOST_DEVICE unsigned
offset_in([[maybe_unused]] const Self &self,
          [[maybe_unused]] std::remove_reference_t<Argument> &argument) {
    if constexpr (!may_refer<Argument>) {
        return elsewhere;
    } else if constexpr (is_value_proxy<std::decay_t<Argument>>::value) {
        const unsigned offset = argument.coalesce_offset - self.coalesce_offset;
        const bool is_inside = argument.coalesce_record.memory == self.coalesce_record.memory &&
                               argument.coalesce_record.index == self.coalesce_record.index &&
                               offset + sizeof(typename std::decay_t<Argument>::coalesce_value) <=
                                   sizeof(typename Self::coalesce_value);
        return is_inside && argument.coalesce_has_bytes ? offset : elsewhere;
    } else if constexpr (std::is_lvalue_reference_v<Argument>) {
        return self.coalesce_find(__builtin_addressof(argument));
    } else {
        return self.coalesce_find(argument);
    }
}

// It lasts as long as the call that it is an argument of.
template <class Argument, class Bare = std::remove_reference_t<Argument>,
          bool = is_value_proxy<std::remove_cv_t<Bare>>::value>
struct redirected {
    Bare &argument;

    template <class Copy>
    COALESCE_HOST_DEVICE Argument get([[maybe_unused]] Copy &copy,
                                      [[maybe_unused]] unsigned offset) {
        if constexpr (std::is_lvalue_reference_v<Argument>)
            return offset == elsewhere ? argument : copy.template part<Bare>(offset);
        else
            return offset == elsewhere
                       ? argument
                       : __builtin_addressof(
                             copy.template part<std::remove_pointer_t<Bare>>(offset));
    }
};

template <class Argument, class Bare>
struct redirected<Argument, Bare, true> {
    using value = typename Bare::coalesce_value;
    working_copy<typename Bare::coalesce_proxy, value> own;

    COALESCE_HOST_DEVICE redirected(Bare &argument) : own(argument) {}

    template <class Copy>
    COALESCE_HOST_DEVICE value &get(Copy &copy, unsigned offset) {
        return offset == elsewhere ? own.value() : copy.template part<value>(offset);
    }
};

template <class Argument>
struct untouched {
    std::remove_reference_t<Argument> &argument;

    template <class Copy>
    COALESCE_HOST_DEVICE Argument &&get(Copy &, unsigned) {
        return static_cast<Argument &&>(argument);
    }
};

template <class Argument>
using passed = std::conditional_t<may_refer<Argument>, redirected<Argument>, untouched<Argument>>;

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
#define COALESCE_METHOD_CALL(name, arguments)                                                      \
    typename drop_in::first_of<coalesce_value, Coalesce_Arguments...>::type &coalesce_object =     \
        coalesce_copy.value();                                                                     \
    return drop_in::outcome<COALESCE_METHOD_RESULT(name), coalesce_value>::of(                     \
        coalesce_copy, (coalesce_object.name(arguments...), drop_in::catcher{}))
#define COALESCE_OFFSET                                                                            \
    drop_in::offset_in<Coalesce_Arguments>(coalesce_original, coalesce_arguments)

// A copy that an argument may refer into cannot lie in registers, so that rare case has its own.
#define COALESCE_METHOD_OVERLOAD(where, name, condition, passing, qualifiers, is_checked)          \
    template <class... Coalesce_Arguments, drop_in::only_if<condition> = 0>                        \
    where auto name(Coalesce_Arguments passing... coalesce_arguments) qualifiers->                 \
        typename drop_in::outcome<COALESCE_METHOD_RESULT(name), coalesce_value>::type {            \
        const coalesce_self &coalesce_original =                                                   \
            const_cast<const coalesce_self &>(static_cast<qualifiers coalesce_self &>(*this));     \
        if constexpr ((drop_in::may_refer<Coalesce_Arguments> || ...))                             \
            if (((COALESCE_OFFSET != drop_in::elsewhere) || ...)) {                                \
                drop_in::working_copy<coalesce_self, coalesce_value> coalesce_copy(                \
                    coalesce_original);                                                            \
                COALESCE_METHOD_CALL(name,                                                         \
                                     drop_in::passed<Coalesce_Arguments>{coalesce_arguments}.get(  \
                                         coalesce_copy, COALESCE_OFFSET));                         \
            }                                                                                      \
        drop_in::working_copy<coalesce_self, coalesce_value> coalesce_copy(coalesce_original);     \
        drop_in::escape_check<(is_checked) && !std::is_const_v<coalesce_value>> coalesce_check(    \
            coalesce_copy.watcher);                                                                \
        COALESCE_METHOD_CALL(name, static_cast<Coalesce_Arguments &&>(coalesce_arguments));        \
    }

// Where both would do, `volatile` makes the second the worse match.
#define COALESCE_PROXY_METHOD(where, name, may_write)                                              \
    COALESCE_METHOD_OVERLOAD(                                                                      \
        where, name,                                                                               \
        !drop_in::are_numbers<                                                                     \
            typename drop_in::unless_writable<Coalesce_Arguments>::type...>::value,                \
        &&, const, may_write)                                                                      \
    COALESCE_METHOD_OVERLOAD(where, name, drop_in::are_numbers<Coalesce_Arguments...>::value, ,    \
                             const volatile, may_write)

} // namespace coalesce::drop_in
