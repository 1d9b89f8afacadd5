#include "ascsim/abi/scalar_casts.h"

#include <bit>
#include <cmath>

#include "sim/arith/convert.h"
#include "sim/core/api_call.h"

namespace ascsim::abi {

float widen_to_float(ElementType type, uint8_t bits) {
  const uint8_t lane = bits_of(type) < 8 ? bits & 0xF : bits;
  // A bare exponent.
  if (type == ElementType::Fp8E8m0) return lane == UINT8_MAX ? NAN : std::ldexp(1.0F, lane - 127);
  return std::bit_cast<float>(static_cast<uint32_t>(arith::convert_bits({type, ElementType::Float}, lane)));
}

uint16_t round_to_odd_half(float value) {
  return arith::convert_bits({ElementType::Float, ElementType::Half, Rounding::Odd}, std::bit_cast<uint32_t>(value));
}

int32_t round_to_int32(float value, Rounding rounding) {
  const arith::Conversion conversion{
      .from = ElementType::Float, .to = ElementType::Int32, .rounding = rounding, .saturates = true};
  return static_cast<int32_t>(arith::convert_bits(conversion, std::bit_cast<uint32_t>(value)));
}

void reject_scalar_cast() {
  const ApiCall call("Cast");
  call.fault(Code::BadArgument, Severity::Error,
             "the scalar unit converts float only to half with CAST_ODD, and to int32_t with CAST_RINT, CAST_FLOOR, "
             "CAST_CEIL or CAST_ROUND");
}

}  // namespace ascsim::abi
