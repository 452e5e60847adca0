// coalesce::ptr<T> in place of T *, ref<T> in place of T &, and array<T>, in any layout.
//
// The header that coalesce-advise --emit writes for a struct includes this one, and describes the
// struct with the macros below.
#pragma once

#include "coalesce/pointer/array.cuh"

// clang-format off
#define COALESCE_SPECIALISE(name, Record, Base)                                                         \
    namespace coalesce { \
    template <> class name<Record> : public drop_in::Base<Record> { public: using drop_in::Base<Record>::Base; }; \
    }

// This comes after drop_in::description<T>.
#ifdef __CUDACC__
#define COALESCE_DEFINE_POINTER(T)                                                                 \
    COALESCE_SPECIALISE(ptr, T, basic_ptr) COALESCE_SPECIALISE(ptr, const T, basic_ptr)            \
    COALESCE_SPECIALISE(array, T, basic_array)
#else
#define COALESCE_DEFINE_POINTER(T)                                                                 \
    COALESCE_SPECIALISE(ptr, T, basic_ptr) COALESCE_SPECIALISE(ptr, const T, basic_ptr)
#endif

// The proxy for each class starts with this.
#define COALESCE_PROXY(Self)                                                                       \
    using coalesce_self = Self;                                                                    \
    using coalesce_value = typename Self##_value<Coalesce_Record>::type;                           \
    COALESCE_ASSIGNABLE(Self)

// What the proxy for a whole record has, beyond those for its members.
#define COALESCE_ELEMENT(Element)                                                         \
    template <class Coalesce_Other, drop_in::only_if<std::is_same_v<const Coalesce_Other, Coalesce_Record> &&   \
                                            !std::is_const_v<Coalesce_Other>> = 0>                \
    COALESCE_HOST_DEVICE Element(const Element<Coalesce_Other> &coalesce_other)                        \
        : Element(coalesce_other.coalesce_record, 0) {}                                            \
    COALESCE_HOST_DEVICE coalesce::ptr<Coalesce_Record> operator&() const && {                          \
        return coalesce::ptr<Coalesce_Record>(this->coalesce_record);                                   \
    }                                                                                              \
    COALESCE_HOST_DEVICE drop_in::named_address<Coalesce_Record, Element> operator&() const & {              \
        return {this->coalesce_record, const_cast<Element *>(this)};                               \
    }

// A structured binding by value has an element that is not const, and gets copies.
#define COALESCE_BINDING(number, Member, name)                                                     \
    COALESCE_HOST_DEVICE auto coalesce_bind(std::integral_constant<size_t, number>) const          \
        -> decltype((name)) { return name; }                                                       \
    template <class Coalesce_Member = Member>                                                           \
    COALESCE_HOST_DEVICE auto coalesce_bind(std::integral_constant<size_t, number>)                \
        -> typename drop_in::copied<Coalesce_Member>::type {                                                 \
        return drop_in::copied<Coalesce_Member>::of(this->coalesce_get().name);                              \
    }
#define COALESCE_DEFINE_BINDINGS(Element, count)                                                   \
    namespace std {                                                                                \
    template <class Record> struct tuple_size<coalesce::drop_in::Element<Record>> : integral_constant<size_t, count> {}; \
    template <size_t Number, class Record> struct tuple_element<Number, coalesce::drop_in::Element<Record>> {               \
        using type = coalesce::drop_in::binding<Number, coalesce::drop_in::Element<Record>>; };                        \
    template <size_t Number, class Record> struct tuple_element<Number, const coalesce::drop_in::Element<Record>> {         \
        using type = coalesce::drop_in::binding<Number, const coalesce::drop_in::Element<Record>>; };                  \
    }

// clang-format on
