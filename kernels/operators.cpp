#include "kernels/operators.h"

#include <array>

namespace ascsim::kernels {

std::span<const op::Operator> operators() {
  static const std::array kOperators{
      deep_norm(),
      max_pool_grad_with_argmax_v3(),
  };
  return kOperators;
}

}  // namespace ascsim::kernels
