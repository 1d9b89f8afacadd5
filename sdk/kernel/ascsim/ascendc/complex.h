// Complex numbers. Their arithmetic is in complex_arithmetic.h.
#pragma once

#include "ascsim/ascendc/number_types.h"

namespace AscendC {

template <class T>
struct Complex {
  using EleType = T;
  using IsComplex = void;

  T real = 0;
  T imag = 0;

  Complex() = default;
  ASCSIM_INLINE Complex(T real_part, T imaginary_part) : real(real_part), imag(imaginary_part) {}
  template <class U, class = std::enable_if_t<std::is_convertible_v<U, T>>>
  ASCSIM_INLINE Complex(U real_part) : real(real_part) {}

  ASCSIM_INLINE bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

// The calls that only move lanes take them as whole numbers.
namespace ascsim::abi {

ASCSIM_ELEMENT_TYPE(complex32, Uint32);
ASCSIM_ELEMENT_TYPE(complex64, Uint64);

}  // namespace ascsim::abi
