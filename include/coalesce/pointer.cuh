// coalesce::ptr<T> in place of T *, ref<T> in place of T &, and array<T>, in any layout.
//
// The header that coalesce-advise --emit writes for a struct holds a copy of this one and of core/,
// and needs nothing else. So all that is C++11, and its names carry a version: once released it
// changes only under the next one.
#ifndef COALESCE_V2_POINTER_CUH
#define COALESCE_V2_POINTER_CUH

#include "coalesce/core/array.cuh"

// clang-format off
#define COALESCE_SPECIALISE(name, Q, Base)                                                         \
    template <> class name<Q> : public v2::Base<Q> { public: using v2::Base<Q>::Base; };

// In namespace coalesce, after drop_in::layout_of<T>.
#ifdef __CUDACC__
#define COALESCE_DEFINE_POINTER(T)                                                                 \
    COALESCE_SPECIALISE(ptr, T, basic_ptr) COALESCE_SPECIALISE(ptr, const T, basic_ptr)            \
    COALESCE_SPECIALISE(array, T, basic_array)
#else
#define COALESCE_DEFINE_POINTER(T)                                                                 \
    COALESCE_SPECIALISE(ptr, T, basic_ptr) COALESCE_SPECIALISE(ptr, const T, basic_ptr)
#endif

// What the proxy for a whole record has, beyond those for its members.
#define COALESCE_ELEMENT(Element, Pointee)                                                         \
    using coalesce_pointee = Pointee<Coalesce_Q>;                                                  \
    template <class Coalesce_O, v2::only_if<std::is_same<const Coalesce_O, Coalesce_Q>::value &&   \
                                            !std::is_const<Coalesce_O>::value> = 0>                \
    COALESCE_HOST_DEVICE Element(const Element<Coalesce_O> &coalesce_other)                        \
        : Element(coalesce_other.coalesce_record, 0) {}                                            \
    COALESCE_HOST_DEVICE coalesce::ptr<Coalesce_Q> operator&() const && {                          \
        return coalesce::ptr<Coalesce_Q>(this->coalesce_record);                                   \
    }                                                                                              \
    COALESCE_HOST_DEVICE v2::named_address<Coalesce_Q, Element> operator&() const & {              \
        return {this->coalesce_record, const_cast<Element *>(this)};                               \
    }

// A structured binding by value has an element that is not const, and gets copies.
#define COALESCE_BINDING(number, Member, name)                                                     \
    COALESCE_HOST_DEVICE auto coalesce_bind(std::integral_constant<size_t, number>) const          \
        -> decltype((name)) { return name; }                                                       \
    template <class Coalesce_M = Member>                                                           \
    COALESCE_HOST_DEVICE auto coalesce_bind(std::integral_constant<size_t, number>)                \
        -> typename v2::copied<Coalesce_M>::type {                                                 \
        return v2::copied<Coalesce_M>::of(this->coalesce_get().name);                              \
    }
#define COALESCE_DEFINE_BINDINGS(Element, count)                                                   \
    namespace std {                                                                                \
    template <class Q> struct tuple_size<coalesce::v2::Element<Q>> : integral_constant<size_t, count> {}; \
    template <size_t I, class Q> struct tuple_element<I, coalesce::v2::Element<Q>> {               \
        using type = coalesce::v2::binding<I, coalesce::v2::Element<Q>>; };                        \
    template <size_t I, class Q> struct tuple_element<I, const coalesce::v2::Element<Q>> {         \
        using type = coalesce::v2::binding<I, const coalesce::v2::Element<Q>>; };                  \
    }

#define COALESCE_NOT_ATOMIC COALESCE_WARN("this method has an atomic, and would run on a copy of the record: do the atomic on p[i].member")
#define COALESCE_SHORT_LIVED COALESCE_WARN("this member is split, so a reference to p->member would dangle: write p[0].member")
#ifdef __NVCC__
#define COALESCE_QUIET_NVCC(what) _Pragma(#what)
#else
#define COALESCE_QUIET_NVCC(what)
#endif
#define COALESCE_BEGIN_QUIET COALESCE_QUIET_NVCC(nv_diagnostic push) COALESCE_QUIET_NVCC(nv_diag_suppress 1215) \
    COALESCE_QUIET_NVCC(nv_diag_suppress 1444) _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")
#define COALESCE_END_QUIET _Pragma("GCC diagnostic pop") COALESCE_QUIET_NVCC(nv_diagnostic pop)
// clang-format on

#endif
