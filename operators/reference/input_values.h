// An input's data. Each of these throws InputError.
#pragma once

#include <cstdint>

#include "operators/tables/system_case.h"

namespace ascsim::tool {

// Uniform over its range. A quarter of the elements hold the range's ends and the values that must occur.
Tensor drawn_values(const StatedTensor& input, uint64_t seed);
// `values` has one number for each element, or for each of the last axes' elements.
Tensor constant_values(const StatedTensor& input, const Literal& values);
// From its `given_file`.
Tensor given_values(const StatedTensor& tensor);

}  // namespace ascsim::tool
