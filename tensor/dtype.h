// The element types that cases and .npy files can name.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "ascsim/abi/types.h"

namespace ascsim::tool {

using DType = abi::ElementType;

// Holds every value of every dtype exactly, 64-bit integers included.
using Number = long double;

// Takes the spellings of NumPy, PyTorch, C++ and the vendor, in any letter case.
std::optional<DType> dtype_named(std::string_view name);
// As NumPy spells it: "float16".
std::string_view dtype_name(DType dtype);
std::string all_dtype_names();

bool is_floating(DType dtype);
// A floating type takes whatever does not overflow; an integer type only its own values.
bool can_hold(DType dtype, Number value);

Number load_element(DType dtype, const std::byte* from);
// Rounds to nearest even. The dtype must be able to hold the value.
void store_element(DType dtype, Number value, std::byte* to);
// The shortest text that tells the value from its neighbours.
std::string element_text(DType dtype, Number value);

}  // namespace ascsim::tool
