// Bits<Bytes> is the type that one instruction loads or stores. NVRTC compiles this too.
#pragma once

template <unsigned Bytes>
struct BitsOf;
template <>
struct BitsOf<1> {
    using type = unsigned char;
};
template <>
struct BitsOf<2> {
    using type = unsigned short;
};
template <>
struct BitsOf<4> {
    using type = unsigned;
};
template <>
struct BitsOf<8> {
    using type = unsigned long long;
};
template <>
struct BitsOf<16> {
    using type = uint4;
};

template <unsigned Bytes>
using Bits = typename BitsOf<Bytes>::type;
