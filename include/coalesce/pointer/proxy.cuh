// A proxy for a value that lies in pieces: it converts to one, is assigned one, and runs its
// methods.
#pragma once

#include "coalesce/detail/known_types.cuh"
#include "coalesce/pointer/accessors.h"
#include "coalesce/pointer/methods.cuh"

namespace coalesce::drop_in {

template <class Argument, class = std::enable_if_t<!is_value_proxy<Argument>::value>>
COALESCE_HOST_DEVICE const Argument &plain(const Argument &value) {
    return value;
}

template <class Argument, class Held = typename std::enable_if_t<is_value_proxy<Argument>::value,
                                                                 Argument>::coalesce_value>
COALESCE_HOST_DEVICE std::remove_const_t<Held> plain(const Argument &value) {
    return value.coalesce_get();
}

// A class with a const member has no assignment, and is stored as a new record is.
template <class Value>
constexpr bool is_assigned_as_bytes =
    std::is_trivially_copy_assignable_v<Value> || !std::is_copy_assignable_v<Value> ||
    detail::is_linear_algebra<Value>;

COALESCE_BEGIN_ANY_CALL

template <class Self, class Value>
struct value_proxy : any_value_proxy {
    using coalesce_self = Self;
    using coalesce_proxy = Self;
    using coalesce_value = Value;
    using coalesce_plain = std::remove_const_t<Value>;

    COALESCE_HOST_DEVICE value_proxy(cursor record, unsigned offset)
        : any_value_proxy(record, offset) {}

    static constexpr bool coalesce_has_bytes = true;
    COALESCE_HOST_DEVICE unsigned coalesce_find(const volatile void *) const { return elsewhere; }

    COALESCE_HOST_DEVICE void coalesce_read(unsigned char *value) const {
        self().coalesce_each(reading{coalesce_record, value});
    }
    COALESCE_HOST_DEVICE void coalesce_write(const unsigned char *value,
                                             const unsigned char *before) const {
        self().coalesce_each(writing{coalesce_record, value, before});
    }

    COALESCE_HOST_DEVICE coalesce_plain coalesce_get() const {
        return working_copy<Self, const Value, false>(self()).value();
    }
    COALESCE_HOST_DEVICE operator coalesce_plain() const { return coalesce_get(); }

    COALESCE_HOST_DEVICE const Self &coalesce_set(const coalesce_plain &value) const {
        if constexpr (!is_assigned_as_bytes<coalesce_plain>)
            working_copy<Self, Value>(self()).value() = value;
        else
            self().coalesce_write(
                reinterpret_cast<const unsigned char *>(__builtin_addressof(value)), nullptr);
        return self();
    }

#define COALESCE_COMPOUND_WITH(op, is_number, Operand)                                             \
    template <class Argument, only_if<are_numbers<Argument>::value == (is_number)> = 0>            \
    COALESCE_HOST_DEVICE const Self &operator op(Operand other) const {                            \
        const auto &operand = plain(other);                                                        \
        working_copy<Self, Value>(self()).value() op operand;                                      \
        return self();                                                                             \
    }
#define COALESCE_COMPOUND(op)                                                                      \
    COALESCE_COMPOUND_WITH(op, true, Argument) COALESCE_COMPOUND_WITH(op, false, const Argument &)
    // clang-format off
    COALESCE_COMPOUND(+=) COALESCE_COMPOUND(-=) COALESCE_COMPOUND(*=) COALESCE_COMPOUND(/=)
    COALESCE_COMPOUND(%=) COALESCE_COMPOUND(&=) COALESCE_COMPOUND(|=) COALESCE_COMPOUND(^=)
    COALESCE_COMPOUND(<<=) COALESCE_COMPOUND(>>=)
#undef COALESCE_COMPOUND
#undef COALESCE_COMPOUND_WITH

    COALESCE_HOST_DEVICE const Self &operator++() const {
        ++working_copy<Self, Value>(self()).value();
        return self();
    }
    // clang-format on
    COALESCE_HOST_DEVICE const Self &operator--() const {
        --working_copy<Self, Value>(self()).value();
        return self();
    }
    COALESCE_HOST_DEVICE coalesce_plain operator++(int) const {
        return working_copy<Self, Value>(self()).value()++;
    }
    COALESCE_HOST_DEVICE coalesce_plain operator--(int) const {
        return working_copy<Self, Value>(self()).value()--;
    }

    COALESCE_PROXY_METHOD(COALESCE_HOST_DEVICE, operator(), false)

    template <class Argument>
    COALESCE_HOST_DEVICE auto operator[](Argument k) const ->
        typename outcome<decltype(std::declval<typename first_of<Value, Argument>::type &>()[k]),
                         Value>::type {
        working_copy<Self, Value> copy(self());
        typename first_of<Value, Argument>::type &value = copy.value();
        return outcome<decltype(value[k]), Value>::of(copy, value[k]);
    }

    void operator&() const = delete;

  private:
    COALESCE_HOST_DEVICE const Self &self() const {
        return static_cast<const Self &>(*this);
    }
};

// A class of `Owner` whose data runs from `Low` to `End`. In an array of them the last ends at
// `High`.
template <class Self, class Value, class Owner, unsigned Low, unsigned End, unsigned High>
struct class_proxy : value_proxy<Self, Value> {
    COALESCE_HOST_DEVICE class_proxy(cursor record, unsigned offset)
        : value_proxy<Self, Value>(record, offset) {}

    template <class Mover>
    COALESCE_HOST_DEVICE void coalesce_each(const Mover &mover) const {
        layout_of<Owner>::template each_scalar<extent<Low, End, High>>(this->coalesce_offset,
                                                                       mover);
    }
    COALESCE_HOST_DEVICE void *coalesce_address(unsigned byte) const {
        return address(this->coalesce_record,
                       layout_of<Owner>::template locate<Low, High>(this->coalesce_offset + byte));
    }
    COALESCE_HOST_DEVICE unsigned coalesce_find(const volatile void *target) const {
#ifdef __CUDA_ARCH__
        // Using the address of a variable would take it out of its register.
        if (__isLocal(const_cast<const void *>(target)))
            return elsewhere;
#endif
        const cursor record = this->coalesce_record;
        const size_t at = reinterpret_cast<size_t>(target);
        unsigned found = elsewhere;
        if (at - reinterpret_cast<size_t>(record.memory) <
            record.capacity() * layout_of<Owner>::record_bytes)
            coalesce_each(finding{record, at, &found});
        return found;
    }
};

// What each proxy has to declare for itself.
#define COALESCE_ASSIGNABLE(Self)                                                                  \
    COALESCE_HOST_DEVICE const Self &operator=(                                                    \
        const std::remove_const_t<coalesce_value> &coalesce_new) const {                           \
        this->coalesce_set(coalesce_new);                                                          \
        return *this;                                                                              \
    }                                                                                              \
    COALESCE_HOST_DEVICE const Self &operator=(const Self &coalesce_new) const {                   \
        this->coalesce_set(coalesce_new.coalesce_get());                                           \
        return *this;                                                                              \
    }

// An operator that is a template, as GLM's are, would not convert a proxy by itself.
#define COALESCE_BINARY_OF(op, condition, Left, Right)                                             \
    template <                                                                                     \
        class Argument, class Other, only_if<(condition)> = 0,                                     \
        class Result = decltype(plain(std::declval<Argument>()) op plain(std::declval<Other>())),  \
        only_if<is_self_contained<Result, Result *>::value && !std::is_reference_v<Result>> = 0>   \
    COALESCE_HOST_DEVICE Result operator op(Left a, Right b) {                                     \
        return plain(a) op plain(b);                                                               \
    }
#define COALESCE_BINARY(op)                                                                        \
    COALESCE_BINARY_OF(op, is_value_proxy<Argument>::value &&are_numbers<Other>::value,            \
                       const Argument &, Other)                                                    \
    COALESCE_BINARY_OF(op, are_numbers<Argument>::value &&is_value_proxy<Other>::value, Argument,  \
                       const Other &)                                                              \
    COALESCE_BINARY_OF(op,                                                                         \
                       (is_value_proxy<Argument>::value || is_value_proxy<Other>::value) &&        \
                           !are_numbers<Argument>::value && !are_numbers<Other>::value,            \
                       const Argument &, const Other &)
// A constant is a variable in here, so a comparison that is quiet on a struct would draw this
// warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
// clang-format off
COALESCE_BINARY(+) COALESCE_BINARY(-) COALESCE_BINARY(*) COALESCE_BINARY(/)
COALESCE_BINARY(==) COALESCE_BINARY(!=) COALESCE_BINARY(<) COALESCE_BINARY(>)
#pragma GCC diagnostic pop
#undef COALESCE_BINARY
#undef COALESCE_BINARY_OF

template <class Argument, only_if<is_value_proxy<Argument>::value> = 0,
          class Result = decltype(-plain(std::declval<Argument>()))>
COALESCE_HOST_DEVICE std::enable_if_t<is_self_contained<Result, Result *>::value, Result>
operator-(const Argument &a) {
    return -plain(a);
}
// clang-format on

COALESCE_END_ANY_CALL

// A member in one piece that a reference cannot bind to, as it is not aligned.
template <class Record, class Member, unsigned Low, unsigned High>
struct unaligned : value_proxy<unaligned<Record, Member, Low, High>, like<Record, Member>> {
    using coalesce_value = like<Record, Member>;
    COALESCE_HOST_DEVICE unaligned(cursor record, unsigned offset)
        : value_proxy<unaligned, coalesce_value>(record, offset) {}
    COALESCE_ASSIGNABLE(unaligned)

    COALESCE_HOST_DEVICE void *coalesce_address(unsigned offset) const {
        return &whole<std::remove_const_t<Record>, unsigned char, Low, High>::at(
                   this->coalesce_record, this->coalesce_offset) +
               offset;
    }
    COALESCE_HOST_DEVICE void coalesce_read(unsigned char *value) const {
        memcpy(value, coalesce_address(0), sizeof(Member));
    }
    COALESCE_HOST_DEVICE void coalesce_write(const unsigned char *value,
                                             const unsigned char *before) const {
        bool is_changed = !before;
        for (size_t k = 0; k < sizeof(Member) && !is_changed; k++)
            is_changed = value[k] != before[k];
        if (is_changed)
            memcpy(coalesce_address(0), value, sizeof(Member));
    }
};

// As in C++, a narrow one is read as an int.
template <class Member, unsigned Count>
using promoted =
    typename std::conditional<(std::is_integral_v<Member> &&
                               !std::is_same_v<const Member, const bool> && Count < 32),
                              int, Member>::type;

template <class Member, bool = std::is_enum_v<Member>>
struct has_sign : std::is_signed<Member> {};
template <class Member>
struct has_sign<Member, true> : std::is_signed<typename std::underlying_type<Member>::type> {};

template <class Record, class Member, unsigned Low, unsigned High, unsigned First, unsigned Count>
struct bit_field : value_proxy<bit_field<Record, Member, Low, High, First, Count>,
                               like<Record, promoted<Member, Count>>> {
    using coalesce_value = like<Record, promoted<Member, Count>>;
    COALESCE_HOST_DEVICE bit_field(cursor record, unsigned offset)
        : value_proxy<bit_field, coalesce_value>(record, offset) {}
    COALESCE_ASSIGNABLE(bit_field)

    static constexpr bool coalesce_has_bytes = false;

    COALESCE_HOST_DEVICE unsigned char *coalesce_address(unsigned) const {
        return address(this->coalesce_record,
                       layout_of<Record>::template locate<Low, High>(this->coalesce_offset));
    }
    COALESCE_HOST_DEVICE void coalesce_read(unsigned char *value) const {
        const long long bits =
            coalesce_read_bits(coalesce_address(0), First, Count, has_sign<Member>::value);
        memcpy(value, &bits, sizeof(coalesce_value));
    }
    COALESCE_HOST_DEVICE void coalesce_write(const unsigned char *value,
                                             const unsigned char *before) const {
        unsigned long long bits = 0;
        unsigned long long earlier_bits = 0;
        memcpy(&bits, value, sizeof(coalesce_value));
        if (before)
            memcpy(&earlier_bits, before, sizeof(coalesce_value));
        if (!before || bits != earlier_bits)
            coalesce_write_bits(coalesce_address(0), First, Count, bits);
    }
};

} // namespace coalesce::drop_in
