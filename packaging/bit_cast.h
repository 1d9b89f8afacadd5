// The one part of C++20 that ascsim uses and that the library of GCC 10 lacks.
#pragma once

namespace std {

template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
  return __builtin_bit_cast(To, from);
}

}  // namespace std
