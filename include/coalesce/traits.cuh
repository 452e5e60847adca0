// Which types the library may move as bytes.
#pragma once

#include "coalesce/detail/known_types.cuh"

namespace coalesce {

// Whether copying a T's bytes does all that its copy operations do. Only such records go through
// the library's fast kernels. Any other is copied by its own operations, as Thrust does.
//
// It holds for trivially copyable types, and for Eigen's and GLM's of a fixed size. A struct that
// holds one of those needs a line, before its first use with the library:
//
//   template <> inline constexpr bool coalesce::moves_as_bytes<grain> = true;
template <class T>
inline constexpr bool moves_as_bytes =
    detail::has_trivial_copies<T> || detail::is_linear_algebra<T>;

} // namespace coalesce
