// What the hosts of the cube unit's ports share.
#pragma once

#include <string>

#include "kernels/common/host.h"

namespace port {

inline const Input& cube_input(const Call& call, const std::string& name, size_t rank) {
  const Input& input = call.input(name);
  require(input.dtype == DType::Half || input.dtype == DType::Bfloat16, "`{}` must be float16 or bfloat16, not {}",
          name, name_of(input.dtype));
  require_rank(input, name, rank);
  require(input.elements() != 0, "`{}` must not be empty", name);
  return input;
}

// One for every two vector cores.
inline int64_t cube_cores(const Call& call) { return larger(1, call.platform().cores / 2); }

}  // namespace port
