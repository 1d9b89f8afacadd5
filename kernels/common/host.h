// Checks and spellings that the ports' host tiling shares.
#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

#include "ascsim/operator.h"
#include "kernels/common/arithmetic.h"

namespace port {

using namespace ascsim::op;

template <class... Args>
void require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) throw Refusal(fmt::format(message, std::forward<Args>(args)...));
}

// "DTYPE_X=half"
inline std::string define_type(const char* macro, DType dtype) { return fmt::format("{}={}", macro, name_of(dtype)); }

inline const Input& floating_input(const Call& call, const std::string& name) {
  const Input& input = call.input(name);
  require(input.dtype == DType::Float || input.dtype == DType::Half || input.dtype == DType::Bfloat16,
          "`{}` must be float32, float16 or bfloat16, not {}", name, name_of(input.dtype));
  return input;
}

inline const Input& index_input(const Call& call, const std::string& name) {
  const Input& input = call.input(name);
  require(input.dtype == DType::Int32 || input.dtype == DType::Int64, "`{}` must be int32 or int64, not {}", name,
          name_of(input.dtype));
  return input;
}

inline void require_rank(const Input& input, const std::string& name, size_t rank) {
  require(input.shape.size() == rank, "`{}` must have {} axes, but its shape is {}", name, rank,
          to_string(input.shape));
}

// An input whose dtype and shape follow from the others.
inline const Input& matching_input(const Call& call, const std::string& name, DType dtype, const Shape& shape) {
  const Input& input = call.input(name);
  require(input.dtype == dtype, "`{}` must be {}, not {}", name, name_of(dtype), name_of(input.dtype));
  require(input.shape == shape, "`{}` must have the shape {}, not {}", name, to_string(shape), to_string(input.shape));
  return input;
}

// A list attribute of `count` values, none below `least`.
inline Shape bounded_list(const Shape& values, const std::string& name, size_t count, int64_t least) {
  constexpr int64_t kMost = int64_t{1} << 31;
  require(values.size() == count, "`{}` must have {} values, not {}", name, count, values.size());
  for (const int64_t value : values) {
    require(value >= least && value < kMost, "`{}` must have values from {} to 2^31, not {}", name, least,
            to_string(values));
  }
  return values;
}

// The vendor's number for an index type.
inline DType index_dtype(int64_t number, const std::string& name) {
  require(number == 3 || number == 9, "`{}` must be 3 (int32) or 9 (int64), not {}", name, number);
  return number == 3 ? DType::Int32 : DType::Int64;
}

}  // namespace port
