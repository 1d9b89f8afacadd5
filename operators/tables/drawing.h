// An input's raw bytes. Those of a seed are the same on every host.
#pragma once

#include <cstdint>

#include "operators/tables/system_case.h"

namespace ascsim::tool {

struct Bounds {
  Number low = -2;
  Number high = 2;
};

// As stated, so perhaps infinite or NaN.
Bounds bounds_of(const StatedTensor& input);

// Each of these throws InputError.

// Uniform over its range. A quarter of the elements hold the range's ends and the values that must occur.
Bytes drawn_values(const StatedTensor& input, uint64_t seed);
// `values` has one number for each element, or for each of the last axes' elements.
Bytes constant_values(const StatedTensor& input, const Literal& values);
// From its `given_file`.
Bytes given_values(const StatedTensor& tensor);

}  // namespace ascsim::tool
