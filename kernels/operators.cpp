#include "kernels/operators.h"

#include <array>

namespace ascsim::kernels {

std::span<const op::Operator> operators() {
  static const std::array kOperators{
      ctc_loss_v2(),        ctc_loss_v2_grad(),        deep_norm(),
      deformable_offsets(), deformable_offsets_grad(), max_pool_grad_with_argmax_v3(),
      nll_loss(),           nll_loss_grad(),
  };
  return kOperators;
}

}  // namespace ascsim::kernels
