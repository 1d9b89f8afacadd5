// The scalar unit's conversions.
#pragma once

#include "ascsim/abi/float_format.h"

namespace ascsim::abi {

float widen_to_float(ElementType type, uint8_t bits);
uint16_t round_to_odd_half(float value);
// Saturates; NaN gives 0.
int32_t round_to_int32(float value, Rounding rounding);
// Reports a pair of types and a mode that the scalar unit has no instruction for.
void reject_scalar_cast();

}  // namespace ascsim::abi
