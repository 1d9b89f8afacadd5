#pragma once

#include "sim/arith/convert.h"
#include "sim/isa/vector_modes.h"

namespace ascsim {

// How the tensor API converts, with the control register as it stands.
arith::Conversion conversion_of(abi::ElementType from, abi::ElementType to, abi::Rounding rounding,
                                const VectorModes& modes);

}  // namespace ascsim
