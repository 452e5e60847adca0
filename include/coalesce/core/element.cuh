// What p[i] is, beyond its members: in a layout that keeps the struct whole, and in any other.
#ifndef COALESCE_V2_ELEMENT_CUH
#define COALESCE_V2_ELEMENT_CUH

#include <tuple>

#include "coalesce/core/proxy.cuh"

namespace coalesce {
namespace v2 {

template <class Q>
using element = drop_in::element<Q>;

template <class Q, class Record>
struct named_address;

COALESCE_BEGIN_ANY_CALL

// p[i] where the struct is whole: the record itself. It warns of the copies that, in a layout with
// proxies, would go on referring to the array.
template <class T>
struct coalesce_checked : T {
    COALESCE_WARN("in another layout this would not copy the record, but refer to it: name the "
                  "struct's type in place of auto or a template parameter")
    COALESCE_HOST_DEVICE coalesce_checked(const coalesce_checked &other)
        : T(static_cast<const T &>(other)) {}

    using T::operator=;
    COALESCE_HOST_DEVICE coalesce_checked &operator=(const coalesce_checked &other) {
        return static_cast<T &>(*this) = static_cast<const T &>(other), *this;
    }

    COALESCE_HOST_DEVICE named_address<T, coalesce_checked> operator&() {
        return {coalesce_where(), this};
    }
    COALESCE_HOST_DEVICE named_address<const T, const coalesce_checked> operator&() const {
        return {coalesce_where(), this};
    }

  private:
    COALESCE_HOST_DEVICE place coalesce_where() const {
        return {reinterpret_cast<unsigned char *>(const_cast<coalesce_checked *>(this)), 0, 0};
    }
};

// Nothing can derive from a union or a final class, so p[i] is then the bare record. A union is
// whole in every layout, and a final class is warned of once, by check_derivable.
template <class Q, class T = typename std::remove_const<Q>::type>
using whole_element = like<Q, typename std::conditional<std::is_union<T>::value || __is_final(T), T,
                                                        coalesce_checked<T>>::type> &;

template <class T, only_if<!__is_final(T)> = 0>
void check_derivable();
template <class T, only_if<__is_final(T)> = 0>
COALESCE_WARN("copies of p[i] cannot be checked in a final struct: take `final` away until the "
              "port builds without warnings")
void check_derivable();

// What an algorithm keeps a proxy p[i] in, as Thrust does in its tuples. Unlike p[i], it can be
// copied.
template <class Q>
struct held : element<Q> {
    using coalesce_value = Q;
    COALESCE_HOST_DEVICE held(const element<Q> &record) : element<Q>(record.coalesce_record, 0) {}
    COALESCE_HOST_DEVICE held(const held &other) : element<Q>(other.coalesce_record, 0) {}
    COALESCE_ASSIGNABLE(held)
    COALESCE_HOST_DEVICE named_address<Q, held> operator&() const {
        return {this->coalesce_record, const_cast<held *>(this)};
    }
};

template <class Self, class Q>
COALESCE_HOST_DEVICE void swap_values(const value_proxy<Self, Q> &a,
                                      const value_proxy<Self, Q> &b) {
    const Q first = a.coalesce_get();
    a.coalesce_set(b.coalesce_get());
    b.coalesce_set(first);
}

template <class T>
COALESCE_HOST_DEVICE void swap(coalesce_checked<T> &a, coalesce_checked<T> &b) {
    const T first = a;
    a = b;
    static_cast<T &>(b) = first;
}

// Each has to be a better match than a library's swap(T &, T &), which would copy the proxy.
template <class A, only_if<is_value_proxy<A>::value> = 0>
COALESCE_HOST_DEVICE void swap(const A &a, const A &b) {
    swap_values(a, b);
}

template <class Q>
COALESCE_HOST_DEVICE void swap(held<Q> &a, held<Q> &b) {
    swap_values(a, b);
}

// What a structured binding by value makes of a member. An array cannot be returned bare.
template <class Member>
struct copied {
    using type = typename std::remove_const<Member>::type;
    static COALESCE_HOST_DEVICE type of(const Member &member) { return member; }
};

template <class Item, size_t Count>
struct copied<Item[Count]> {
    using items = Item[Count];
    struct type {
        items coalesce_items;
        COALESCE_HOST_DEVICE operator items &() { return coalesce_items; }
    };
    static COALESCE_HOST_DEVICE type of(const items &member) {
        type copy;
        memcpy(static_cast<void *>(&copy), member, sizeof copy);
        return copy;
    }
};

template <size_t I, class Element>
using binding =
    decltype(std::declval<Element &>().coalesce_bind(std::integral_constant<size_t, I>()));

template <size_t I, class Element>
COALESCE_HOST_DEVICE binding<I, typename std::remove_reference<Element>::type>
get(Element &&record) {
    return record.coalesce_bind(std::integral_constant<size_t, I>());
}

COALESCE_END_ANY_CALL

} // namespace v2
} // namespace coalesce

// So that std::swap(p[i], p[j]) keeps working.
namespace std { // NOLINT(bugprone-std-namespace-modification)
using coalesce::v2::swap;
}

#endif
