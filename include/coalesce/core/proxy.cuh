// A proxy for a value that lies in pieces: it converts to one, is assigned one, and runs its
// methods.
#ifndef COALESCE_V2_PROXY_CUH
#define COALESCE_V2_PROXY_CUH

#include "coalesce/core/bit_fields.h"
#include "coalesce/core/methods.cuh"

namespace coalesce {
namespace v2 {

struct any_value_proxy : proxy {
    COALESCE_HOST_DEVICE any_value_proxy(place record, unsigned offset) : proxy(record, offset) {}
};

template <class A>
using is_value_proxy = std::is_base_of<any_value_proxy, A>;

template <class A, class = typename std::enable_if<!is_value_proxy<A>::value>::type>
COALESCE_HOST_DEVICE const A &plain(const A &value) {
    return value;
}

template <class A,
          class Value = typename std::enable_if<is_value_proxy<A>::value, A>::type::coalesce_value>
COALESCE_HOST_DEVICE typename std::remove_const<Value>::type plain(const A &value) {
    return value.coalesce_get();
}

COALESCE_BEGIN_ANY_CALL

template <class Self, class Q>
struct value_proxy : any_value_proxy {
    using coalesce_self = Self;
    using coalesce_value = Q;
    using coalesce_plain = typename std::remove_const<Q>::type;

    COALESCE_HOST_DEVICE value_proxy(place record, unsigned offset)
        : any_value_proxy(record, offset) {}

    COALESCE_HOST_DEVICE void coalesce_read(unsigned char *value) const {
        self().coalesce_each(reading{coalesce_record, value});
    }
    COALESCE_HOST_DEVICE void coalesce_write(const unsigned char *value,
                                             const unsigned char *before) const {
        self().coalesce_each(writing{coalesce_record, value, before});
    }

    COALESCE_HOST_DEVICE coalesce_plain coalesce_get() const {
        return working_copy<Self, const Q>(self()).value();
    }
    COALESCE_HOST_DEVICE operator coalesce_plain() const { return coalesce_get(); }

    COALESCE_HOST_DEVICE const Self &coalesce_set(const coalesce_plain &value) const {
        if (!std::is_trivially_destructible<Q>::value)
            working_copy<Self, Q>(self()).value() = value;
        else
            self().coalesce_write(
                reinterpret_cast<const unsigned char *>(__builtin_addressof(value)), nullptr);
        return self();
    }

#define COALESCE_COMPOUND_WITH(op, is_number, Operand)                                             \
    template <class A, only_if<are_numbers<A>::value == (is_number)> = 0>                          \
    COALESCE_HOST_DEVICE const Self &operator op(Operand other) const {                            \
        const auto &operand = plain(other);                                                        \
        working_copy<Self, Q>(self()).value() op operand;                                          \
        return self();                                                                             \
    }
#define COALESCE_COMPOUND(op)                                                                      \
    COALESCE_COMPOUND_WITH(op, true, A) COALESCE_COMPOUND_WITH(op, false, const A &)
    // clang-format off
    COALESCE_COMPOUND(+=) COALESCE_COMPOUND(-=) COALESCE_COMPOUND(*=) COALESCE_COMPOUND(/=)
    COALESCE_COMPOUND(%=) COALESCE_COMPOUND(&=) COALESCE_COMPOUND(|=) COALESCE_COMPOUND(^=)
    COALESCE_COMPOUND(<<=) COALESCE_COMPOUND(>>=)
#undef COALESCE_COMPOUND
#undef COALESCE_COMPOUND_WITH

    COALESCE_HOST_DEVICE const Self &operator++() const {
        return ++working_copy<Self, Q>(self()).value(), self();
    }
    // clang-format on
    COALESCE_HOST_DEVICE const Self &operator--() const {
        return --working_copy<Self, Q>(self()).value(), self();
    }
    COALESCE_HOST_DEVICE coalesce_plain operator++(int) const {
        return working_copy<Self, Q>(self()).value()++;
    }
    COALESCE_HOST_DEVICE coalesce_plain operator--(int) const {
        return working_copy<Self, Q>(self()).value()--;
    }

    COALESCE_PROXY_METHOD(COALESCE_HOST_DEVICE, operator(), -1)

    template <class A>
    COALESCE_HOST_DEVICE auto operator[](A k) const ->
        typename outcome<decltype(std::declval<typename first_of<Q, A>::type &>()[k]), Q>::type {
        working_copy<Self, Q> copy(self());
        typename first_of<Q, A>::type &value = copy.value();
        return outcome<decltype(value[k]), Q>::of(copy, value[k]);
    }

    void operator&() const = delete;

  private:
    COALESCE_HOST_DEVICE const Self &self() const {
        return static_cast<const Self &>(*this);
    }
};

// A class of `Record` whose data runs from `Low` to `End`. In an array of them the last ends at
// `High`.
template <class Self, class Q, class Record, unsigned Low, unsigned End, unsigned High>
struct class_proxy : value_proxy<Self, Q> {
    COALESCE_HOST_DEVICE class_proxy(place record, unsigned offset)
        : value_proxy<Self, Q>(record, offset) {}

    template <class F>
    COALESCE_HOST_DEVICE void coalesce_each(const F &mover) const {
        layout_of<Record>::each_scalar(Low, End, High, this->coalesce_offset, mover);
    }
    COALESCE_HOST_DEVICE void *coalesce_address(unsigned byte) const {
        return address(this->coalesce_record,
                       layout_of<Record>::locate(Low, High, this->coalesce_offset + byte));
    }
};

// What each proxy has to declare for itself.
#define COALESCE_ASSIGNABLE(Self)                                                                  \
    COALESCE_HOST_DEVICE const Self &operator=(                                                    \
        const typename std::remove_const<coalesce_value>::type &coalesce_new) const {              \
        return this->coalesce_set(coalesce_new), *this;                                            \
    }                                                                                              \
    COALESCE_HOST_DEVICE const Self &operator=(const Self &coalesce_new) const {                   \
        return this->coalesce_set(coalesce_new.coalesce_get()), *this;                             \
    }

// An operator that is a template, as GLM's are, would not convert a proxy by itself.
#define COALESCE_BINARY_OF(op, condition, Left, Right)                                             \
    template <class A, class B, only_if<(condition)> = 0,                                          \
              class R = decltype(plain(std::declval<A>()) op plain(std::declval<B>())),            \
              only_if<is_self_contained<R, R *>::value && !std::is_reference<R>::value> = 0>       \
    COALESCE_HOST_DEVICE R operator op(Left a, Right b) {                                          \
        return plain(a) op plain(b);                                                               \
    }
#define COALESCE_BINARY(op)                                                                        \
    COALESCE_BINARY_OF(op, is_value_proxy<A>::value &&are_numbers<B>::value, const A &, B)         \
    COALESCE_BINARY_OF(op, are_numbers<A>::value &&is_value_proxy<B>::value, A, const B &)         \
    COALESCE_BINARY_OF(op,                                                                         \
                       (is_value_proxy<A>::value || is_value_proxy<B>::value) &&                   \
                           !are_numbers<A>::value && !are_numbers<B>::value,                       \
                       const A &, const B &)
// A constant is none in here, so a comparison that is quiet on a struct would draw this warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
// clang-format off
COALESCE_BINARY(+) COALESCE_BINARY(-) COALESCE_BINARY(*) COALESCE_BINARY(/)
COALESCE_BINARY(==) COALESCE_BINARY(!=) COALESCE_BINARY(<) COALESCE_BINARY(>)
#pragma GCC diagnostic pop
#undef COALESCE_BINARY
#undef COALESCE_BINARY_OF

template <class A, only_if<is_value_proxy<A>::value> = 0,
          class R = decltype(-plain(std::declval<A>()))>
COALESCE_HOST_DEVICE typename std::enable_if<is_self_contained<R, R *>::value, R>::type
operator-(const A &a) {
    return -plain(a);
}
// clang-format on

COALESCE_END_ANY_CALL

// A member in one piece that a reference cannot bind to, as it is not aligned.
template <class Q, class Member, unsigned Low, unsigned High>
struct unaligned : value_proxy<unaligned<Q, Member, Low, High>, like<Q, Member>> {
    using coalesce_value = like<Q, Member>;
    COALESCE_HOST_DEVICE unaligned(place record, unsigned offset)
        : value_proxy<unaligned, coalesce_value>(record, offset) {}
    COALESCE_ASSIGNABLE(unaligned)

    COALESCE_HOST_DEVICE void *coalesce_address(unsigned offset) const {
        return &whole<typename std::remove_const<Q>::type, unsigned char, Low, High>::at(
                   this->coalesce_record, this->coalesce_offset) +
               offset;
    }
    COALESCE_HOST_DEVICE void coalesce_read(unsigned char *value) const {
        memcpy(value, coalesce_address(0), sizeof(Member));
    }
    COALESCE_HOST_DEVICE void coalesce_write(const unsigned char *value,
                                             const unsigned char *) const {
        memcpy(coalesce_address(0), value, sizeof(Member));
    }
};

// As in C++, a narrow one is read as an int.
template <class Member, unsigned Count>
using promoted =
    typename std::conditional<(std::is_integral<Member>::value &&
                               !std::is_same<const Member, const bool>::value && Count < 32),
                              int, Member>::type;

template <class Member, bool = std::is_enum<Member>::value>
struct has_sign : std::is_signed<Member> {};
template <class Member>
struct has_sign<Member, true> : std::is_signed<typename std::underlying_type<Member>::type> {};

template <class Q, class Member, unsigned Low, unsigned High, unsigned First, unsigned Count>
struct bit_field
    : value_proxy<bit_field<Q, Member, Low, High, First, Count>, like<Q, promoted<Member, Count>>> {
    using coalesce_value = like<Q, promoted<Member, Count>>;
    COALESCE_HOST_DEVICE bit_field(place record, unsigned offset)
        : value_proxy<bit_field, coalesce_value>(record, offset) {}
    COALESCE_ASSIGNABLE(bit_field)

    COALESCE_HOST_DEVICE unsigned char *coalesce_address(unsigned) const {
        return address(this->coalesce_record,
                       layout_of<Q>::locate(Low, High, this->coalesce_offset));
    }
    COALESCE_HOST_DEVICE void coalesce_read(unsigned char *value) const {
        const long long bits =
            coalesce_v2_read_bits(coalesce_address(0), First, Count, has_sign<Member>::value);
        memcpy(value, &bits, sizeof(coalesce_value));
    }
    COALESCE_HOST_DEVICE void coalesce_write(const unsigned char *value,
                                             const unsigned char *) const {
        unsigned long long bits = 0;
        memcpy(&bits, value, sizeof(coalesce_value));
        coalesce_v2_write_bits(coalesce_address(0), First, Count, bits);
    }
};

} // namespace v2
} // namespace coalesce

#endif
