// What p[i] is, beyond its members: in a layout that keeps the struct whole, and in any other.
#pragma once

#include <tuple>

#include "coalesce/pointer/proxy.cuh"

namespace coalesce::drop_in {

template <class Record, class Named>
struct named_address;

COALESCE_BEGIN_ANY_CALL

// p[i] where the struct is whole: the record itself. It refuses the copies that, in a layout with
// proxies, would go on referring to the array.
template <class T>
struct coalesce_checked : T {
    COALESCE_HOST_DEVICE coalesce_checked(const coalesce_checked &other)
        : T(static_cast<const T &>(other)) {
        static_assert(sizeof(T) == 0,
                      "In another layout this would not copy the record, but refer to it. Name the "
                      "struct's type in place of auto or a template parameter.");
    }

    using T::operator=;
    COALESCE_HOST_DEVICE coalesce_checked &operator=(const coalesce_checked &other) {
        static_cast<T &>(*this) = static_cast<const T &>(other);
        return *this;
    }

    COALESCE_HOST_DEVICE named_address<T, coalesce_checked> operator&() {
        return {coalesce_where(), this};
    }
    COALESCE_HOST_DEVICE named_address<const T, const coalesce_checked> operator&() const {
        return {coalesce_where(), this};
    }

  private:
    COALESCE_HOST_DEVICE cursor coalesce_where() const {
        return {reinterpret_cast<unsigned char *>(const_cast<coalesce_checked *>(this)), 0, 0};
    }
};

// Nothing can derive from a union or a final class, so p[i] is then the bare record. A union is
// whole in every layout, and a final class is warned of once, by check_derivable.
template <class Record, class T = std::remove_const_t<Record>>
using whole_element =
    like<Record,
         std::conditional_t<std::is_union_v<T> || std::is_final_v<T>, T, coalesce_checked<T>>> &;

template <class T, only_if<!std::is_final_v<T>> = 0>
void check_derivable();
template <class T, only_if<std::is_final_v<T>> = 0>
COALESCE_WARN("copies of p[i] cannot be checked in a final struct: take `final` away until the "
              "port builds without warnings")
void check_derivable();

// What an algorithm keeps a proxy p[i] in, as Thrust does in its tuples. Unlike p[i], it can be
// copied.
template <class Record>
struct held : element<Record> {
    using coalesce_value = Record;
    COALESCE_HOST_DEVICE held(const element<Record> &record)
        : element<Record>(record.coalesce_record, 0) {}
    COALESCE_HOST_DEVICE held(const held &other) : element<Record>(other.coalesce_record, 0) {}
    COALESCE_ASSIGNABLE(held)
    COALESCE_HOST_DEVICE named_address<Record, held> operator&() const {
        return {this->coalesce_record, const_cast<held *>(this)};
    }
};

template <class Self, class Record>
COALESCE_HOST_DEVICE void swap_values(const value_proxy<Self, Record> &a,
                                      const value_proxy<Self, Record> &b) {
    const Record first = a.coalesce_get();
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
template <class Proxy, only_if<is_value_proxy<Proxy>::value> = 0>
COALESCE_HOST_DEVICE void swap(const Proxy &a, const Proxy &b) {
    swap_values(a, b);
}

template <class Record>
COALESCE_HOST_DEVICE void swap(held<Record> &a, held<Record> &b) {
    swap_values(a, b);
}

// What a structured binding by value makes of a member. An array cannot be returned bare.
template <class Member>
struct copied {
    using type = std::remove_const_t<Member>;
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

template <size_t Number, class Element>
using binding =
    decltype(std::declval<Element &>().coalesce_bind(std::integral_constant<size_t, Number>()));

template <size_t Number, class Element>
COALESCE_HOST_DEVICE binding<Number, std::remove_reference_t<Element>> get(Element &&record) {
    return record.coalesce_bind(std::integral_constant<size_t, Number>());
}

COALESCE_END_ANY_CALL

} // namespace coalesce::drop_in

// So that std::swap(p[i], p[j]) keeps working.
namespace std { // NOLINT(bugprone-std-namespace-modification)
using coalesce::drop_in::swap;
}
