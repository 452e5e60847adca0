// What both kernels of transpose share: they access global memory in aligned words, whatever the
// alignment of the rows.
#pragma once

#include "coalesce/detail/launch.cuh"

COALESCE_BEGIN(coalesce::detail)

// This divides numbers below 2^31 by a multiplication.
struct divisor {
    unsigned value;
    unsigned shift = 0;
    unsigned inverse;

    explicit divisor(size_t by = 1) : value(static_cast<unsigned>(by)) {
        while (size_t{1} << shift < by)
            shift++;
        inverse = static_cast<unsigned>(((size_t{1} << (31 + shift)) + by - 1) / by);
    }
    COALESCE_DEVICE unsigned quotient(unsigned x) const {
        return __umulhi(2 * x, inverse) >> shift;
    }
    // Divides `x` in place, and returns the remainder.
    COALESCE_DEVICE unsigned take_digit(unsigned &x) const {
        const unsigned whole = x;
        x = quotient(whole);
        return whole - x * value;
    }
};

// Narrow elements are packed into words of four bytes. Any other is a word by itself.
template <class Element>
constexpr bool is_packed = sizeof(Element) < word_bytes && sizeof(Element) == alignof(Element);

template <class Element>
using word_of = std::conditional_t<is_packed<Element>, unsigned, Element>;

template <class Element>
constexpr unsigned per_word = sizeof(word_of<Element>) / sizeof(Element);

template <class Element>
struct unpacked {
    Element elements[per_word<Element>];
};

// An address, counted in elements. Only its remainders are of use.
template <class Element>
COALESCE_HOST_DEVICE unsigned phase_of(const Element *element) {
    return static_cast<unsigned>(address_of(element) / sizeof(Element));
}

COALESCE_END
