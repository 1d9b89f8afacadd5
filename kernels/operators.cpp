#include "kernels/operators.h"

#include <array>

namespace ascsim::kernels {

std::span<const op::Operator> operators() {
  static const std::array kOperators{
      adaptive_avg_pool3d(),
      adaptive_max_pool3d(),
      ctc_loss_v2(),
      ctc_loss_v2_grad(),
      deep_norm(),
      deformable_offsets(),
      deformable_offsets_grad(),
      flash_attention(),
      matmul(),
      max_pool_grad_with_argmax_v3(),
      nll_loss(),
      nll_loss_grad(),
      sparse_softmax_cross_entropy_with_logits(),
  };
  return kOperators;
}

}  // namespace ascsim::kernels
