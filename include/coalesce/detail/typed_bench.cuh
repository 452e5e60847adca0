// The calls of <coalesce/bench.h> with types in place of casts and codes. Include that header.
#pragma once

#include <type_traits>

struct __half;        // NOLINT(bugprone-reserved-identifier)
struct __nv_bfloat16; // NOLINT(bugprone-reserved-identifier)

namespace coalesce::detail {

template <class Number>
constexpr coalesce_type code_of() {
    if constexpr (std::is_same_v<Number, float>) {
        return COALESCE_FLOAT;
    } else if constexpr (std::is_same_v<Number, double>) {
        return COALESCE_DOUBLE;
    } else if constexpr (std::is_same_v<Number, __half>) {
        return COALESCE_HALF;
    } else if constexpr (std::is_same_v<Number, __nv_bfloat16>) {
        return COALESCE_BFLOAT16;
    } else {
        static_assert(std::is_integral_v<Number> || std::is_enum_v<Number>,
                      "Say which numbers the struct is made of, as in coalesce_input<body, float> "
                      "and coalesce_output<float>, or name one member.");
        const int narrowest = std::is_signed_v<Number> ? COALESCE_INT8 : COALESCE_UINT8;
        return static_cast<coalesce_type>(narrowest + __builtin_ctz(sizeof(Number)));
    }
}

template <class Record, class Number>
constexpr size_t numbers_in() {
    static_assert(sizeof(Record) % sizeof(Number) == 0, "The struct is not made of such numbers.");
    return sizeof(Record) / sizeof(Number);
}

// This never reads the record, which is in device memory.
template <class Record, class Member>
Member *address_of(const Record *record, Member Record::*member) {
    return const_cast<Member *>(&(record->*member));
}

} // namespace coalesce::detail

// coalesce_input<float>(t, n), or for a struct that has only floats coalesce_input<body, float>.
template <class Record, class Number = Record>
Record *coalesce_input(coalesce_trial *trial, size_t count) {
    static_assert(!std::is_same_v<Number, bool>, "Random bits are no bools: compare an input.");
    const size_t numbers = count * coalesce::detail::numbers_in<Record, Number>();
    return static_cast<Record *>(
        coalesce_input(trial, numbers, coalesce::detail::code_of<Number>()));
}

template <class Record>
Record *coalesce_array(coalesce_trial *trial, size_t count) {
    if constexpr (std::is_arithmetic_v<Record>)
        return static_cast<Record *>(
            coalesce_array(trial, count, coalesce::detail::code_of<Record>()));
    else
        return static_cast<Record *>(coalesce_array(trial, count * sizeof(Record), COALESCE_BYTE));
}

template <class Number>
void coalesce_fill(coalesce_trial *trial, Number *first, size_t count) {
    coalesce_fill(trial, first, count, coalesce::detail::code_of<Number>(), sizeof(Number));
}

// coalesce_fill(t, bodies, n, &body::mass) fills one member of each struct.
template <class Record, class Number>
void coalesce_fill(coalesce_trial *trial, Record *records, size_t count, Number Record::*member) {
    coalesce_fill(trial, coalesce::detail::address_of(records, member), count,
                  coalesce::detail::code_of<Number>(), sizeof(Record));
}

// coalesce_output(t, x, n), or for a struct that has only floats coalesce_output<float>.
template <class Given = void, class Record>
void coalesce_output(coalesce_trial *trial, const Record *first, size_t count) {
    using Number = std::conditional_t<std::is_void_v<Given>, Record, Given>;
    const size_t numbers = count * coalesce::detail::numbers_in<Record, Number>();
    coalesce_output(trial, first, numbers, coalesce::detail::code_of<Number>());
}

// coalesce_output(t, bodies, n, &body::mass) compares one member of each struct.
template <class Record, class Number>
void coalesce_output(coalesce_trial *trial, const Record *records, size_t count,
                     Number Record::*member) {
    coalesce_strided_output(trial, coalesce::detail::address_of(records, member), count,
                            coalesce::detail::code_of<Number>(), sizeof(Record));
}
